#pragma once

#include <array>
#include <optional>
#include <span>

#include "sinew/constraints/poser.hpp"

/// Inverse kinematics and other constraints on a pose. Points and rotations are in model space. A
/// constraint's `weight` fades it from no effect at 0 to full effect at 1. A weight that is not
/// positive, or a target that is not finite, leaves the pose alone. Constraints only rotate joints,
/// so bones keep their lengths, unless they say otherwise.
namespace SINEW_EXPORT sinew {

/// Bends an arm or a leg so that its end reaches a target.
struct TwoBoneIk {
  /// The limb's three joints, such as the shoulder, the elbow and the wrist. Twist joints may lie
  /// between them.
  std::array<size_t, 3> joints{};
  Vec3 target{0};
  /// The pole target, which the middle joint points toward. With none, the limb bends the way that
  /// it does already.
  std::optional<Vec3> pole;
  /// The fraction of the limb's length over which it eases toward straight, rather than snapping
  /// there.
  float softness = 0;
  float weight = 1;
};
/// Solves the limb in closed form. It points at a target that is too far or too near to reach.
void solve(Poser& poser, const TwoBoneIk& ik);

/// The limits of a wrist, for `Hold`.
struct Wrist {
  /// The max angles in radians from how the hand sits on the forearm at rest: across the forearm,
  /// and about it.
  float max_bend = radians(70);
  float max_twist = radians(100);
  /// The fraction of the twist that the forearm takes, so that the skin of the wrist does not
  /// collapse.
  float forearm_share = 0.5F;
  /// Twist joints along the forearm. The nearer one is to the hand, the more of the twist it takes.
  std::span<const size_t> twist_joints;
};

/// Brings a grip on the hand to a target. Two-bone IK reaches the target's position, and the wrist
/// matches its rotation as far as its limits allow. Toward half a turn away, where either way round
/// would do, the wrist gives up smoothly and does not flip.
struct Hold {
  /// The shoulder, the elbow and the wrist.
  std::array<size_t, 3> joints{};
  /// The grip's transform, in the hand's `joint_frame`.
  Transform in_hand;
  Transform target;
  /// The elbow's pole target and the arm's softness, which act as in `TwoBoneIk`.
  std::optional<Vec3> pole;
  float softness = 0;
  Wrist wrist;
  float weight = 1;
};
/// Moves the arm and the wrist so that the grip meets its target.
void solve(Poser& poser, const Hold& hold);

/// Turns a head, and the spine below it, toward a target.
struct LookAt {
  /// The joints that share the turn, parents first, such as the spine, the neck and the head.
  std::span<const size_t> joints;
  Vec3 target{0};
  /// The direction in which the last joint looks in the rest pose, in model space.
  Vec3 forward = z_axis;
  /// The max angle in radians from where the animated pose looks. The constraint fades out for a
  /// target that passes behind.
  float max_turn = radians(90);
  float weight = 1;
};
/// Turns the joints toward the target.
void solve(Poser& poser, const LookAt& look);

/// Turns a spine so that something that it carries, such as the muzzle of a gun, points at a
/// target.
struct Aim {
  /// The joints that share the turn, parents first.
  std::span<const size_t> joints;
  /// Where the muzzle is in the pose as it stands, and the way that it points there.
  Vec3 muzzle{0};
  Vec3 forward = z_axis;
  Vec3 target{0};
  /// The max angle in radians from where the animated pose points. The constraint fades out for a
  /// target that passes behind.
  float max_turn = radians(90);
  float weight = 1;
};
/// Turns the joints until the line of the muzzle goes through the target.
void solve(Poser& poser, const Aim& aim);

/// How far a joint may turn from its rest pose, in radians.
struct JointLimit {
  /// The one axis that a joint such as a knee turns about, in the model space of the rest pose.
  std::optional<Vec3> hinge;
  /// The min and max angle about the hinge. With no hinge, only the max counts, in any direction.
  float min_angle = -pi;
  float max_angle = pi;
};

/// The largest number of joints in a `ChainIk`, a `LookAt` or an `Aim`.
inline constexpr size_t max_chain_length = 64;

/// Bends a chain of any length, such as a tail or a tentacle, so that its end reaches a target.
struct ChainIk {
  /// The chain's joints, parents first. The last is the one to reach the target.
  std::span<const size_t> joints;
  /// The joints' limits: either none, or one for each joint but the last.
  std::span<const JointLimit> limits;
  Vec3 target{0};
  int iterations = 32;
  float weight = 1;
};
/// Solves the chain by cyclic coordinate descent. Its end gets as near to the target as the limits
/// allow.
void solve(Poser& poser, const ChainIk& ik);

/// Sets a joint's position, its rotation or both, in model space. Setting the position does change
/// the length of its bone.
struct CopyTransform {
  size_t joint = 0;
  std::optional<Vec3> position;
  std::optional<Quat> rotation;
  float weight = 1;
};
/// Moves the joint toward the given position and rotation, by the weight.
void solve(Poser& poser, const CopyTransform& copy);

}  // namespace sinew
