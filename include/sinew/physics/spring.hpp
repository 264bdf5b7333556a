#pragma once

#include <span>

#include "sinew/math/vector.hpp"

/// Springs and ropes, for things that hang. All is in world space, and stable for any stiffness and
/// any step.
namespace SINEW_EXPORT sinew {

/// The state of a point mass: one that hangs on a spring, or one point of a rope.
struct Particle {
  Vec3 position{0};
  Vec3 velocity{0};
};

/// The point that something hangs from, at the start and at the end of one step.
struct Anchor {
  Vec3 from{0};
  Vec3 to = from;
  /// A move of more than this many metres in one step is a teleport, and what hangs from the anchor
  /// is carried along unchanged.
  float teleport = 1;
};

/// An elastic line from an anchor to a mass. It pulls and never pushes.
struct Spring {
  /// The rest length at the end of the step, and at its start.
  float length = 1;
  float length_before = length;
  /// The stiffness in newtons a metre of stretch, and the damping in newtons for each metre a
  /// second of stretching.
  float stiffness = 100;
  float damping = 1;
  /// The hanging mass in kilograms. It must be positive.
  float mass = 1;
  /// The air slows the mass at this rate, per second.
  float drag = 0;
  Vec3 gravity{0, -9.81F, 0};
};

/// Advances a mass on a spring. It takes eight substeps of implicit Euler, so the energy never
/// grows while the anchor and the length hold.
void step(Particle& mass, const Spring& spring, const Anchor& anchor, float seconds);

/// A light line, which sags when it is slack and has no pull on its ends.
struct Rope {
  float length = 1;
  float drag = 1;
  Vec3 gravity{0, -9.81F, 0};
};

/// Advances a rope. `points` has at least two, evenly spaced along it. With no `end`, the last
/// swings free. Between ends that are farther apart than its length, the rope is straight.
void step(std::span<Particle> points, const Rope& rope, const Anchor& start, const Anchor* end,
          float seconds);

/// How a body turns on the end of a line.
struct Hanging {
  /// The body's own axis that lies along the line, and the one that it faces with.
  Vec3 axis = y_axis;
  Vec3 front = z_axis;
  /// The direction from the body along the line, in world space.
  Vec3 tension = y_axis;
  /// The body turns about the line toward this direction, closing half of the angle every
  /// `half_life` seconds.
  Vec3 facing = z_axis;
  float half_life = 0.3F;
};

/// Returns a hanging body's rotation after a step.
Quat hang(Quat rotation, const Hanging& hanging, float seconds);

}  // namespace sinew
