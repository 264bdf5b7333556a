#pragma once

#include "actor/locomotion/data.hpp"
#include "actor/locomotion/state.hpp"

namespace sinew::detail {

/// Returns whether the button starts a jump now. A press counts a little before the character
/// lands, and a little after it has run off an edge.
bool takes_jump(JumpState& jump, bool pressed, bool able, float seconds);

/// Follows the capsule into the air and back. `rise` is its vertical velocity in ground space, as
/// it was before any landing.
void follow_flight(const LocomotionData& data, bool grounded, float rise, float seconds,
                   JumpState& jump);

/// Sets the parts of a jump in the direct blend, and returns the weight that they leave.
float play_jump(const LocomotionData& data, const JumpState& jump, float moving,
                Animator& animator);

/// Returns the weight of the pose in the air.
inline float air_weight(const JumpState& jump) { return smoothstep(0, 1, jump.air); }

}  // namespace sinew::detail
