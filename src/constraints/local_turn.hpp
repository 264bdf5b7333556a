#pragma once

#include "math/axes.hpp"

namespace sinew {

/// Returns a joint's local rotation after a turn in model space. `parent` is its parent's matrix.
inline Quat turn_locally(const Affine& parent, Quat turn, Quat local) {
  const Axes above(parent);
  const Vec3 axis{turn.x, turn.y, turn.z};
  // Under a mirror, a turn goes the other way.
  const float sign = above.mirrored ? -1 : 1;
  const Quat own{turn.w, glm::dot(above.x, axis), sign * glm::dot(above.y, axis),
                 sign * glm::dot(above.z, axis)};
  return glm::normalize(own * local);
}

}  // namespace sinew
