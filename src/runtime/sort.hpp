#pragma once

#include <cstddef>
#include <functional>
#include <utility>
#include <vector>

namespace sinew::detail {

/// Returns the numbers under `count`, sorted. Equal ones keep their order.
std::vector<size_t> stable_order(size_t count, const std::function<bool(size_t, size_t)>& less);

/// Does what `std::stable_sort` does, of which each use would add a kilobyte to the page's
/// download.
template <class Items, class Less>
void stable_sort(Items& items, Less less) {
  if (items.size() < 2) return;
  std::vector<size_t> order =
      stable_order(items.size(), [&](size_t a, size_t b) { return less(items[a], items[b]); });
  // Each cycle of the permutation is followed once.
  for (size_t start = 0; start < order.size(); ++start) {
    size_t place = start;
    for (; order[place] != start; place = std::exchange(order[place], place))
      std::swap(items[place], items[order[place]]);
    order[place] = place;
  }
}

}  // namespace sinew::detail
