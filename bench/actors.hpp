#pragma once

#include "timing.hpp"
#include "workload.hpp"

namespace sinew::bench {

/// What the actors do besides their blend space.
enum class Extra {
  none,
  /// Both legs reach for targets, and the head looks at one.
  ik,
  /// The upper body plays the jog, and half of the walk is added to all.
  layers,
};

/// Nanoseconds for each of some whole actors, from a step to its palette, and the bytes that each
/// takes. They play a blend space with root motion and events, and about once a second cross-fade
/// to another.
Figures time_actors(const Workload& workload, size_t count, Extra extra, int repetitions);

/// Returns a job that steps 1,000 such actors, with no IK.
std::function<void()> actor_job(const Workload& workload);

/// Nanoseconds for each of 1,000 and of 10,000 such actors, and for each in a scene.
Figures time_actor_scaling(const Workload& workload, int repetitions);

/// Microseconds for a step of an actor with 10, 20 and 40 chains of six spring bones.
Figures time_springs(const Workload& workload, int repetitions);

}  // namespace sinew::bench
