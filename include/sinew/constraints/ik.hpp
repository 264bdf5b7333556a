#pragma once

#include <array>
#include <optional>
#include <span>

#include "sinew/constraints/poser.hpp"

/// Constraints. Points and rotations are in model space. A weight fades each one from no effect at
/// 0 to all of it at 1; one that is not positive, or a target that is not finite, leaves the pose
/// alone. They only turn joints, so bones keep their lengths, unless they say otherwise.
namespace sinew {

struct TwoBoneIk {
  /// Such as the shoulder, the elbow and the wrist. Twist joints may lie between them.
  std::array<size_t, 3> joints{};
  Vec3 target{0};
  /// The middle joint points toward it. With none, it bends the way that it does already.
  std::optional<Vec3> pole;
  /// The share of the limb's length over which it slows toward straight, rather than snapping
  /// there.
  float softness = 0;
  float weight = 1;
};
/// A target that is too far, or too near, is pointed at.
void solve(Poser& poser, const TwoBoneIk& ik);

/// What a wrist can do.
struct Wrist {
  /// Radians from how the hand sits on the forearm at rest: across it, and about it.
  float most_bend = radians(70);
  float most_twist = radians(100);
  /// The share of the twist that the forearm takes, so that the wrist is not wrung.
  float forearm_share = 0.5F;
  /// Joints along the forearm that take more of it, the nearer they are to the hand.
  std::span<const size_t> twist_joints;
};

/// Brings a frame on the hand to a target: two-bone IK for its place, and the wrist, as far as it
/// can, for its rotation. Toward half a turn away, where either way round would do, the wrist gives
/// up smoothly and does not flip.
struct Hold {
  /// The shoulder, the elbow and the wrist.
  std::array<size_t, 3> joints{};
  /// In the hand's `joint_frame`.
  Transform in_hand;
  Transform target;
  /// As in `TwoBoneIk`.
  std::optional<Vec3> pole;
  float softness = 0;
  Wrist wrist;
  float weight = 1;
};
void solve(Poser& poser, const Hold& hold);

struct LookAt {
  /// From the top of the tree down, such as the spine, the neck and the head. They share the turn.
  std::span<const size_t> joints;
  Vec3 target{0};
  /// The way that the last joint looks in the rest pose.
  Vec3 forward = z_axis;
  /// Radians from where the pose looks. It lets go of a target that passes behind.
  float most_turn = radians(90);
  float weight = 1;
};
void solve(Poser& poser, const LookAt& look);

/// How far a joint may turn from its rest pose, in radians.
struct JointLimit {
  /// For a knee: the one axis that it turns about, as that lies in the rest pose's model space.
  std::optional<Vec3> hinge;
  /// About the hinge. With no hinge, only `most` counts, in any direction.
  float least = -pi;
  float most = pi;
};

inline constexpr size_t longest_chain = 64;

struct ChainIk {
  /// From the top down. The last is to reach the target.
  std::span<const size_t> joints;
  /// None, or one for each joint but the last.
  std::span<const JointLimit> limits;
  Vec3 target{0};
  int iterations = 32;
  float weight = 1;
};
/// By cyclic coordinate descent. It gets as near as the limits allow.
void solve(Poser& poser, const ChainIk& ik);

/// Puts a joint at a place, which does change its bone, or at a rotation, or both.
struct CopyTransform {
  size_t joint = 0;
  std::optional<Vec3> position;
  std::optional<Quat> rotation;
  float weight = 1;
};
void solve(Poser& poser, const CopyTransform& copy);

}  // namespace sinew
