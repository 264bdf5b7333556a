#pragma once

#include "sinew/constraints/poser.hpp"
#include "sinew/runtime/avatar.hpp"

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
  /// The tips stay out of these, by `radius` metres of model space. A bone whose own joint is
  /// inside one goes no deeper than that joint.
  std::span<const BoneCollider> colliders;
  float radius = 0;
};

/// All the spring bones of a VRM avatar, with its own settings and colliders.
struct AvatarSprings {
  const Avatar& avatar;
  /// From model space to the world.
  Affine placement;
};

/// `tips` has one for each joint but the first, and `seconds` have passed since the last call.
void solve(Poser& poser, const SpringBones& bones, std::span<BoneTip> tips, float seconds);

/// `tips` has one for each of the avatar's springs. It allocates nothing.
void solve(Poser& poser, const AvatarSprings& springs, std::span<BoneTip> tips, float seconds);

}  // namespace sinew
