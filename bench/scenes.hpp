#pragma once

#include "timing.hpp"

namespace sinew::bench {

/// Milliseconds to load and to step scene files of 10,000 and 100,000 nodes, and their ratios.
Figures time_scenes(int repetitions);

}  // namespace sinew::bench
