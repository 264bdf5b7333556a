#pragma once

#include <algorithm>
#include <vector>

namespace sinew::detail {

/// Returns the value that a `share` of these are under, for a share from 0 up to but not including
/// 1. There must be at least one.
inline float quantile(std::vector<float> values, float share) {
  const auto place =
      values.begin() + static_cast<ptrdiff_t>(share * static_cast<float>(values.size()));
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

}  // namespace sinew::detail
