#pragma once

#include "locomotion/walker.hpp"
#include "motion/repertoire_data.hpp"

/// The root motion of an action on the whole body. Locomotion takes it from the clip and not from
/// the animator's blend, so that none of its distance is lost.
namespace sinew::detail {

/// An action that goes further than this many legs drives the character.
inline constexpr float min_action_travel = 0.3F;

/// Where an action takes its root, in clip space.
class ActionPath {
 public:
  ActionPath(const Walker& walker, const Action& action);

  /// Returns the clip's own step, in the body space of its start.
  RootMotion between(float from, float to) const;
  RootMotion at(float time) const { return between(0, time); }
  /// Returns what its entry and its bends have added to that by a time.
  RootMotion offset(float time) const;
  /// Returns the sum of both.
  RootMotion bent(float time) const;

  const MoveData& move;
  float duration;

 private:
  /// Rises from 0 to 1 over a window. It follows the clip's own travel, so that an offset comes in
  /// while the body is moving. Where that stays in place, it follows the time.
  float progress(Window window, float time) const;

  const Body& body_;
  const Action& action_;
};

/// Notes the action that the animator has begun, and plans its warp. Call it before the step.
void begin_action(const Walker& walker, const CollisionWorld& world, float seconds);
/// Returns the input as an action leaves it, and the max rate at which that may turn the character.
std::pair<LocomotionInput, float> input_during_action(const Walker& walker,
                                                      const LocomotionInput& input);

/// What an action does to the capsule in one step, in the world.
struct ActionStep {
  Vec3 travel{0};
  /// Whether that is all of its motion, and whether it goes whatever is in the way.
  bool drives = false;
  bool is_free = false;
  /// If so, the height above which things are in the way all the same.
  double over = 0;
};
/// Follows the animator's last step, and turns the character.
ActionStep advance_action(const Walker& walker, float seconds);
/// Notes how far short of that step the capsule was stopped, and drops an action that has ended.
void end_action_step(const Walker& walker, Vec3 shortfall);

}  // namespace sinew::detail
