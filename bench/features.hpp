#pragma once

#include "timing.hpp"

namespace sinew::bench {

/// Nanoseconds for each of 1,000 walking mannequins, to their palettes, and how many times that
/// they take with a look-at, with a layer, and with feet and a look-at.
Figures time_features(int repetitions);

/// Nanoseconds for each of 10,000 with feet and a look-at, spread over a square of 200 m about the
/// viewer: all at level 0, with levels by distance, and with a budget.
Figures time_levels(int repetitions);

}  // namespace sinew::bench
