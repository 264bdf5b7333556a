#pragma once

#include "timing.hpp"

namespace sinew::bench {

/// Nanoseconds for each of 1,000 mannequins that walk over rolling ground, from a step to its
/// palette, in levels of a thousand and of a million triangles. `actor_tick` steps as many plain
/// actors.
Figures time_locomotion(const std::function<void()>& actor_tick, int repetitions);

}  // namespace sinew::bench
