#pragma once

#include <array>

#include "sinew/math/vector.hpp"

namespace sinew {

/// Scales, then rotates, then translates.
struct Transform {
  Vec3 translation{0};
  Quat rotation = no_rotation;
  Vec3 scale{1};
};

/// The top three rows of a 4x4 matrix that acts on columns: twelve floats, as a GPU takes them.
/// Unlike `Transform` it is closed under products, which non-uniform scale turns into shear.
struct Affine {
  std::array<Vec4, 3> rows{Vec4{1, 0, 0, 0}, Vec4{0, 1, 0, 0}, Vec4{0, 0, 1, 0}};

  static Affine from_columns(Vec3 x, Vec3 y, Vec3 z, Vec3 translation);

  Vec3 column(int index) const { return {rows[0][index], rows[1][index], rows[2][index]}; }
  Vec3 translation() const { return column(3); }

  Vec3 point(Vec3 p) const { return vector(p) + translation(); }
  Vec3 vector(Vec3 v) const { return column(0) * v.x + column(1) * v.y + column(2) * v.z; }

  /// The length of the longest axis.
  float largest_scale() const;
  /// Negative for a mirror.
  float determinant() const;

  bool operator==(const Affine&) const = default;
};

/// `inner` acts first.
Affine operator*(const Affine& outer, const Affine& inner);

/// The identity for a matrix that flattens space, and so has no inverse.
Affine inverse(const Affine& matrix);

Affine to_affine(const Transform& transform);

/// Shear is dropped. A mirror comes back as a negative scale along X.
Transform to_transform(const Affine& matrix);

/// The same for a matrix that is known to have about this scale, which then comes back exactly,
/// mirrors and all.
Transform to_transform(const Affine& matrix, Vec3 scale);

}  // namespace sinew
