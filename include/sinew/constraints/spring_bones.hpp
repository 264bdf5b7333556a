#pragma once

#include "sinew/constraints/poser.hpp"
#include "sinew/runtime/avatar.hpp"

namespace SINEW_EXPORT sinew {

/// The state of one spring bone: its far end, in world space. It is plain data, and starts zeroed.
struct BoneTip {
  bool started = false;
  Vec3 position{0};
  Vec3 velocity{0};
  /// Where the animated pose had the tip at the last step.
  Vec3 goal{0};
};

/// Lets a tail or a lock of hair trail and swing. Each bone's tip is a mass on a spring to where
/// the pose has it. It is stable at any frequency, and comes along when the character jumps a long
/// way.
struct SpringBones {
  /// The chain's joints, from its root to its tip. All but the last are rotated.
  std::span<const size_t> joints;
  /// The spring's natural frequency, in swings a second with no damping.
  float frequency = 2;
  /// The damping ratio. At 1 it is just enough not to overshoot.
  float damping = 0.3F;
  /// The acceleration on the tips, in world space.
  Vec3 gravity{0};
  /// The matrix from model space to the world.
  Affine placement;
  /// At 0 nothing swings, and the tips start afresh.
  float weight = 1;
  /// The shapes that the tips stay out of, by `radius` metres of model space. A bone whose own
  /// joint is inside one goes no deeper than that joint.
  std::span<const BoneCollider> colliders;
  float radius = 0;
};

/// All the spring bones of a VRM avatar, with its own settings and colliders.
struct AvatarSprings {
  const Avatar& avatar;
  /// The matrix from model space to the world.
  Affine placement;
  float weight = 1;
};

/// Steps the chain by `seconds` and bends the pose. `tips` has one entry for each joint but the
/// first.
void solve(Poser& poser, const SpringBones& bones, std::span<BoneTip> tips, float seconds);

/// Steps an avatar's springs by `seconds` and bends the pose. `tips` has one entry for each of
/// them. It allocates nothing.
void solve(Poser& poser, const AvatarSprings& springs, std::span<BoneTip> tips, float seconds);

}  // namespace sinew
