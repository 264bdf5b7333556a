#pragma once

#include "timing.hpp"

namespace sinew::bench {

/// Nanoseconds a tick for an animator that is kept busy, and for only sampling and blending the
/// same clips at the same times and weights.
Figures time_animator(int repetitions);

/// Nanoseconds for one surface query on meshes of a thousand and of a million vertices.
Figures time_surface(int repetitions);

/// Milliseconds for the joints' positions in ten minutes of a clip, as bench/sampling.py has Python
/// get them.
Figures time_sampling(int repetitions);

}  // namespace sinew::bench
