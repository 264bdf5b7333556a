#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace sinew::detail {

using Index = uint32_t;

/// The order in which to take things so that each follows those that it needs. Calls `on_cycle`,
/// which must throw, with the members of a cycle.
std::vector<Index> order_by_needs(const std::vector<std::vector<Index>>& needs,
                                  const std::function<void(const std::vector<Index>&)>& on_cycle);

/// "a -> b -> a", from each member's name.
std::string describe_cycle(const std::vector<Index>& members,
                           const std::function<std::string(Index)>& name);

}  // namespace sinew::detail
