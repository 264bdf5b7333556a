#pragma once

#include "sinew/math/transform.hpp"

/// Dual-quaternion skinning. `model.vert` does the same sums.
namespace sinew::detail {

/// A palette matrix as a stretch and then a rigid motion.
struct DualMatrix {
  Quat real{0, 0, 0, 0};
  Quat dual{0, 0, 0, 0};
  Affine stretch{{Vec4{0}, Vec4{0}, Vec4{0}}};

  DualMatrix() = default;
  explicit DualMatrix(const Affine& matrix) : real(to_transform(matrix).rotation) {
    dual = Quat{0, matrix.translation()} * real * 0.5F;
    stretch = to_affine({.rotation = glm::conjugate(real)}) * matrix;
    for (Vec4& row : stretch.rows) row.w = 0;
  }

  /// Each influence joins the sum of those before it the short way.
  void add(const DualMatrix& influence, float weight) {
    const float signed_weight = glm::dot(real, influence.real) < 0 ? -weight : weight;
    real += influence.real * signed_weight;
    dual += influence.dual * signed_weight;
    for (size_t r = 0; r < 3; ++r) stretch.rows[r] += influence.stretch.rows[r] * weight;
  }

  Affine matrix() const {
    const Quat shift = dual * glm::conjugate(real) * (2 / glm::dot(real, real));
    return to_affine({{shift.x, shift.y, shift.z}, glm::normalize(real)}) * stretch;
  }
};

/// A normal under a matrix that may stretch or mirror, at unit length.
inline Vec3 turn_normal(const Affine& matrix, Vec3 normal) {
  const Vec3 x = matrix.column(0);
  const Vec3 y = matrix.column(1);
  const Vec3 z = matrix.column(2);
  const Vec3 turned =
      glm::cross(y, z) * normal.x + glm::cross(z, x) * normal.y + glm::cross(x, y) * normal.z;
  return normalize_or(matrix.determinant() < 0 ? -turned : turned, Vec3{0});
}

}  // namespace sinew::detail
