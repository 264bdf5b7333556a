#pragma once

#include <limits>

#include "sinew/math/vector.hpp"

namespace SINEW_EXPORT sinew {

/// An axis-aligned box. It starts empty.
struct Bounds {
  Vec3 min{std::numeric_limits<float>::infinity()};
  Vec3 max{-std::numeric_limits<float>::infinity()};

  SINEW_INLINE void add(Vec3 point) {
    min = glm::min(min, point);
    max = glm::max(max, point);
  }
  SINEW_INLINE void add(const Bounds& other) {
    min = glm::min(min, other.min);
    max = glm::max(max, other.max);
  }

  SINEW_INLINE bool empty() const { return min.x > max.x; }
  SINEW_INLINE Vec3 centre() const { return empty() ? Vec3{0} : (min + max) / 2.0F; }
  SINEW_INLINE Vec3 extent() const { return empty() ? Vec3{0} : max - min; }
  SINEW_INLINE float diagonal() const { return glm::length(extent()); }

  /// Returns one of the eight corners. The three bits of `index` choose the high side in X, Y and
  /// Z.
  Vec3 corner(int index) const {
    return {(index & 1) != 0 ? max.x : min.x, (index & 2) != 0 ? max.y : min.y,
            (index & 4) != 0 ? max.z : min.z};
  }
};

}  // namespace sinew
