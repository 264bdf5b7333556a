#pragma once

#include <optional>
#include <span>

#include "sinew/math/transform.hpp"

/// Hit and hurt volumes, and continuous collision tests between them that no speed tunnels through.
namespace SINEW_EXPORT sinew {

/// The volume within `radius` of the line from `a` to `b`. With both at one point it is a sphere.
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
  /// The offsets of the capsule's ends, in metres along each joint's axes, whatever its scale.
  Vec3 offset{0};
  Vec3 to_offset = offset;

  /// Returns the capsule in the world. `joints` are a model pose's, and `placement` goes from model
  /// space to the world.
  Capsule place(std::span<const Affine> joints, const Affine& placement) const;
};

/// A capsule over one step. Its ends go in straight lines.
struct Sweep {
  Capsule from;
  Capsule to;
};

/// When and where two moving volumes first touch.
struct Contact {
  /// The time of impact as a fraction of the step, from 0 to 1. It is 0 for volumes that touch at
  /// the start.
  float fraction = 0;
  /// The point where the volumes touch at that time.
  Vec3 point{0};
  /// The index of the target that was met.
  size_t target = 0;
};

/// Returns the first contact of two moving volumes, to a hundredth of a millimetre, or none if they
/// stay apart.
std::optional<Contact> first_contact(const Sweep& mover, const Sweep& target);

/// Returns the earliest contact with any of `targets`. Of two at the same moment, it takes the
/// first in the list.
std::optional<Contact> first_contact(const Sweep& mover, std::span<const Sweep> targets);

}  // namespace sinew
