#pragma once

#include "sinew/runtime/model.hpp"

namespace sinew {

/// The same vertices and skin, with about `share` of the triangles: for drawing from far away.
Model simplify(Model model, float share);

}  // namespace sinew
