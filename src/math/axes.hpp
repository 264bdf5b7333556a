#pragma once

#include "sinew/math/rotation.hpp"
#include "sinew/math/transform.hpp"

namespace sinew {

/// `normalize_or`, for a fallback that is too costly to work out every time.
template <class Fallback>
Vec3 normalize_or_else(Vec3 v, Fallback fallback) {
  const float length = glm::length(v);
  if (length > 1e-18F && length < 1e18F) [[likely]]
    return v / length;
  return fallback();
}

/// The rotation of a matrix, as orthonormal, right-handed axes. A mirror is taken to be along X.
struct Axes {
  bool mirrored;
  Vec3 x, y, z;

  explicit Axes(const Affine& matrix) {
    const Vec3 b = matrix.column(1);
    const Vec3 c = matrix.column(2);
    const Vec3 normal = glm::cross(b, c);
    mirrored = glm::dot(matrix.column(0), normal) < 0;
    // An axis that is scaled to nothing is rebuilt from the other two.
    x = normalize_or_else(mirrored ? -matrix.column(0) : matrix.column(0),
                          [&] { return normalize_or(normal, x_axis); });
    y = normalize_or_else(glm::cross(glm::cross(x, b), x), [&] {
      return normalize_or(glm::cross(c, x), rotation_between(x_axis, x) * y_axis);
    });
    z = glm::cross(x, y);
  }

  Quat rotation() const { return from_axes(x, y, z); }
  Vec3 vector(Vec3 local) const { return x * local.x + y * local.y + z * local.z; }
};

}  // namespace sinew
