#pragma once

#include "timing.hpp"

namespace sinew::bench {

/// Updating and posing a `Crowd` of mannequins, at several sizes, on one thread and on two.
Figures time_crowds(int repetitions);

}  // namespace sinew::bench
