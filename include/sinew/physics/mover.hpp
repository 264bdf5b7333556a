#pragma once

#include "sinew/physics/collision.hpp"

/// A kinematic character controller: an upright capsule that walks through a `CollisionWorld`.
namespace SINEW_EXPORT sinew {

/// The size of a walking capsule, and what it can climb. Lengths are metres.
struct CapsuleSettings {
  float radius = 0.27F;
  /// From the ground to its top.
  float height = 1.8F;
  /// The highest step that it walks up or down. The capsule's lower end floats this far over the
  /// ground, so nothing lower stops it.
  float step_height = 0.36F;
  /// The steepest slope that it stands on, in radians. It does not walk up a steeper one, and
  /// slides down it.
  float max_slope = radians(46);
  /// The downward acceleration in the air, in metres a second squared.
  float gravity = 9.81F;
};

/// Where a walking capsule is, and how it moves.
struct CapsuleState {
  /// The point under its middle where the feet are.
  WorldPoint position{0};
  /// Metres a second. Set X and Z before each move, and a positive Y to jump.
  Vec3 velocity{0};
  /// Whether it stands on something.
  bool grounded = false;
};

/// Moves a capsule by its velocity. It slides along walls, which take away their share of the
/// velocity. On the ground it steps up and follows the ground down with no loss of horizontal
/// speed, and its velocity has no Y. In the air it falls, and lands. Returns the ground that it
/// then stands on.
std::optional<WorldHit> move(CapsuleState& capsule, const CapsuleSettings& settings,
                             const CollisionWorld& world, float seconds);

/// Puts a capsule on the ground that is under or just over it, if there is any. One that is inside
/// a solid is first taken out by the shortest way, sideways or up. It is then moved out of any
/// wall that it overlaps.
void settle(CapsuleState& capsule, const CapsuleSettings& settings, const CollisionWorld& world);

/// Returns the shape that `move` sweeps, for a capsule whose feet are at `position`.
WorldCapsule shape_of(const CapsuleSettings& settings, const WorldPoint& position);

}  // namespace sinew
