// Included once for each width of lanes.
#if defined(SINEW_MATH_ROTATION_INL) == defined(SINEW_LANES_TOGGLE)
#ifdef SINEW_MATH_ROTATION_INL
#undef SINEW_MATH_ROTATION_INL
#else
#define SINEW_MATH_ROTATION_INL
#endif

#include "math/lanes/functions-inl.hpp"
#include "math/lanes/vector-inl.hpp"

/// A `Quat` in each lane. `sinew/math/rotation.hpp` describes the functions of the same names.
SINEW_LANES_BEGIN();
namespace sinew::lanes::SINEW_LANES {

struct Rotation {
  Real w;
  Vector v;
};

SINEW_INLINE Rotation splat(Quat q) { return {q.w, {q.x, q.y, q.z}}; }

SINEW_INLINE Rotation operator+(const Rotation& a, const Rotation& b) {
  return {a.w + b.w, a.v + b.v};
}
SINEW_INLINE Rotation operator*(const Rotation& q, Real factor) {
  return {q.w * factor, q.v * factor};
}
SINEW_INLINE Rotation operator*(const Rotation& a, const Rotation& b) {
  return {a.w * b.w - dot(a.v, b.v), (b.v * a.w + a.v * b.w) + cross(a.v, b.v)};
}
SINEW_INLINE Vector operator*(const Rotation& q, const Vector& v) {
  const Vector side = cross(q.v + q.v, v);
  return (v + side * q.w) + cross(q.v, side);
}

SINEW_INLINE Rotation select(Mask mask, const Rotation& yes, const Rotation& no) {
  return {select(mask, yes.w, no.w), select(mask, yes.v, no.v)};
}

SINEW_INLINE Real dot(const Rotation& a, const Rotation& b) {
  return (a.w * b.w + a.v.x * b.v.x) + (a.v.y * b.v.y + a.v.z * b.v.z);
}
SINEW_INLINE Rotation conjugate(const Rotation& q) { return {q.w, -q.v}; }
SINEW_INLINE Mask is_finite(const Rotation& q) { return is_finite(dot(q, q)); }
/// Returns the one of a rotation's two quaternions that goes the short way.
SINEW_INLINE Rotation short_way(const Rotation& q) { return q * select(q.w < 0, -1, 1); }

/// A quaternion of no length gives no rotation.
SINEW_INLINE Rotation normalize(const Rotation& q) {
  const Real size = sqrt(dot(q, q));
  const Mask empty = size <= 0;
  const Rotation unit = q * (1 / size);
  if (!any(empty)) [[likely]]
    return unit;
  return select(empty, splat(no_rotation), unit);
}

SINEW_INLINE Rotation axis_angle(const Vector& axis, Real radians) {
  const SineCosine half = sin_cos(radians * 0.5F);
  return {half.cosine, axis * half.sine};
}

SINEW_INLINE Rotation from_axes(const Vector& x, const Vector& y, const Vector& z) {
  // Each case is the quaternion times four times one of its components; a large one is precise.
  const Mask small_turn = x.x + y.y + z.z > 0;
  const Rotation by_w{1 + x.x + y.y + z.z, {y.z - z.y, z.x - x.z, x.y - y.x}};
  if (!any(!small_turn)) return normalize(by_w);
  const Rotation by_x{y.z - z.y, {1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z}};
  const Rotation by_y{z.x - x.z, {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y}};
  const Rotation by_z{x.y - y.x, {z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z}};
  return normalize(select(small_turn, by_w,
                          select(x.x >= y.y && x.x >= z.z, by_x, select(y.y >= z.z, by_y, by_z))));
}

inline Rotation rotation_between(const Vector& from, const Vector& to) {
  const Vector halfway = from + to;
  const Real squared = dot(halfway, halfway);
  const Rotation usual = normalize(Rotation{squared * 0.5F, cross(from, halfway)});
  const Mask opposite = squared < 1e-8F;
  if (!any(opposite)) [[likely]]
    return usual;
  const Vector aside = select(abs(from.x) < 0.7F, splat(x_axis), splat(y_axis));
  return select(opposite, Rotation{0, normalize(cross(from, aside))}, usual);
}

/// Returns the angle of a rotation the short way, from 0 to pi.
SINEW_INLINE Real angle_of(const Rotation& q) { return 2 * atan2(length(q.v), abs(q.w)); }

inline Rotation slerp(const Rotation& from, const Rotation& toward, Real fraction) {
  const Real cosine = dot(from, toward);
  const Rotation to = toward * select(cosine < 0, -1, 1);
  const Rotation straight = from + (to + from * -1) * fraction;
  // Below a degree or so, the straight line is the arc to a float's precision.
  const Mask near = abs(cosine) > 0.9999F;
  if (!any(!near)) return normalize(straight);
  const Real arc = angle_of(conjugate(from) * to) * 0.5F;
  return normalize(
      select(near, straight,
             from * sin_cos(arc * (1 - fraction)).sine + to * sin_cos(arc * fraction).sine));
}

/// Returns a share of a turn. The usual shares, all and half, need no trigonometry.
SINEW_INLINE Rotation part_of(const Rotation& turn, Real share) {
  const Mask whole = share == 1;
  if (!any(!whole)) return turn;
  const Mask half = share == 0.5F;
  const Rotation simple = select(whole, turn, normalize(splat(no_rotation) + short_way(turn)));
  if (!any(!(whole || half))) return simple;
  return select(whole || half, simple, slerp(splat(no_rotation), turn, share));
}

SINEW_INLINE Real twist_angle(const Rotation& rotation, const Vector& axis) {
  const Rotation q = short_way(rotation);
  return 2 * atan2(dot(q.v, axis), q.w);
}

SINEW_INLINE Real angle_about(const Vector& axis, const Vector& from, const Vector& to) {
  const Vector a = cross(axis, from);
  const Vector b = cross(axis, to);
  return atan2(dot(cross(a, b), axis), dot(a, b));
}

#ifndef HWY_TARGET
SINEW_INLINE Quat to_quat(const Rotation& q) { return {q.w, q.v.x, q.v.y, q.v.z}; }
#endif

}  // namespace sinew::lanes::SINEW_LANES
SINEW_LANES_END();

#endif
