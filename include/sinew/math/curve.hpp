#pragma once

#include <algorithm>
#include <cmath>

#include "sinew/math/repeatable.hpp"

namespace SINEW_EXPORT sinew {

/// Rises from 0 at `from` to 1 at `to`, with no slope at either end, and is constant outside.
SINEW_INLINE float smoothstep(float from, float to, float x) {
  const float u = std::clamp((x - from) / (to - from), 0.0F, 1.0F);
  return u * u * (3 - 2 * u);
}

/// Evaluates the cubic Hermite curve from `p0` to `p1` as `u` goes from 0 to 1, with slopes `m0`
/// and `m1` per unit of `u`.
template <class T, class Scalar>
SINEW_INLINE T hermite(T p0, T m0, T p1, T m1, Scalar u) {
  const Scalar v = 1 - u;
  return p0 + (p1 - p0) * (u * u * (3 - 2 * u)) + m0 * (u * v * v) - m1 * (u * u * v);
}

/// Returns the share of a gap that is left after `seconds`, if it halves every `half_life`.
float decay(float half_life, float seconds);

/// Closes half of the gap to `goal` every `half_life` seconds, however the time is cut into steps.
template <class T>
SINEW_INLINE T damp(T value, T goal, float half_life, float seconds) {
  if (half_life <= 0) return goal;
  return goal + (value - goal) * decay(half_life, seconds);
}

/// A critically damped spring: it follows a goal that jumps, with no jump in its own rate.
struct Damped {
  float value = 0;
  float rate = 0;

  /// Advances the spring toward `goal`. From rest it closes half of the gap in `half_life` seconds,
  /// however the time is cut into steps.
  void follow(float goal, float half_life, float seconds);
};

}  // namespace sinew
