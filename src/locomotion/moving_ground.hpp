#pragma once

#include "locomotion/walker.hpp"

/// Ground that moves carries a character with all of its state, so the rest of a step is as it
/// would be on ground that stands still.
namespace sinew::detail {

/// Carries it by as much as its ground has moved since the last step.
void ride_ground(const Walker& walker, const CollisionWorld& world, float seconds);
/// Notes what it stands on after a step in which it moved by so much. One that has left the ground
/// keeps that one's velocity.
void note_ground(const Walker& walker, const CollisionWorld& world,
                 const std::optional<WorldHit>& ground, Vec3 moved);
void stand_on(uint32_t body, const CollisionWorld& world, Base& base);

/// Moves the capsule at once, and leaves the body to catch up.
void correct_position(const Walker& walker, Vec3 offset);

}  // namespace sinew::detail
