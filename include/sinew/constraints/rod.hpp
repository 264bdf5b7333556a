#pragma once

#include <limits>

#include "sinew/math/transform.hpp"
#include "sinew/runtime/snapshot.hpp"

namespace SINEW_EXPORT sinew {

/// Places a rigid rod, such as a fishing rod, with its handle at one point and its tip on the
/// vertical line through another. With a horizontal distance d between the points, the tip is
/// sqrt(length² - d²) above the handle. Where d is more than its length, the rod lies horizontal
/// and falls short. It is plain data.
class Rod {
 public:
  /// Returns the rod's frame at the handle, `seconds` after the last call. Y points to the tip, and
  /// X is up × the horizontal direction to the tip, so Z is the rod's underside.
  ///
  /// An upright rod has no such direction and keeps its last. It rolls by at most two turns a
  /// second, and slower near upright, so that passing through there does not flip it.
  Transform place(Vec3 handle, Vec3 over, float length, float seconds);

 private:
  friend class detail::Archive;
  void transfer(detail::Archive& archive);

  /// The horizontal direction that sets the roll, in radians about Y from +Z. It is infinite before
  /// the first call.
  float heading_ = std::numeric_limits<float>::infinity();
};

}  // namespace sinew
