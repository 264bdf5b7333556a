#pragma once

#include <limits>

#include "sinew/math/transform.hpp"

namespace sinew {

/// A rod whose handle is at one point, and whose tip is on the vertical line through another: with
/// d between them on the level, sqrt(length² - d²) above the handle. Where d is more than its
/// length it lies level and falls short. Plain data.
class Rod {
 public:
  /// The frame at the handle. Y points to the tip, and X is up × the level way to the tip, so Z is
  /// the rod's underside.
  ///
  /// Upright, it has no such way and keeps its last. It rolls by at most two turns a second, and
  /// slower near upright, so that passing through there does not flip it.
  Transform place(Vec3 handle, Vec3 over, float length, float seconds);

 private:
  /// Radians about Y from +Z, of the level way that the roll goes by. Infinite at first.
  float heading_ = std::numeric_limits<float>::infinity();
};

}  // namespace sinew
