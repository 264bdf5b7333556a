#pragma once

#include "math/lanes/rotation-inl.hpp"

/// Turns about Y, for code that works in headings. They give the same bits on every platform.
namespace sinew::detail {

/// Returns the same angle, from -pi to pi.
SINEW_INLINE float wrapped(float radians) { return lanes::one::wrap_angle(radians); }

SINEW_INLINE Quat yaw_by(float radians) {
  const auto [sine, cosine] = lanes::one::sin_cos(radians / 2);
  return {cosine, 0, sine, 0};
}

/// Is `yaw * v`, for a rotation that is only about Y.
SINEW_INLINE Vec3 turned_about_y(Quat yaw, Vec3 v) {
  const float sine = 2 * yaw.w * yaw.y;
  const float cosine = 1 - 2 * yaw.y * yaw.y;
  return {cosine * v.x + sine * v.z, v.y, cosine * v.z - sine * v.x};
}

/// Returns the yaw that takes +Z to a direction.
SINEW_INLINE float yaw_of(Vec3 direction) { return lanes::one::atan2(direction.x, direction.z); }

/// Returns the horizontal unit vector of a yaw.
SINEW_INLINE Vec3 direction_of(float yaw) {
  const auto [sine, cosine] = lanes::one::sin_cos(yaw);
  return {sine, 0, cosine};
}

/// Returns `v`, or as much of it as is `max_length` long.
inline Vec3 clamp_length(Vec3 v, float max_length) {
  const float length = glm::length(v);
  return length > max_length ? v * (max_length / length) : v;
}

}  // namespace sinew::detail
