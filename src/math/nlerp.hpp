#pragma once

#include "sinew/math/vector.hpp"

namespace sinew::detail {

/// Blends two rotations the short way. It is quicker than `slerp`, but its speed is not steady.
inline Quat nlerp(Quat from, Quat to, float share) {
  return glm::normalize(from * (1 - share) + to * (glm::dot(from, to) < 0 ? -share : share));
}

}  // namespace sinew::detail
