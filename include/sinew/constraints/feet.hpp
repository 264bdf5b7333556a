#pragma once

#include <array>
#include <functional>
#include <optional>

#include "sinew/constraints/poser.hpp"
#include "sinew/math/curve.hpp"

namespace SINEW_EXPORT sinew {

/// The height and the normal of the ground straight under (or over) a point, in world space.
struct Ground {
  float height = 0;
  Vec3 normal = y_axis;
};

/// The joints of one leg, for foot IK.
struct Leg {
  /// The hip, the knee and the ankle.
  std::array<size_t, 3> joints{};
  /// The ball of the foot, which is the point that a foot lock holds. With none, it holds the
  /// ankle.
  std::optional<size_t> toe;
};

/// A height that keeps up with a goal exactly while that moves smoothly, and eases over its jumps.
struct EasedHeight {
  Damped shown;
  Damped goal;
};

/// What foot IK remembers of one foot from step to step. It is plain data, and starts zeroed.
struct FootState {
  bool started = false;
  bool locked = false;
  /// Where the clip had the foot at the last step, in world space.
  Vec3 last{0};
  /// The offset from where the clip has the foot to where it is shown, along X and Z.
  std::array<Damped, 2> slip{};
  /// The height in the world of the ground that the foot is put on, and that ground's normal.
  float ground = 0;
  Vec3 normal = y_axis;
  /// Of the first foot alone: the height in the world of the ground that the hips stand over.
  EasedHeight hips;

  /// Adds an offset to all that is in world space, for a host that moves its origin.
  SINEW_INLINE void shift(Vec3 by) {
    last += by;
    for (float* height : {&ground, &hips.shown.value, &hips.goal.value}) *height += by.y;
  }
};

/// Foot IK. It takes a pose that was made for flat ground at the model's origin, and puts its feet
/// on any ground. A foot rises before an edge that it is moving toward, and comes down after it has
/// left one. The hips ease over steps.
struct FootPlacement {
  std::span<const Leg> legs;
  /// The joint that is lowered until the lowest foot can reach the ground.
  size_t hips = 0;
  /// The matrix from model space to the world. It should be upright.
  Affine placement;
  /// Returns the ground at a point of the world. With none, the ground is a horizontal plane
  /// through the model's origin.
  std::function<Ground(Vec3)> ground;
  /// Turns on foot lock, which holds a foot where it landed until the clip lifts it or drags it a
  /// quarter of a leg away.
  bool lock = true;
  /// At 0 the ground is not asked, and the feet start afresh.
  float weight = 1;
};

/// Puts the feet on the ground. `states` has one entry for each leg, and `seconds` have passed
/// since the last call with them.
void solve(Poser& poser, const FootPlacement& feet, std::span<FootState> states, float seconds);

}  // namespace sinew
