#pragma once

#include "actor/actor_group.hpp"
#include "locomotion/walker.hpp"

namespace sinew::detail {

/// Does the part of a step that needs no pose: it steers, picks the clips, advances the animator,
/// moves the capsule and places the actor. With `hosts`, the host has moved the capsule.
void move_walker(const Walker& given, const LocomotionInput& input, const CollisionWorld& world,
                 float seconds, const CapsuleState* hosts = nullptr);
/// Grounds the poses of a group. `walker_at` takes the `index` of a member.
void ground_walkers(const ActorGroup& group, const std::function<Walker(size_t index)>& walker_at,
                    const CollisionWorld& world);

/// Does all of a lone walker's step up to its actor's constraints.
void animate_alone(Locomotion& walker, const LocomotionInput& input, const CollisionWorld& world,
                   float seconds, const CapsuleState* hosts);
/// Does the rest. Foot IK among the actor's own constraints stands on the same world.
void finish_step(Actor& actor, const CollisionWorld& world);

/// `sinew::step`, for walkers that do not lie side by side.
void step_walkers(size_t count, const std::function<Locomotion&(size_t index)>& walker_at,
                  const std::function<LocomotionInput(size_t index)>& input_at,
                  const CollisionWorld& world, float seconds, const LocomotionBatch& batch);

WorldTransform placement_of(const LocomotionData& data, const LocomotionState& state);

}  // namespace sinew::detail
