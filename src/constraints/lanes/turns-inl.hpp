// Included once for each width of lanes.
#if defined(SINEW_CONSTRAINTS_TURNS_INL) == defined(SINEW_LANES_TOGGLE)
#ifdef SINEW_CONSTRAINTS_TURNS_INL
#undef SINEW_CONSTRAINTS_TURNS_INL
#else
#define SINEW_CONSTRAINTS_TURNS_INL
#endif

#include "math/lanes/rotation-inl.hpp"

/// Turns that several solvers need.
SINEW_LANES_BEGIN();
namespace sinew::lanes::SINEW_LANES {

inline Vector any_across(const Vector& axis) {
  return rotation_between(splat(y_axis), axis) * splat(z_axis);
}

/// Holds an angle from -pi to pi to a limit, and lets it go toward pi so that both ends meet at 0.
SINEW_INLINE Real restrain(Real angle, Real max_angle) {
  const Real size = abs(angle);
  const Real kept = min(max_angle, 0.85F * pi);
  return copysign(min(min(size, kept), kept * (pi - size) / (pi - max(kept, 2 * pi / 3))), angle);
}

SINEW_INLINE Rotation restrain(const Rotation& turn, Real max_angle) {
  // Three terms of its series are never less than a cosine.
  const Real half = clamp(max_angle, 0, 0.85F * pi) * 0.5F;
  const Mask within = abs(turn.w) > 1 - half * half * (0.5F - half * half * (1.0F / 24));
  if (!any(!within)) return turn;
  const Vector axis = normalize_or(short_way(turn).v, splat(y_axis));
  return select(within, turn, axis_angle(axis, restrain(angle_of(turn), max_angle)));
}

inline Rotation turn_between_any(const Vector& from, const Vector& to) {
  const Vector a = normalize_or(from, normalize_or(to, splat(y_axis)));
  return rotation_between(a, normalize_or(to, a));
}

/// Returns the least turn from one direction to another, or no turn where either is zero.
SINEW_INLINE Rotation turn_toward(const Vector& from, const Vector& to) {
  // Unless they are nearly opposite, the vectors need not be normalized first.
  const Real lengths = sqrt(dot(from, from) * dot(to, to));
  const Real along = lengths + dot(from, to);
  const Mask plain = along > 0.1F * lengths && lengths > 1e-15F && lengths < 1e15F;
  const Rotation usual = Rotation{along, cross(from, to)} * (1 / sqrt(2 * lengths * along));
  if (!any(!plain)) [[likely]]
    return usual;
  return select(plain, usual, turn_between_any(from, to));
}

/// Returns half of an angle. Both have any length, and the first needs no sign.
SINEW_INLINE SineCosine halve(Real sine, Real cosine) {
  const Real size = sqrt(cosine * cosine + sine * sine);
  // The tangent of half the angle is either of these ratios, and each is precise on its own side.
  const Mask acute = cosine > 0 || !(size > 0);
  return {select(acute, sine, size - cosine),
          select(acute, select(size > 0, size + cosine, 1), sine)};
}

/// Returns the turn about the unit vector `axis` that takes one vector to the side of another.
SINEW_INLINE Rotation turn_about(const Vector& axis, const Vector& from, const Vector& to) {
  const Vector a = cross(axis, from);
  const Vector b = cross(axis, to);
  const SineCosine half = halve(dot(cross(a, b), axis), dot(a, b));
  return normalize(Rotation{half.cosine, axis * half.sine});
}

}  // namespace sinew::lanes::SINEW_LANES
SINEW_LANES_END();

#endif
