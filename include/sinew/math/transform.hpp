#pragma once

#include <array>

#include "sinew/math/vector.hpp"

namespace SINEW_EXPORT sinew {

/// A translation, a rotation and a scale. On a point it scales, then rotates, then translates.
struct Transform {
  Vec3 translation{0};
  Quat rotation = no_rotation;
  Vec3 scale{1};
};

/// The top three rows of a 4x4 matrix that acts on columns: twelve floats, as a GPU takes them.
/// Unlike `Transform` it is closed under products, which non-uniform scale turns into shear.
struct Affine {
  std::array<Vec4, 3> rows{Vec4{1, 0, 0, 0}, Vec4{0, 1, 0, 0}, Vec4{0, 0, 1, 0}};

  static Affine from_columns(Vec3 x, Vec3 y, Vec3 z, Vec3 translation) {
    return {{Vec4{x.x, y.x, z.x, translation.x}, Vec4{x.y, y.y, z.y, translation.y},
             Vec4{x.z, y.z, z.z, translation.z}}};
  }

  Vec3 column(int index) const { return {rows[0][index], rows[1][index], rows[2][index]}; }
  Vec3 translation() const { return column(3); }

  /// Transform a point, and a direction or offset, which takes no translation.
  SINEW_INLINE Vec3 point(Vec3 p) const { return vector(p) + translation(); }
  SINEW_INLINE Vec3 vector(Vec3 v) const {
    return column(0) * v.x + column(1) * v.y + column(2) * v.z;
  }

  /// Returns the length of the longest axis.
  float largest_scale() const;
  /// Returns the determinant, which is negative for a matrix that mirrors.
  float determinant() const;

  bool operator==(const Affine&) const = default;
};

/// Returns the matrix in which `inner` acts first.
Affine operator*(const Affine& outer, const Affine& inner);

/// Returns the inverse, or the identity for a matrix that flattens space and so has none.
Affine inverse(const Affine& matrix);

/// Returns the matrix that scales, then rotates, then translates.
Affine to_affine(const Transform& transform);

/// Decomposes a matrix. Shear is dropped, and a mirror comes back as a negative scale along X.
Transform to_transform(const Affine& matrix);

/// Decomposes a matrix that is known to have about this scale, which then comes back exactly,
/// mirrors and all.
Transform to_transform(const Affine& matrix, Vec3 scale);

}  // namespace sinew
