#pragma once

#include <algorithm>
#include <span>
#include <vector>

namespace sinew::detail {

/// Smooths evenly spaced points by three running means over `reach` of them either way. Beyond each
/// end the line is turned about that end, so it keeps its place and its pace there.
template <class T>
void smooth_path(std::span<T> line, int reach) {
  const int last = static_cast<int>(line.size()) - 1;
  reach = std::min(reach, last);
  for (int pass = 0; pass < 3; ++pass) {
    const std::vector<T> rough(line.begin(), line.end());
    for (int i = 1; i < last; ++i) {
      T sum{0};
      for (int k = i - reach; k <= i + reach; ++k) {
        const int end = std::clamp(k, 0, last);
        sum += (k == end ? rough[k] : 2.0F * rough[end] - rough[2 * end - k]) - rough[i];
      }
      line[i] += sum / static_cast<float>(2 * reach + 1);
    }
  }
}

}  // namespace sinew::detail
