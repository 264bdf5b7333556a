#pragma once

#include "locomotion/walker.hpp"

/// Walking to a point. The character steers the place at which it would come to rest, and lets go
/// once that is at the goal. So its clips see an ordinary stop.
namespace sinew::detail {

/// Returns the input that takes it on toward its goal.
LocomotionInput seek_goal(const Walker& walker, float seconds);
/// Returns what to add to a step's travel while it brakes, in ground space, so that it stops
/// exactly there. Once it stands and faces the right way, this raises the arrival.
Vec3 close_on_goal(const Walker& walker, Vec3 travel);

}  // namespace sinew::detail
