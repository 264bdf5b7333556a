#pragma once

#include "sinew/constraints/poser.hpp"

namespace sinew {

/// The far end of a spring bone, in the world. Plain data.
struct BoneTip {
  bool started = false;
  Vec3 position{0};
  Vec3 velocity{0};
  /// Where the pose wanted it at the last step.
  Vec3 goal{0};
};

/// Lets a tail or a lock of hair trail and swing. Each bone's tip is a mass on a spring to where
/// the pose has it. It is stable at any frequency, and comes along when the character jumps a long
/// way.
struct SpringBones {
  /// From the root to the tip. All but the last are turned.
  std::span<const size_t> joints;
  /// Swings a second, with no damping.
  float frequency = 2;
  /// 1 is just enough not to overshoot.
  float damping = 0.3F;
  /// In the world.
  Vec3 gravity{0};
  /// From model space to the world.
  Affine placement;
  float weight = 1;
};

/// `tips` has one for each joint but the first, and `seconds` have passed since the last call.
void solve(Poser& poser, const SpringBones& bones, std::span<BoneTip> tips, float seconds);

}  // namespace sinew
