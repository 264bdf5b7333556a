#include "runtime/order.hpp"

#include <algorithm>

namespace sinew::detail {

std::vector<Index> order_by_needs(const std::vector<std::vector<Index>>& needs,
                                  const std::function<void(const std::vector<Index>&)>& on_cycle) {
  std::vector<Index> order;
  std::vector<bool> entered(needs.size());
  std::vector<bool> done(needs.size());
  std::vector<size_t> needs_met(needs.size());
  // Depth first, on a stack of its own: a chain may be as long as the scene.
  std::vector<Index> path;
  const auto enter = [&](Index item) {
    if (done[item]) return;
    if (entered[item]) on_cycle({std::find(path.begin(), path.end(), item), path.end()});
    entered[item] = true;
    path.push_back(item);
  };
  for (Index first = 0; first < needs.size(); ++first) {
    enter(first);
    while (!path.empty()) {
      const Index item = path.back();
      if (needs_met[item] < needs[item].size()) {
        enter(needs[item][needs_met[item]++]);
        continue;
      }
      done[item] = true;
      order.push_back(item);
      path.pop_back();
    }
  }
  return order;
}

std::string describe_cycle(const std::vector<Index>& members,
                           const std::function<std::string(Index)>& name) {
  constexpr size_t max_shown = 12;
  std::string text;
  for (size_t i = 0; i < std::min(members.size(), max_shown); ++i)
    text += name(members[i]) + " -> ";
  return text + (members.size() > max_shown ? "... -> " : "") + name(members[0]);
}

}  // namespace sinew::detail
