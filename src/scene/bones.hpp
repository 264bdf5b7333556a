#pragma once

#include "sinew/frame/primitives.hpp"

namespace sinew {

/// Draws a character's bones, over all else or in the light.
void add_bones(const Subject& subject, bool on_top, Primitives& primitives, Frame& frame);

}  // namespace sinew
