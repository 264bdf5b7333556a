#include "sinew/constraints/rod.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/archive.hpp"
#include "runtime/require.hpp"
#include "sinew/math/curve.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew {

Transform Rod::place(Vec3 handle, Vec3 over, float length, float seconds) {
  require(length > 0, "a rod's length must be positive");
  const Vec3 level = Vec3{over.x - handle.x, 0, over.z - handle.z} / length;
  const float lean = glm::length(level);
  const Vec3 way =
      lean < 1 ? level + y_axis * std::sqrt(1 - lean * lean) : normalize_or(level, z_axis);

  const float goal = lean > 0 ? repeatable::atan2(level.x, level.z) : 0;
  const float last = std::isfinite(heading_) ? heading_ : goal;
  const float max_turn = seconds > 0 ? 4 * pi * seconds * smoothstep(0.005F, 0.1F, lean) : 0;
  const float turn = std::clamp(std::remainder(goal - last, 2 * pi), -max_turn, max_turn);
  heading_ = std::remainder(last + turn, 2 * pi);
  return {handle, glm::normalize(rotation_between(y_axis, way) * axis_angle(y_axis, heading_))};
}

void Rod::transfer(detail::Archive& archive) { archive(heading_); }

}  // namespace sinew
