#pragma once

#include "locomotion/walker.hpp"

namespace sinew::detail {

/// Besides a footstep for each leg, a step has room for so many events.
inline constexpr size_t max_other_events = 4;

inline void raise(LocomotionState& state, const LocomotionEvent& event) {
  EventState& events = state.events;
  if (events.count < events.list.size()) events.list[events.count++] = event;
}

/// Returns where in the world a foot stands, or is about to.
WorldPoint foothold_of(const Walker& walker, size_t leg);

/// Raises the footsteps and the landing of a step, unless it is `quiet`. A hard landing queues its
/// move. `fall_speed` is the capsule's downward one before the step.
void raise_contacts(const Walker& walker, const CollisionWorld& world, float fall_speed,
                    bool quiet);

}  // namespace sinew::detail
