#include "sinew/math/world_space.hpp"

#include <cmath>

namespace sinew {

WorldPoint WorldMatrix::to_local(const WorldPoint& point) const {
  const WorldPoint x{axes[0]};
  const WorldPoint y{axes[1]};
  const WorldPoint z{axes[2]};
  const double determinant = glm::dot(x, glm::cross(y, z));
  if (!(std::abs(determinant) > 1e-36)) return point;
  const WorldPoint offset = point - origin;
  return WorldPoint{glm::dot(glm::cross(y, z), offset), glm::dot(glm::cross(z, x), offset),
                    glm::dot(glm::cross(x, y), offset)} /
         determinant;
}

WorldMatrix to_matrix(const WorldTransform& transform) {
  const Affine turned = to_affine({Vec3{0}, transform.rotation, transform.scale});
  return {{turned.column(0), turned.column(1), turned.column(2)}, transform.translation};
}

WorldMatrix operator*(const WorldMatrix& outer, const WorldMatrix& inner) {
  return {{outer.vector(inner.axes[0]), outer.vector(inner.axes[1]), outer.vector(inner.axes[2])},
          outer.point(inner.origin)};
}

WorldMatrix operator*(const WorldMatrix& outer, const Affine& inner) {
  return outer * WorldMatrix{{inner.column(0), inner.column(1), inner.column(2)},
                             WorldPoint{inner.translation()}};
}

Vec3 FloatingOrigin::follow(const WorldPoint& point) {
  Vec3 shift{0};
  for (int c = 0; c < 3; ++c) {
    if (std::abs(point[c] - at[c]) <= reach || !(std::abs(point[c]) < 1e18)) continue;
    const double next = reach * std::floor(point[c] / reach + 0.5);
    shift[c] = static_cast<float>(at[c] - next);
    at[c] = next;
  }
  return shift;
}

}  // namespace sinew
