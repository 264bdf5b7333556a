#include "sinew/math/transform.hpp"

#include <algorithm>
#include <cmath>

#include "math/lanes/matrix-inl.hpp"

namespace sinew {

float Affine::largest_scale() const { return lanes::one::largest_scale(lanes::one::splat(*this)); }

float Affine::determinant() const { return glm::dot(column(0), glm::cross(column(1), column(2))); }

Affine operator*(const Affine& outer, const Affine& inner) {
  Affine product;
  for (size_t r = 0; r < 3; ++r) {
    const Vec4 row = outer.rows[r];
    product.rows[r] = Vec4{0, 0, 0, row.w} + row.x * inner.rows[0] + row.y * inner.rows[1] +
                      row.z * inner.rows[2];
  }
  return product;
}

Affine inverse(const Affine& matrix) {
  const auto [x, y, z, translation] = inverse(lanes::one::splat(matrix));
  return Affine::from_columns(to_vec3(x), to_vec3(y), to_vec3(z), to_vec3(translation));
}

Affine to_affine(const Transform& transform) {
  const Quat q = transform.rotation;
  const Vec3 x{1 - 2 * (q.y * q.y + q.z * q.z), 2 * (q.x * q.y + q.w * q.z),
               2 * (q.x * q.z - q.w * q.y)};
  const Vec3 y{2 * (q.x * q.y - q.w * q.z), 1 - 2 * (q.x * q.x + q.z * q.z),
               2 * (q.y * q.z + q.w * q.x)};
  const Vec3 z{2 * (q.x * q.z + q.w * q.y), 2 * (q.y * q.z - q.w * q.x),
               1 - 2 * (q.x * q.x + q.y * q.y)};
  return Affine::from_columns(x * transform.scale.x, y * transform.scale.y, z * transform.scale.z,
                              transform.translation);
}

Transform to_transform(const Affine& matrix) {
  const lanes::one::Axes axes = axes_of(lanes::one::splat(matrix));
  return {.translation = matrix.translation(),
          .rotation = to_quat(from_axes(axes.x, axes.y, axes.z)),
          .scale = {glm::length(matrix.column(0)) * (axes.mirrored ? -1.0F : 1.0F),
                    glm::length(matrix.column(1)), glm::length(matrix.column(2))}};
}

Transform to_transform(const Affine& matrix, Vec3 scale) {
  Transform result = to_transform(matrix * inverse(to_affine({.scale = scale})));
  result.scale = glm::distance(result.scale, Vec3{1}) < 1e-4F ? scale : result.scale * scale;
  return result;
}

}  // namespace sinew
