// Included once for each width of lanes.
#if defined(SINEW_MATH_VECTOR_INL) == defined(SINEW_LANES_TOGGLE)
#ifdef SINEW_MATH_VECTOR_INL
#undef SINEW_MATH_VECTOR_INL
#else
#define SINEW_MATH_VECTOR_INL
#endif

#include "math/lanes/real-inl.hpp"
#include "sinew/math/vector.hpp"

/// A `Vec3` in each lane.
SINEW_LANES_BEGIN();
namespace sinew::lanes::SINEW_LANES {

struct Vector {
  Real x, y, z;
};

/// Puts one value in every lane.
SINEW_INLINE Vector splat(Vec3 v) { return {v.x, v.y, v.z}; }

SINEW_INLINE Vector operator+(const Vector& a, const Vector& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
SINEW_INLINE Vector operator-(const Vector& a, const Vector& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
SINEW_INLINE Vector operator-(const Vector& a) { return {-a.x, -a.y, -a.z}; }
SINEW_INLINE Vector operator*(const Vector& a, Real b) { return {a.x * b, a.y * b, a.z * b}; }

SINEW_INLINE Vector select(Mask mask, const Vector& yes, const Vector& no) {
  return {select(mask, yes.x, no.x), select(mask, yes.y, no.y), select(mask, yes.z, no.z)};
}

SINEW_INLINE Real dot(const Vector& a, const Vector& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
SINEW_INLINE Vector cross(const Vector& a, const Vector& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
SINEW_INLINE Real length(const Vector& v) { return sqrt(dot(v, v)); }
SINEW_INLINE Real distance(const Vector& a, const Vector& b) { return length(b - a); }
SINEW_INLINE Vector normalize(const Vector& v) { return v * (1 / length(v)); }
SINEW_INLINE Vector horizontal(const Vector& v) { return {v.x, 0, v.z}; }
SINEW_INLINE Mask is_finite(const Vector& v) { return is_finite(dot(v, v)); }

/// Returns the part of `v` that is perpendicular to the unit vector `axis`.
SINEW_INLINE Vector across(const Vector& v, const Vector& axis) { return v - axis * dot(v, axis); }

/// Returns `v` at unit length, or what `fallback` returns where it has no direction.
template <class Fallback>
SINEW_INLINE Vector normalize_or_else(const Vector& v, Fallback fallback) {
  const Real size = length(v);
  const Mask usable = size > 1e-18F && size < 1e18F;
  const Vector unit = v * (1 / size);
  if (!any(!usable)) [[likely]]
    return unit;
  return select(usable, unit, fallback());
}

SINEW_INLINE Vector normalize_or(const Vector& v, const Vector& fallback) {
  return normalize_or_else(v, [&]() SINEW_LANES_LAMBDA { return fallback; });
}

#ifndef HWY_TARGET
SINEW_INLINE Vec3 to_vec3(const Vector& v) { return {v.x, v.y, v.z}; }
#endif

}  // namespace sinew::lanes::SINEW_LANES
SINEW_LANES_END();

#endif
