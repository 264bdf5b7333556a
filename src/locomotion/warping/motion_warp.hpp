#pragma once

#include "locomotion/data.hpp"
#include "sinew/locomotion/locomotion.hpp"

namespace sinew::detail {

Animator::Queued queue_warped(Animator& animator, MoveId action, const WarpTarget& target,
                              LocomotionState& state);

/// What a warp adds to one step's root motion, in the world.
struct WarpStep {
  Vec3 offset{0};
  float turn = 0;
  /// Whether it goes there whatever is in the way.
  bool climbs = false;
};

/// Moves a warp on by the animator's last step, and drops it once its action has arrived or has
/// been cut off. `position` is where that step's own root motion leads. Returns nothing
/// while the action is not playing.
std::optional<WarpStep> advance_warp(const LocomotionData& data, const Animator& animator,
                                     const WorldPoint& position, float seconds,
                                     LocomotionState& state);

}  // namespace sinew::detail
