#pragma once

#include "sinew/math/world_space.hpp"
#include "sinew/motion/repertoire.hpp"

/// Bending an action through places in the world, and finding those places.
namespace SINEW_EXPORT sinew {

/// Where a character, or one of its joints, is to be at a moment of an action.
struct WarpTarget {
  /// The point of the world. If it is for the feet and is higher than a step, as on a ledge, the
  /// character goes there whatever is in the way below that height.
  WorldPoint position{0};
  /// The direction in the world to face there. With none, it turns as the clip does.
  std::optional<Vec3> facing;
  /// The seconds into the clip at which it arrives, such as the moment of a strike. Defaults to the
  /// moment at which the joint next touches something, or else to the clip's end.
  std::optional<float> time;
  /// The joint that is to be there. With none, it is the ground under the character. A hand is held
  /// there by IK for as long as the clip rests on it.
  std::optional<size_t> joint;
  /// The seconds of the clip in which its path is bent. Defaults to the time since the target
  /// before, less any in which both feet stay planted.
  std::optional<Window> window;
};

/// The largest number of targets of one action.
inline constexpr size_t max_warp_targets = 4;

/// A fence, a wall or a platform ahead of a character, too high to walk onto. Lengths are metres.
struct Ledge {
  /// The point of its top front edge that lies ahead, and the horizontal normal of its front.
  WorldPoint edge{0};
  Vec3 normal{0};
  /// Its top, over the character's feet.
  float height = 0;
  /// From its front to where its top ends, up to about twice the character's height.
  float depth = 0;
  /// How far past its front the character could walk on its top. It is 0 with no headroom.
  float room_on_top = 0;
  /// How far under its top the ground beyond it is, if that is within a jump.
  std::optional<float> drop;
  /// How far past its back the character could then walk. It is 0 if the way over is blocked.
  float room_beyond = 0;
  uint32_t body = 0;
  /// The vault or the step up that suits it best from where the character is, if any does.
  std::optional<MoveId> move;
};

}  // namespace sinew
