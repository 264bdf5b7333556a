#pragma once

#include <span>

#include "sinew/math/vector.hpp"

/// Things that hang. All is in world space, and stable for any stiffness and any step.
namespace sinew {

struct Particle {
  Vec3 position{0};
  Vec3 velocity{0};
};

/// What something hangs from, over one step.
struct Anchor {
  Vec3 from{0};
  Vec3 to = from;
  /// A longer move than this is a jump, and what hangs from it is carried along unchanged.
  float teleport = 1;
};

/// It pulls and never pushes.
struct Spring {
  /// The rest length at the end of the step, and at its start.
  float length = 1;
  float length_before = length;
  /// Newtons a metre of stretch, and newtons for each metre a second of stretching.
  float stiffness = 100;
  float damping = 1;
  /// Kilograms. It must be positive.
  float mass = 1;
  /// The air slows the mass at this rate, per second.
  float drag = 0;
  Vec3 gravity{0, -9.81F, 0};
};

/// Implicit Euler in eight parts, so its energy never grows while the anchor and the length hold.
void step(Particle& mass, const Spring& spring, const Anchor& anchor, float seconds);

/// A light line, which sags when it is slack and has no pull on its ends.
struct Rope {
  float length = 1;
  float drag = 1;
  Vec3 gravity{0, -9.81F, 0};
};

/// `points` has at least two, evenly along it. With no `end`, the last swings free. Between ends
/// that are farther apart than its length, it is straight.
void step(std::span<Particle> points, const Rope& rope, const Anchor& start, const Anchor* end,
          float seconds);

/// How a body turns on the end of a line.
struct Hanging {
  /// The body's own axis that lies along the line, and the one that it faces with.
  Vec3 axis = y_axis;
  Vec3 front = z_axis;
  /// The way from the body along the line.
  Vec3 tension = y_axis;
  /// It turns about the line toward this, closing half of the angle every `half_life` seconds.
  Vec3 facing = z_axis;
  float half_life = 0.3F;
};

/// The body's rotation after a step.
Quat hang(Quat rotation, const Hanging& hanging, float seconds);

}  // namespace sinew
