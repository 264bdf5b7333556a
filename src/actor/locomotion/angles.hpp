#pragma once

#include <algorithm>
#include <cmath>

#include "sinew/math/rotation.hpp"

/// Trigonometry in single precision, for the many angles of a step. Like `repeatable`, which works
/// in doubles and takes longer, it is plain arithmetic and so gives the same bits everywhere.
namespace sinew::detail {

/// Returns the same angle, from -pi to pi.
inline float wrapped(float radians) {
  return std::abs(radians) <= pi ? radians : std::remainder(radians, 2 * pi);
}

/// Returns the rotation that `axis_angle` does, to within a millionth of a radian.
inline Quat turn_by(Vec3 axis, float radians) {
  const float x = wrapped(radians) / 2;
  const float s = x * x;
  const float s2 = s * s;
  // Taylor series, with their terms in pairs that need not wait for one another.
  const float sine = (1 - s * (1.0F / 6)) + s2 * ((1.0F / 120 - s * (1.0F / 5040)) +
                                                  s2 * (1.0F / 362880 - s * (1.0F / 39916800.0F)));
  const float cosine =
      (1 - s * 0.5F) +
      s2 * ((1.0F / 24 - s * (1.0F / 720)) +
            s2 * ((1.0F / 40320 - s * (1.0F / 3628800)) + s2 * (1.0F / 479001600.0F)));
  return {cosine, axis * (x * sine)};
}

/// Returns `atan2(y, x)`, to within a millionth of a radian.
inline float angle_of(float y, float x) {
  const float max = std::max(std::abs(x), std::abs(y));
  const float min = std::min(std::abs(x), std::abs(y));
  if (max == 0) return 0;
  // Past an eighth of pi, it is measured from a quarter of pi.
  const bool wide = min > 0.41421356F * max;
  const float t = wide ? (min - max) / (min + max) : min / max;
  const float s = t * t;
  const float s2 = s * s;
  const float octant =
      (wide ? pi / 4 : 0) +
      t * ((1 - s * (1.0F / 3)) + s2 * ((1.0F / 5 - s * (1.0F / 7)) +
                                        s2 * ((1.0F / 9 - s * (1.0F / 11)) + s2 * (1.0F / 13))));
  const float acute = std::abs(y) > std::abs(x) ? pi / 2 - octant : octant;
  return std::copysign(x < 0 ? pi - acute : acute, y);
}

inline Quat yaw_by(float radians) { return turn_by(y_axis, radians); }
/// Returns the yaw that takes +Z to a direction.
inline float yaw_of(Vec3 direction) { return angle_of(direction.x, direction.z); }

}  // namespace sinew::detail
