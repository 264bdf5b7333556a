#pragma once

#include "timing.hpp"

namespace sinew::bench {

/// Milliseconds to step, to pose and to draw one 1920x1080 frame of each built-in scene, and of
/// larger crowds: the mean of up to `frames` in a row, or of those that fit in three seconds.
Figures time_drawing(int frames);

}  // namespace sinew::bench
