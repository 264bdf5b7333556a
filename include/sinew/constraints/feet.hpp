#pragma once

#include <array>
#include <functional>
#include <optional>

#include "sinew/constraints/poser.hpp"
#include "sinew/math/curve.hpp"

namespace sinew {

/// The ground straight under (or over) a point of the world.
struct Ground {
  float height = 0;
  Vec3 normal = y_axis;
};

struct Leg {
  /// The hip, the knee and the ankle.
  std::array<size_t, 3> joints{};
  /// The ball of the foot, which is what stays put. With none, the ankle does.
  std::optional<size_t> toe;
};

/// What is remembered of a foot from step to step. Plain data.
struct FootState {
  bool started = false;
  bool locked = false;
  /// In the world: where the clip had it at the last step, and where it is held.
  Vec3 last{0};
  Vec3 anchor{0};
  /// From where the clip has it to where it is, along X and Z.
  std::array<Damped, 2> slip{};
};

/// Takes a pose that was made for level ground at the model's origin, and puts it on any ground.
struct FootPlacement {
  std::span<const Leg> legs;
  /// It sinks until the lowest foot can reach.
  size_t hips = 0;
  /// From model space to the world. It should be upright.
  Affine placement;
  /// With none, the ground is level with the model's origin.
  std::function<Ground(Vec3)> ground;
  /// Holds a foot where it landed, until the clip lifts it or drags it a quarter of a leg away.
  bool lock = true;
  float weight = 1;
};

/// `states` has one for each leg, and `seconds` have passed since the last call with them.
void solve(Poser& poser, const FootPlacement& feet, std::span<FootState> states, float seconds);

}  // namespace sinew
