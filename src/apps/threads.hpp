#pragma once

#include "sinew/runtime/parallel.hpp"

namespace sinew::app {

/// All the cores, through oneTBB. In the browser, none but the caller's.
const ParallelFor& threads();

/// From now on; 0 for all.
void limit_threads(size_t count);

}  // namespace sinew::app
