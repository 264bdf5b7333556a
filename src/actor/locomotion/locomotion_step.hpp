#pragma once

#include "actor/locomotion/data.hpp"
#include "sinew/actor/locomotion.hpp"

/// Locomotion for an actor that lives elsewhere, as that of a scene's node does.
namespace sinew::detail {

LocomotionState start_locomotion(const LocomotionData& data);
/// Makes it stand still there. The actor is placed by the next step.
void teleport(const LocomotionData& data, LocomotionState& state, const WorldTransform& placement);

/// Animates and places the actor, but neither solves its constraints nor finishes its step. With
/// `hosts`, it follows that capsule.
void step_locomotion(const LocomotionData& data, LocomotionState& state, Actor& actor,
                     const LocomotionInput& input, const CollisionWorld& world, float seconds,
                     const CapsuleState* hosts = nullptr);

/// Returns where the actor is in the world.
WorldTransform placement_of(const LocomotionData& data, const LocomotionState& state);
std::array<bool, 2> planted_feet(const LocomotionState& state);

/// Whether going on from a restored state is safe.
bool is_possible(const LocomotionData& data, const Repertoire& repertoire,
                 const LocomotionState& state);

}  // namespace sinew::detail
