#pragma once

#include <glm/ext/vector_double3.hpp>

#include "sinew/math/transform.hpp"

/// Places in a large world. A float resolves only 8 mm at 100 km from the origin, so positions are
/// doubles here. Rotations, scales and all that is relative to something nearby stay floats.
namespace SINEW_EXPORT sinew {

/// A position in the world, in metres. It converts to and from `Vec3`.
using WorldPoint = glm::dvec3;

/// A `Transform` whose translation is precise far from the origin.
struct WorldTransform {
  WorldPoint translation{0};
  Quat rotation = no_rotation;
  Vec3 scale{1};
};

/// An `Affine` whose translation is precise far from the origin. It goes from some local space to
/// the world.
struct WorldMatrix {
  /// The local X, Y and Z in the world, with their scale.
  std::array<Vec3, 3> axes{x_axis, y_axis, z_axis};
  WorldPoint origin{0};

  /// Takes a local direction or offset to the world.
  SINEW_INLINE Vec3 vector(Vec3 local) const {
    return axes[0] * local.x + axes[1] * local.y + axes[2] * local.z;
  }
  /// Takes a local point to the world.
  SINEW_INLINE WorldPoint point(const WorldPoint& local) const {
    return WorldPoint{axes[0]} * local.x + WorldPoint{axes[1]} * local.y +
           WorldPoint{axes[2]} * local.z + origin;
  }
  /// Takes a point of the world to local space. A matrix that flattens space leaves it as it is.
  WorldPoint to_local(const WorldPoint& point) const;

  /// Returns the matrix in floats, for a world whose origin is at `centre`. Pass a point nearby,
  /// such as the camera's position, to keep it precise.
  SINEW_INLINE Affine relative_to(const WorldPoint& centre = WorldPoint{0}) const {
    return Affine::from_columns(axes[0], axes[1], axes[2], Vec3{origin - centre});
  }
  /// Returns its rotation, without scale or shear.
  SINEW_INLINE Quat rotation() const { return to_transform(relative_to(origin)).rotation; }
};

/// Returns the matrix that scales, then rotates, then translates.
WorldMatrix to_matrix(const WorldTransform& transform);

/// Returns the matrix in which `inner` acts first.
WorldMatrix operator*(const WorldMatrix& outer, const WorldMatrix& inner);
WorldMatrix operator*(const WorldMatrix& outer, const Affine& inner);

/// An origin that stays near something that travels, so that a simulation in floats is as precise
/// far out in the world as at its centre.
struct FloatingOrigin {
  WorldPoint at{0};

  /// Within this many metres, a float resolves a micrometre. Whole steps of it are exact.
  static constexpr double reach = 8;
  SINEW_INLINE bool is_near(const WorldPoint& point) const {
    return std::abs(point.x - at.x) <= reach && std::abs(point.y - at.y) <= reach &&
           std::abs(point.z - at.z) <= reach;
  }

  /// Moves to within `reach` of `point`, if it is farther. Returns what to add to each
  /// position that was relative to it.
  Vec3 follow(const WorldPoint& point);

  SINEW_INLINE Vec3 to_local(const WorldPoint& point) const { return Vec3{point - at}; }
  SINEW_INLINE WorldPoint to_world(Vec3 local) const { return at + WorldPoint{local}; }
};

}  // namespace sinew
