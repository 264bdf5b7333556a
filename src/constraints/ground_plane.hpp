#pragma once

#include <algorithm>

#include "sinew/constraints/feet.hpp"

namespace sinew::detail {

/// Returns how much a plane with that normal rises over the horizontal part of an offset.
inline float rise_over(Vec3 normal, Vec3 offset) {
  return -glm::dot(horizontal(normal), offset) / std::max(normal.y, 0.3F);
}

}  // namespace sinew::detail
