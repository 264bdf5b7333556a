#pragma once

#include "timing.hpp"

namespace sinew::bench {

/// Milliseconds to load and to step scene files of 10,000 and 100,000 nodes, and their ratios.
Figures time_scenes(int repetitions);

/// Saving and restoring the arena, beside one step of it.
Figures time_snapshot(int repetitions);

}  // namespace sinew::bench
