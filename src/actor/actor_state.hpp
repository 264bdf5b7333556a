#pragma once

#include "actor/actor_pose.hpp"
#include "actor/ragdoll/data.hpp"
#include "sinew/actor/actor.hpp"
#include "sinew/constraints/spring_bones.hpp"

/// The state that an `Actor` keeps.
namespace sinew::detail {

/// What the host has told one constraint of one actor.
struct ConstraintState {
  float weight = 1;
  ConstraintSettings settings;
  std::optional<WorldMatrix> target;
  std::optional<WorldPoint> pole;
};

/// Where an actor is in the world, and where it was.
struct ActorPlacement {
  /// Its axes are `placed_axes`, turned by `heading`.
  WorldMatrix now;
  /// Feet, springs and sweeps are kept relative to this.
  FloatingOrigin origin;
  /// Its axes as the host last placed it.
  std::array<Vec3, 3> placed_axes{x_axis, y_axis, z_axis};
  /// The radians that root motion has turned it since. Kept apart, they never distort the axes.
  float heading = 0;
  /// It did not come from where the last step ended.
  bool jumped = true;
  /// Where the last two steps ended.
  WorldMatrix finished;
  WorldMatrix previous;
};

/// An actor's level of detail.
struct ActorDetail {
  uint32_t level = 0;
  /// The level that it has got to. Between two, what the later one leaves out is fading.
  float shown = 0;
  /// It counts steps, from a start that differs between actors so that they take turns.
  uint32_t beat = 0;
};

/// The expressions of a VRM avatar.
struct ActorExpressions {
  Vector<ExpressionWeight> weights;
  /// What they add to each morph, if `any`, and how much of a gaze they allow.
  Vector<float> morphs;
  float gaze = 1;
  bool any = false;
  /// Whether those are yet to be worked out from the weights.
  bool changed = false;
};

/// All that changes in an actor. Snapshots and the checksum follow from this list of fields, which
/// starts with those that every step uses.
struct ActorState {
  Transient<const ActorData*> described_by;
  float speed = 1;
  /// The length of the present step.
  float seconds = 0;
  ActorDetail detail;
  RagdollStatus ragdoll_status;
  ActorPlacement placement;
  Vector<ConstraintState> constraints;
  Vector<FootState> feet;
  Animator animator;
  ActorPose pose;
  ActorExpressions expressions;
  /// In model space, for the attachments that follow the clips alone.
  Vector<Transform> animated_frames;
  Vector<BoneTip> tips;
  Vector<Sweep> sweeps;
  /// It has one if its description has a ragdoll, and is that much smaller otherwise.
  Vector<RagdollState> ragdolls;

  RagdollState& ragdoll() { return ragdolls[0]; }
  const RagdollState& ragdoll() const { return ragdolls[0]; }
  const ActorData& data() const { return *described_by.value; }
};

}  // namespace sinew::detail
