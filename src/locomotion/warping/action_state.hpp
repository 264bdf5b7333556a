#pragma once

#include "sinew/locomotion/warp.hpp"

/// The state of a walking character's action on the whole body. Times are seconds of its clip.
/// *Clip space* is body space as it is at the clip's start, with the root motion left in.
namespace sinew::detail {

/// An offset in clip space that comes in over a part of the clip, and then stays.
struct Bend {
  /// When its horizontal part and its turn come in, and when its height does.
  Window across;
  Window up;
  Vec3 by{0};
  float turn = 0;
};

/// A ledge in clip space: the direction across it, and its front, back and top.
struct Obstacle {
  Vec3 across = z_axis;
  float front = 0;
  float back = 0;
  float top = 0;
  /// As in `Ledge`.
  Vec3 edge{0};
};

/// A warp takes the feet over from grounding, and gives them back, in these seconds.
inline constexpr float handover_seconds = 0.18F;

/// Where a hand is held, in clip space.
struct HandHold {
  Window seconds;
  Vec3 at{0};
};

/// How an action is bent through its targets.
struct Warp {
  /// From clip space to the world.
  WorldPoint origin{0};
  float yaw = 0;
  /// How far the character starts out turned from that.
  float first_turn = 0;
  uint32_t bend_count = 0;
  std::array<Bend, max_warp_targets + 2> bends{};
  std::array<std::optional<HandHold>, 2> hands{};
  std::optional<Obstacle> obstacle;
  /// Whether that is on another body than the ground round it, and how far it has risen from that.
  bool stands_apart = false;
  float risen = 0;
  /// The capsule meets nothing until the first of these. From the second on it is at this height in
  /// clip space, and grounding has the feet again.
  float free_until = 0;
  float grounded_from = 0;
  float free_height = 0;
  /// How high each foot is lifted on its way into the clip's first pose.
  std::array<float, 2> first_steps{};
  /// When it is at its last target, and how far it has been kept from there.
  float until = 0;
  float missed = 0;
  /// It rises to 1 if the clip is cut off on the way.
  float cut_off = 0;
};

/// An action that plays, or that is blending out.
struct Action {
  MoveId move = 0;
  float began = 0;
  float time = 0;
  /// Those of the clips of a blend space.
  std::array<float, max_blend_points> weights{};
  /// Whether the animator has it as the move that plays.
  bool is_playing = true;
  /// Whether its root motion is all of the character's motion. If not, it is added to the steering.
  bool drives = false;
  /// The velocity in body space that the steering keeps.
  Vec3 kept{0};
  /// How much faster than its clip the character came in, which dies away over so many seconds,
  /// and what was left of the travel of the action before. They are in ground space, or with a warp
  /// in clip space.
  Vec3 surplus{0};
  float surplus_seconds = 1;
  Vec3 owed{0};
  std::optional<Warp> warp;
};

/// What is to be made of an action when it begins.
struct WarpRequest {
  MoveId move = 0;
  uint32_t target_count = 0;
  std::array<WarpTarget, max_warp_targets> targets{};
  /// With no targets, it crosses the ledge in this direction.
  Vec3 toward{0};
  /// For a remote copy: where its original began the action, and at which second.
  std::optional<WorldPoint> began_at;
  float began = 0;
};

struct ActionState {
  std::optional<WarpRequest> request;
  std::optional<Action> present;
  /// How far it took the character in the last step, in the world.
  Vec3 motion{0};
};

/// What each step needs to know of the action. It is kept apart, since there mostly is none.
struct ActionShare {
  /// Whether `ActionState` holds anything.
  bool any = false;
  /// Whether an action keeps the input from the character.
  bool busy = false;
  /// Whether a warp moved the capsule in the last step.
  bool leads = false;
  /// Whether its ragdoll was down as the last step began.
  bool is_down = false;
  /// Its weight in the pose, and how far a warp has taken the feet over from grounding.
  float weight = 0;
  float ungrounded = 0;
  /// The height of its root over the capsule, as it ends on top of a ledge.
  float lift = 0;
};

}  // namespace sinew::detail
