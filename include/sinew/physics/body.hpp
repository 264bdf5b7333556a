#pragma once

#include "sinew/physics/collision.hpp"

namespace SINEW_EXPORT sinew {

/// A point mass that also spins, for simple thrown things. All its fields are in world space.
struct Body {
  Vec3 position{0};
  Vec3 velocity{0};
  Quat rotation = no_rotation;
  /// The angular velocity: the axis of the spin, times its radians a second.
  Vec3 spin{0};
  /// The part of the position that is too fine for `position` to hold. It keeps slow motion exact
  /// far from the origin.
  Vec3 remainder{0};

  /// Reads and sets the position with its remainder.
  SINEW_INLINE WorldPoint world_position() const {
    return WorldPoint{position} + WorldPoint{remainder};
  }
  void set_world_position(const WorldPoint& point);
};

/// What acts on a body during one step.
struct Surroundings {
  Vec3 acceleration{0, -9.81F, 0};
  /// The height of the ground, which the body's position never goes below.
  float ground = 0;
  /// The fraction of its downward speed that a bounce turns upward.
  float restitution = 0.5F;
  /// Coulomb's coefficient of friction. Touching the ground slows the body's slide by this times
  /// the push of the ground, and slows its spin as it would a ball's.
  float friction = 0.5F;
  /// If this is not null, the body bounces off these solids too, as a sphere of `radius`.
  const CollisionWorld* solids = nullptr;
  float radius = 0;
};

/// Advances a body by one step of semi-implicit Euler: the velocity changes first, and moves the
/// position. A body that ends below the ground is put back on it and bounces. A rebound too slow to
/// last one step is dropped, so a body comes to rest exactly. Returns true if it struck the ground
/// or a solid, and false if it is in the air or lying still.
bool step(Body& body, const Surroundings& surroundings, float seconds);

}  // namespace sinew
