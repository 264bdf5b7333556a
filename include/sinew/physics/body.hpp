#pragma once

#include "sinew/math/vector.hpp"

namespace sinew {

/// A point mass that also spins. All in world space.
struct Body {
  Vec3 position{0};
  Vec3 velocity{0};
  Quat rotation = no_rotation;
  /// Radians a second, about its own direction.
  Vec3 spin{0};
};

/// What acts on a body during one step.
struct Surroundings {
  Vec3 acceleration{0, -9.81F, 0};
  /// The lowest that its position can be.
  float ground = 0;
  /// The share of its downward speed that a bounce turns upward.
  float restitution = 0.5F;
  /// Coulomb's coefficient: touching the ground slows its slide by this times the push of the
  /// ground, and its spin as it would a ball's.
  float friction = 0.5F;
};

/// One step of semi-implicit Euler: the velocity changes first, and moves the position. Below the
/// ground it is put back on it and bounces. A rebound too slow to last one step is dropped, so a
/// body comes to rest exactly. True if it struck the ground, which lying on it is not.
bool step(Body& body, const Surroundings& surroundings, float seconds);

}  // namespace sinew
