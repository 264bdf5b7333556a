#pragma once

#include <optional>
#include <span>

#include "sinew/math/transform.hpp"

/// Hit and hurt volumes, and tests between them that no speed gets past.
namespace sinew {

/// All that is within `radius` of the line from `a` to `b`. With both at one point it is a sphere.
struct Capsule {
  Vec3 a{0};
  Vec3 b{0};
  float radius = 0;
};

/// A capsule from a point of one joint to a point of another, or a sphere on one.
struct JointVolume {
  size_t joint = 0;
  size_t to_joint = joint;
  float radius = 0;
  /// Metres along each joint's axes, whatever its scale.
  Vec3 offset{0};
  Vec3 to_offset = offset;

  /// `joints` are a model pose's, and `placement` goes from there to the world.
  Capsule place(std::span<const Affine> joints, const Affine& placement) const;
};

/// A capsule over one step. Its ends go in straight lines.
struct Sweep {
  Capsule from;
  Capsule to;
};

struct Contact {
  /// Of the step, from 0 to 1. It is 0 for volumes that touch at the start.
  float fraction = 0;
  /// Where they touch then.
  Vec3 point{0};
  /// Which of the targets was met.
  size_t target = 0;
};

/// The first moment at which two moving volumes touch, to a hundredth of a millimetre.
std::optional<Contact> first_contact(const Sweep& mover, const Sweep& target);

/// The earliest with any of `targets`. Of two at the same moment, the first in the list.
std::optional<Contact> first_contact(const Sweep& mover, std::span<const Sweep> targets);

}  // namespace sinew
