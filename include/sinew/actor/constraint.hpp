#pragma once

#include <array>
#include <string>
#include <variant>
#include <vector>

#include "sinew/constraints/ik.hpp"
#include "sinew/runtime/avatar.hpp"

/// The constraints that an actor can have. Each names its joints as `Character::joint_id` takes
/// them, so roles such as "leftHand" work on any humanoid. Its `Settings` are only a start: every
/// actor has its own copy, which `Actor::settings` can change at any step.
namespace SINEW_EXPORT sinew {

/// Bends a limb so that its end reaches the target, with its middle joint toward the pole.
struct TwoBoneConstraint {
  /// The top, the middle and the end, such as the shoulder, the elbow and the wrist.
  std::array<std::string, 3> joints;
  struct Settings {
    /// The share of the limb's length over which it slows toward straight, rather than snapping.
    float softness = 0;
  } settings;
};

/// Brings a frame on the hand to the target's position and, as far as a wrist can, to its rotation.
struct HoldConstraint {
  /// The shoulder, the elbow and the wrist.
  std::array<std::string, 3> joints;
  /// The name of the attachment that is to meet the target. With none, `Settings::in_hand` says
  /// where.
  std::string with;
  /// Joints along the forearm that share the wrist's twist.
  std::vector<std::string> twist_joints;
  struct Settings {
    /// The frame that is to meet the target, relative to the wrist's `joint_frame`.
    Transform in_hand;
    /// The share of the arm's length over which it slows toward straight.
    float softness = 0;
    /// The limits of the wrist across the forearm and about it, in radians from its rest pose.
    float max_bend = radians(70);
    float max_twist = radians(100);
    /// The share of the twist that the forearm takes, so that the wrist is not wrung.
    float forearm_share = 0.5F;
  } settings;
};

/// Turns a chain of joints so that the last one faces the target.
struct LookAtConstraint {
  /// The joints that share the turn, from the top down. Defaults to a humanoid's neck and head.
  std::vector<std::string> joints;
  struct Settings {
    /// The way that the last joint looks in the rest pose, in model space. Defaults to the way that
    /// the character faces.
    std::optional<Vec3> forward;
    /// The maximum turn from where the pose looks, in radians.
    float max_turn = radians(90);
  } settings;
};

/// Turns the spine so that a prop's muzzle points at the target.
struct AimConstraint {
  /// The name of the attachment that is the muzzle.
  std::string with;
  /// The joints that share the turn, from the top down. Defaults to a humanoid's spine and chest.
  std::vector<std::string> joints;
  struct Settings {
    /// Where the muzzle is in the attachment's frame, and the way that it points there.
    Vec3 muzzle{0};
    Vec3 forward = z_axis;
    /// The maximum turn from where the pose points, in radians.
    float max_turn = radians(90);
  } settings;
};

/// Bends a chain of any length, such as a tentacle, so that its last joint reaches the target.
struct ChainConstraint {
  /// From 2 to `max_chain_length` joints, from the top down.
  std::vector<std::string> joints;
  /// None, or one for each joint but the last.
  std::vector<JointLimit> limits;
  /// How many times the solver goes along the chain.
  int iterations = 32;
  struct Settings {};
};

/// Puts a joint at the target's position, which changes the length of its bone, or at its rotation.
struct CopyConstraint {
  std::string joint;
  struct Settings {
    bool position = true;
    bool rotation = true;
  } settings;
};

/// Foot IK: puts the feet on the ground, and lowers the hips until they reach it. The ground is the
/// one that the step is given, or else the XZ plane of the target, or else the actor's own.
struct FeetConstraint {
  /// The joint that is lowered. Defaults to a humanoid's hips.
  std::string hips;
  /// Each leg is a hip, a knee, an ankle and perhaps a toe. Defaults to a humanoid's two legs.
  std::vector<std::vector<std::string>> legs;
  struct Settings {
    /// Foot lock: holds each foot where it landed, until the clip lifts it.
    bool lock = true;
  } settings;
};

/// Lets a tail or a lock of hair trail and swing. It needs no target.
struct SpringBonesConstraint {
  /// From the root to the tip. All but the last are turned.
  std::vector<std::string> joints;
  /// The capsules that the bones' tips stay out of.
  std::vector<BoneCollider> colliders;
  struct Settings {
    /// Swings a second, with no damping.
    float frequency = 2;
    /// The damping ratio: 1 is just enough not to overshoot.
    float damping = 0.3F;
    /// Metres a second squared, in the world.
    Vec3 gravity{0};
    /// How far the tips stay from the colliders, in metres of model space.
    float radius = 0;
  } settings;
};

/// Moves a humanoid's eyes toward the target, in the way that its avatar states.
struct GazeConstraint {
  struct Settings {};
};

/// Swings all the spring bones of a VRM avatar, with its own settings. It needs no target.
/// `ActorOptions::avatar_springs` adds one.
struct AvatarSpringsConstraint {
  struct Settings {};
};

/// Any one kind of constraint.
using ConstraintKind =
    std::variant<TwoBoneConstraint, HoldConstraint, LookAtConstraint, ChainConstraint,
                 CopyConstraint, FeetConstraint, SpringBonesConstraint, GazeConstraint,
                 AvatarSpringsConstraint, AimConstraint>;

/// A constraint of an actor. One that needs a target does nothing until it has one.
struct Constraint {
  std::string name;
  ConstraintKind kind;
  /// How much it acts at first, from 0 to 1.
  float weight = 1;
  /// The name of one of the actor's attachments to take as the target, as when the left hand holds
  /// a prop that is in the right. Otherwise the host calls `Actor::set_target`.
  std::string target;
  /// The name of one of the animator's curves, which multiplies the weight.
  std::string curve;
};

namespace detail {

template <class... Kinds>
std::variant<typename Kinds::Settings...> settings_of(const std::variant<Kinds...>& kind);
/// The `Settings` of any one kind of constraint.
using ConstraintSettings = decltype(settings_of(std::declval<ConstraintKind>()));

}  // namespace detail
}  // namespace sinew
