#pragma once

#include "actor/locomotion/angles.hpp"
#include "sinew/constraints/feet.hpp"
#include "sinew/runtime/character.hpp"

/// A character's legs and feet, measured. *Body space* is model space, turned so that the character
/// faces +Z and has its left at +X.
namespace sinew::detail {

/// The left, and then the right.
inline constexpr std::array<size_t, 2> both_sides{0, 1};

/// How a foot stands, in terms that do not change while it rolls on the ground.
struct FootPose {
  /// Where the middle of the sole would be if the foot rolled flat about its heel or its ball.
  Vec3 base{0};
  float yaw = 0;
  /// Positive lifts the heel.
  float pitch = 0;
};

/// The shape of a foot. Its own space has the middle of the sole at the origin, and the toes at +Z.
struct Sole {
  Vec3 ankle{0};
  /// The toe joint or, on a foot that has none, the tip of the sole.
  Vec3 ball{0};
  float half_length = 0;
  float half_width = 0;

  /// `rotation` takes the foot's own space to the space of `position`, which is the ankle's.
  FootPose read(Vec3 position, Quat rotation) const;
  /// Returns the ankle's position and the foot's rotation, for ground that is turned by `tilt`.
  Transform place(const FootPose& pose, Quat tilt = no_rotation) const;

 private:
  /// Returns where the ankle is in the foot's own space, when that is pitched.
  Vec3 rolled(float pitch, Quat by) const;
};

struct BipedLeg {
  Leg leg;
  Sole sole;
  /// The rotation of the ankle's joint in the foot's own space.
  Quat ankle_in_foot = no_rotation;
  /// The toe joint's likewise, with the toes flat.
  Quat toe_in_foot = no_rotation;
  /// The axis of the knee in the thigh's space. It points to the left.
  Vec3 hinge = x_axis;
};

struct Biped {
  /// Throws `Error` if the character is no biped.
  explicit Biped(const Character& character);

  /// Returns how a foot of a pose stands, in body space.
  FootPose foot(const Affine& ankle, size_t side) const;

  size_t hips = 0;
  std::array<BipedLeg, 2> legs;
  /// The joints between the hips and the head that have roles, and the head, parents first.
  std::vector<size_t> spine;
  /// The hips, and those joints of the legs that are not under them, as IK targets may not be.
  std::vector<size_t> tops{hips};
  /// From body space to model space.
  Quat front = no_rotation;
  /// In the rest pose, in metres: from a hip to its ankle, from the soles to the hip joints, and
  /// from the soles to the top of the head.
  float leg = 0;
  float hip_height = 0;
  float height = 0;
  /// Its size as a multiple of a human's.
  float scale = 1;
};

}  // namespace sinew::detail
