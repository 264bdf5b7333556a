#pragma once

#include "actor/actor_data.hpp"

/// The stages of a step that are scalar code for each actor, in their order. A model pose that one
/// takes needs only the description's `early_joints` or `late_joints`.
namespace sinew::detail {

/// Advances the animator and the level of detail, and takes a pose if one is due.
void animate(ActorState& actor, float seconds);
/// Starts a step in which no time passes, and the pose stays as it is.
void hold_pose(ActorState& actor);
/// Takes the animator's pose, if this step has held the last one.
void take_pose(ActorState& actor);
void place_at(ActorState& actor, const WorldMatrix& placement);
/// Moves and turns an actor by its animator's root motion.
void apply_root_motion(ActorState& actor);
/// Moves the floating origin after the actor, with all that is relative to it.
void follow_with_origin(ActorState& actor);

/// Notes what depends on the pose as the clips have it.
void keep_animated_frames(ActorState& actor, const ModelPose& pose);
void keep_attachments(ActorState& actor, const ModelPose& pose);
void sweep_volumes(ActorState& actor, const ModelPose& pose);
void finish_placement(ActorState& actor);

void shift(Sweep& sweep, Vec3 by);

/// Ask the cache for an actor's state, and then for the lists in it. The second reads the first, so
/// call it a turn later.
void prefetch_state(const ActorState& actor);
void prefetch_lists(const ActorState& actor);
/// Asks for just the lists that its constraints use.
void prefetch_constraints(const ActorState& actor);

}  // namespace sinew::detail
