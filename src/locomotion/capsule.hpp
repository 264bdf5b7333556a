#pragma once

#include "locomotion/steering/steering.hpp"
#include "locomotion/warping/action.hpp"

/// The stages of a step that move a walker's capsule through the world.
namespace sinew::detail {

/// Moves the capsule along its course, by an action's root motion, and out of the way of others.
/// Returns how far short of that it was stopped.
Vec3 drive(const Walker& walker, const Course& course, const ActionStep& action,
           const CollisionWorld& world, float seconds);

/// Takes the place of `drive` for a capsule that the host has moved.
void follow_host(const Walker& walker, const CapsuleState& hosts, const CollisionWorld& world,
                 float seconds);

/// Keeps a body that is off its capsule out of walls.
void keep_body_clear(const Walker& walker, const CollisionWorld& world);

/// Moves the placement's height over the capsule. It follows slopes and jumps exactly, and eases
/// over what is steeper than any slope.
void glide(const LocomotionData& data, Vec3 moved, bool walked, float seconds, Damped& height);

}  // namespace sinew::detail
