#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sinew::detail {

/// The end of a message about an unknown name: `; did you mean "hero"?` or, when none is close,
/// the nearest few.
std::string suggest(std::string_view wrong, const std::vector<std::string_view>& valid);

}  // namespace sinew::detail
