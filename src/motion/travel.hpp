#pragma once

#include "math/lanes/functions-inl.hpp"
#include "sinew/motion/root_motion.hpp"

namespace sinew::detail {

/// Applies a step's root motion to a character that has turned by `heading` radians about Y. It
/// adds the turn, and returns the way travelled, in the axes that the character had before any.
inline Vec3 travel(float& heading, const RootMotion& motion) {
  const float before = heading;
  if (motion.turn != 0) heading = std::remainder(heading + motion.turn, 2 * pi);
  const Vec3 way = motion.translation;
  if (before == 0) return way;
  const auto [sine, cosine] = lanes::one::sin_cos(before);
  return {way.x * cosine + way.z * sine, way.y, way.z * cosine - way.x * sine};
}

}  // namespace sinew::detail
