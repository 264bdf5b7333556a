#pragma once

#include "locomotion/steering/steering.hpp"

/// What decides which clips play. Each source of clips sets the animator's direct blend, and says
/// when each foot will next be planted.
namespace sinew::detail {

/// Inertialization covers a change of clips in these seconds.
inline constexpr float change_seconds = 0.22F;

/// One step of one character's playback.
struct Playing {
  const LocomotionData& data;
  const Steering& steering;
  Playback& playback;
  Animator& animator;
  float seconds;
  /// How far the heading has turned in it.
  float turned;
  /// How far the capsule is to go in it.
  Vec3 travel;
  /// Whether an action has the body, whether that hides these clips, and whether the body must
  /// stand exactly where the capsule does.
  bool busy;
  bool hidden;
  bool exact;
  Match& match;

  /// Goes over to other clips, by inertialization.
  void change_to(Playback::Mode mode) const;
  /// Shows a clip that is at `from` before the step and at `to` after it.
  void show(size_t slot, float from, float to, float weight) const {
    animator.set_direct(slot, {from, seconds > 0 ? (to - from) / seconds : 0, weight});
  }
};

/// Blends the idle and the gaits that suit the velocity.
void play_gaits(const Playing& playing);
/// Takes out the offset of the body that matching or a correction has left.
void return_to_capsule(const Playing& playing);

/// Starts a transition if one is called for, and ends one that is no longer. Returns whether it
/// has played one.
bool play_transition(const Playing& playing);

Match first_match(const WorldPoint& position);
/// Returns whether it has played a take. It has not where the takes have nothing for the steering,
/// or the character stands.
bool play_matching(const Playing& playing);
MatchedFrame matched_frame(const LocomotionData& data, const LocomotionState& state);

/// Returns whether the button starts a jump now. A press counts a little before the character
/// lands, and a little after it has run off an edge.
bool takes_jump(JumpState& jump, bool pressed, bool able, float seconds);
/// Follows the capsule into the air and back.
void follow_flight(bool grounded, float seconds, JumpState& jump);
/// Returns whether it is in the air for longer than it takes to come down a stair.
bool is_flying(const JumpState& jump);
/// Returns whether it has played a part of a jump. `rise` is the capsule's upward speed.
bool play_jump(const Playing& playing, const JumpState& jump, float rise);

}  // namespace sinew::detail
