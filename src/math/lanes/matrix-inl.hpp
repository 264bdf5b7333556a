// Included once for each width of lanes.
#if defined(SINEW_MATH_MATRIX_INL) == defined(SINEW_LANES_TOGGLE)
#ifdef SINEW_MATH_MATRIX_INL
#undef SINEW_MATH_MATRIX_INL
#else
#define SINEW_MATH_MATRIX_INL
#endif

#include "math/lanes/rotation-inl.hpp"
#include "sinew/math/transform.hpp"

/// An `Affine` in each lane.
SINEW_LANES_BEGIN();
namespace sinew::lanes::SINEW_LANES {

struct Matrix {
  /// Its columns.
  Vector x, y, z, translation;
};

SINEW_INLINE Matrix splat(const Affine& m) {
  return {splat(m.column(0)), splat(m.column(1)), splat(m.column(2)), splat(m.translation())};
}

/// Loads twelve lanes' worth of floats, which go row by row as those of an `Affine` do.
SINEW_INLINE Vector load_column(const float* rows, size_t column) {
  return {load(rows + column * width), load(rows + (4 + column) * width),
          load(rows + (8 + column) * width)};
}
SINEW_INLINE Matrix load_matrix(const float* rows) {
  return {load_column(rows, 0), load_column(rows, 1), load_column(rows, 2), load_column(rows, 3)};
}

/// Transform a direction or offset, and a point.
SINEW_INLINE Vector vector_by(const Matrix& m, const Vector& v) {
  return m.x * v.x + m.y * v.y + m.z * v.z;
}
SINEW_INLINE Vector point_by(const Matrix& m, const Vector& p) {
  return vector_by(m, p) + m.translation;
}

SINEW_INLINE Real largest_scale(const Matrix& m) {
  return sqrt(max(max(dot(m.x, m.x), dot(m.y, m.y)), dot(m.z, m.z)));
}

/// Returns the matrix with those rows, which undoes `translation` first.
SINEW_INLINE Matrix from_inverse_rows(const Vector& a, const Vector& b, const Vector& c,
                                      const Vector& translation) {
  return {{a.x, b.x, c.x},
          {a.y, b.y, c.y},
          {a.z, b.z, c.z},
          {-dot(a, translation), -dot(b, translation), -dot(c, translation)}};
}

/// Returns the inverse, or the identity for a matrix that flattens space and so has none.
inline Matrix inverse(const Matrix& m) {
  const Vector normal = cross(m.y, m.z);
  const Real factor = 1 / dot(m.x, normal);
  const Matrix usual = from_inverse_rows(normal * factor, cross(m.z, m.x) * factor,
                                         cross(m.x, m.y) * factor, m.translation);
  const Mask flat = !is_finite(factor);
  if (!any(flat)) [[likely]]
    return usual;
  return {select(flat, splat(x_axis), usual.x), select(flat, splat(y_axis), usual.y),
          select(flat, splat(z_axis), usual.z), select(flat, splat(Vec3{0}), usual.translation)};
}

/// The rotation of a matrix, as orthonormal, right-handed axes. A mirror is taken to be along X.
struct Axes {
  Mask mirrored;
  Vector x, y, z;
};

SINEW_INLINE Axes axes_of(const Matrix& m) {
  const Vector normal = cross(m.y, m.z);
  const Mask mirrored = dot(m.x, normal) < 0;
  const Vector along = select(mirrored, -m.x, m.x);
  const Real along_squared = dot(along, along);
  const Vector up = m.y * along_squared - along * dot(along, m.y);
  const Real up_squared = dot(up, up);
  // Most matrices need no more than this, in which neither square root waits for the other.
  const Mask plain = along_squared > 1e-8F && along_squared < 1e8F && up_squared < 1e30F &&
                     up_squared > 0.01F * (along_squared * along_squared) * dot(m.y, m.y) &&
                     up_squared > 1e-30F;
  Vector x = along * (1 / sqrt(along_squared));
  Vector y = up * (1 / sqrt(up_squared));
  if (any(!plain)) [[unlikely]] {
    // An axis that is scaled to nothing is rebuilt from the other two.
    x = select(plain, x, normalize_or(along, normalize_or(normal, splat(x_axis))));
    const Vector rebuilt =
        normalize_or(cross(m.z, x), rotation_between(splat(x_axis), x) * splat(y_axis));
    y = select(plain, y, normalize_or(cross(cross(x, m.y), x), rebuilt));
  }
  return {mirrored, x, y, cross(x, y)};
}

SINEW_INLINE Vector vector_by(const Axes& axes, const Vector& v) {
  return axes.x * v.x + axes.y * v.y + axes.z * v.z;
}

inline Rotation rotation_of(const Matrix& m) {
  const Axes axes = axes_of(m);
  return from_axes(axes.x, axes.y, axes.z);
}

/// Whether a matrix keeps angles: it may turn, mirror and scale evenly, but not stretch or shear.
SINEW_INLINE Mask keeps_angles(const Matrix& m) {
  const Real size = dot(m.x, m.x);
  const Real stretch = abs(dot(m.y, m.y) - size) + abs(dot(m.z, m.z) - size);
  const Real shear = abs(dot(m.x, m.y)) + abs(dot(m.y, m.z)) + abs(dot(m.z, m.x));
  return stretch + shear < 1e-5F * size && size > 1e-12F && size < 1e12F;
}

/// Returns a joint's local rotation after a turn in model space, whose quaternion may have any
/// length. `parent` is the matrix of the joint's parent, and `even` is where that keeps angles.
SINEW_INLINE Rotation turn_locally(const Matrix& parent, Mask even, const Rotation& turn,
                                   const Rotation& local) {
  // Under a mirror, a turn goes the other way.
  const Real sign = select(dot(parent.x, cross(parent.y, parent.z)) < 0, -1, 1);
  Rotation own{turn.w * sign * length(parent.x),
               {dot(parent.x, turn.v), dot(parent.y, turn.v), dot(parent.z, turn.v)}};
  if (any(!even)) [[unlikely]] {
    const Axes above = axes_of(parent);
    own = select(
        even, own,
        Rotation{turn.w,
                 {dot(above.x, turn.v), sign * dot(above.y, turn.v), sign * dot(above.z, turn.v)}});
  }
  return normalize(own * local);
}

SINEW_INLINE Rotation turn_locally(const Matrix& parent, const Rotation& turn,
                                   const Rotation& local) {
  return turn_locally(parent, keeps_angles(parent), turn, local);
}

}  // namespace sinew::lanes::SINEW_LANES
SINEW_LANES_END();

#endif
