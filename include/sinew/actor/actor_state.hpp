#pragma once

#include "sinew/actor/actor_pose.hpp"
#include "sinew/actor/constraint.hpp"
#include "sinew/constraints/feet.hpp"
#include "sinew/constraints/spring_bones.hpp"
#include "sinew/math/world_space.hpp"
#include "sinew/motion/animator.hpp"
#include "sinew/physics/sweep.hpp"

/// The state that an `Actor` keeps. None of it is part of the API.
namespace sinew::detail {

template <class... Kinds>
std::variant<typename Kinds::Settings...> settings_of(const std::variant<Kinds...>& kind);
/// The `Settings` of any one kind of constraint.
using ConstraintSettings = decltype(settings_of(std::declval<ConstraintKind>()));

/// What the host has told one constraint of one actor.
struct ConstraintState {
  ConstraintSettings settings;
  float weight = 1;
  std::optional<WorldMatrix> target;
  std::optional<WorldPoint> pole;
};

/// Where an actor is in the world, and where it was.
struct ActorPlacement {
  /// Its axes as the host last placed it.
  std::array<Vec3, 3> placed_axes{x_axis, y_axis, z_axis};
  /// The radians that root motion has turned it since. Kept apart, they never distort the axes.
  float heading = 0;
  /// Its axes are those, turned by `heading`.
  WorldMatrix now;
  /// Where the last two steps ended.
  WorldMatrix finished;
  WorldMatrix previous;
  /// It did not come from where the last step ended.
  bool jumped = true;
};

/// All that changes in an actor. Snapshots and the checksum follow from this list of fields.
struct ActorState {
  Animator animator;
  ActorPose pose{animator};
  float speed = 1;
  /// The length of the present step.
  float seconds = 0;
  ActorPlacement placement;
  Vector<ExpressionWeight> expressions;
  Vector<ConstraintState> constraints;
  /// In model space, for the attachments that follow the clips alone.
  Vector<Transform> animated_frames;
  /// The rest is in the world, relative to this.
  FloatingOrigin origin;
  Vector<FootState> feet;
  Vector<BoneTip> tips;
  Vector<Sweep> sweeps;
};

}  // namespace sinew::detail
