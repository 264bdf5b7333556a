#pragma once

#include "sinew/math/transform.hpp"

namespace sinew {

/// Returns a joint's local rotation after a turn in model space. `parent` is its parent's matrix.
inline Quat turn_locally(const Affine& parent, Quat turn, Quat local) {
  const Transform above = to_transform(parent);
  Quat own = glm::conjugate(above.rotation) * turn * above.rotation;
  // Under a mirror, a turn goes the other way.
  if (above.scale.x < 0) own = {own.w, own.x, -own.y, -own.z};
  return glm::normalize(own * local);
}

}  // namespace sinew
