#include "runtime/sort.hpp"

#include <algorithm>
#include <numeric>

namespace sinew::detail {

std::vector<size_t> stable_order(size_t count, const std::function<bool(size_t, size_t)>& less) {
  std::vector<size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](size_t a, size_t b) { return less(a, b); });
  return order;
}

}  // namespace sinew::detail
