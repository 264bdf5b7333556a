#pragma once

#include <string>

#include "sinew/math/vector.hpp"

/// A ragdoll as plain data, which Sinew's solver takes, and so can any physics engine.
namespace SINEW_EXPORT sinew {

inline constexpr size_t max_ragdoll_bodies = 24;

/// One rigid body of a ragdoll, with the ball joint that joins it to its parent. Its *space* is the
/// position and the rotation of its joint, with no scale. Lengths are metres of model space.
struct RagdollBody {
  /// The index of the skeleton's joint that it moves.
  size_t joint = 0;
  /// The index of an earlier body. The first body has -1.
  int parent = -1;
  /// Its capsule, in its space. The middle of that is its centre of mass.
  Vec3 from{0};
  Vec3 to{0};
  float radius = 0;
  /// Kilograms, and kilogram square metres about any axis through its centre.
  float mass = 0;
  float inertia = 0;

  /// Where its joint is, in its parent's space.
  Vec3 anchor{0};
  /// The axes of its limits, in its own space and in its parent's. They coincide where all its
  /// angles are 0. X is along the bone, and Y is the axis that it mainly bends about.
  Quat frame = no_rotation;
  Quat parent_frame = no_rotation;
  /// The limits in radians of its twist about X, its bend about Y and its side swing about Z. The
  /// twist comes first, and the swing is limited to a pyramid.
  Vec3 min_angles{0};
  Vec3 max_angles{0};
  /// The bend at which it is straight. A bend of 0 is in the middle of its range, as solvers
  /// prefer.
  float straight = 0;
};

/// Returns a body's twist, bend and side swing, from its rotation and its parent's in one space.
Vec3 ragdoll_angles(const RagdollBody& body, Quat parent_rotation, Quat rotation);
/// Returns the rotation in its parent's space that gives a body those angles.
Quat ragdoll_rotation(const RagdollBody& body, Vec3 angles);

}  // namespace sinew
