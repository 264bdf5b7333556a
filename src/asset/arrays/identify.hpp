#pragma once

#include "asset/arrays/layouts.hpp"
#include "asset/arrays/positions.hpp"

namespace sinew::arrays {

/// Whether some layout has frames of that shape.
bool may_be_motion(std::span<const size_t> shape);

/// What an array turned out to be.
struct Identified {
  ArrayLayout layout;
  /// The positions or the axis-angles of the layout's joints.
  Positions values;
  std::vector<float> confidences;
};

/// Tells an array's layout from its shape and, where several have that shape, from whether its
/// numbers make a body. It throws an `Error` that names the choices if they leave it open.
Identified identify(const MotionArray& array);

}  // namespace sinew::arrays
