#pragma once

#include "locomotion/grounding/grounding.hpp"
#include "locomotion/roles/clip_study.hpp"
#include "locomotion/warping/action_state.hpp"
#include "sinew/locomotion/locomotion.hpp"

/// The state that a `Locomotion` keeps. Unless they say otherwise, places are in ground space.
namespace sinew::detail {

/// Where a character wants to go, and how it gets there.
struct Steering {
  /// Those of its stance, from `LocomotionData::in_play`.
  LocomotionSettings settings;
  Vec3 velocity{0};
  /// The velocity that the input asks for, and that which it is now making for.
  Vec3 asked{0};
  Vec3 wanted{0};
  /// The seconds for which it goes where it was pushed, and not where it faces.
  float stagger = 0;
  /// The yaw of the way that it faces, and how far it has left to turn.
  Damped heading;
  float to_turn = 0;
  /// Whether that is toward the way that it goes.
  bool faces_ahead = true;
  /// The tilt of its body toward X and toward Z.
  std::array<Damped, 2> lean{};
  /// The horizontal normal of what stopped it at the last step, or zero, and whether that left it
  /// no way to slide.
  Vec3 blocked{0};
  bool cornered = false;
  /// The rise of the ground over each metre of its way.
  Damped grade;
  /// What it last saw of that, and the seconds until it looks ahead again.
  float grade_seen = 0;
  float until_look = 0;
  /// The top speed that it has lately had or wanted, and the max acceleration that it now has.
  float pace = 0;
  float max_acceleration = 1;
};

/// Which clips play.
struct Playback {
  enum class Mode : uint8_t { gaits, matching, transition, take_off, fall, land };
  Mode mode = Mode::gaits;
  /// Of the gaits: their family and phase, the speed that picks among them, and their weight
  /// against the idle.
  uint32_t family = 0;
  double phase = 0;
  Damped pace;
  Damped moving;
  /// Of a transition: its index, and how far the character is past its mark.
  uint32_t transition = 0;
  float distance = 0;
  /// The seconds into a transition's clip, or since a part of a jump began.
  float time = 0;
  /// As in `Carriage`.
  Damped warp, twist, floor, calm;
  /// Whether no step is in sight.
  bool standing = true;
  /// Whether the gaits are to take over from other clips.
  bool resumes = false;
  /// Each foot's present or next contact, in seconds from now.
  Vector<Stance> stances;
  /// The X and Z of the body's root, from the capsule. Matching and corrections leave it there.
  std::array<Damped, 2> offset{};
};

inline Vec3 offset_of(const Playback& playback) {
  return {playback.offset[0].value, 0, playback.offset[1].value};
}

/// What motion matching remembers. A vector's Y is a rate of turning.
struct Match {
  /// The passage that plays, or that has the pose of the gaits, and the seconds into its clip.
  uint32_t passage = 0;
  float time = 0;
  float rate = 1;
  /// The present or next contact of each foot in that.
  std::array<uint32_t, 2> contacts{};
  /// The index of the tag that is preferred.
  uint32_t index = 0;
  /// The seconds until the next search, and since the clips last changed.
  float until_search = 0;
  float age = 0;
  /// The seconds since the capsule came to rest, and since the take did too.
  float stopping = 0;
  float stood = 0;
  /// The velocity and the yaw that were wanted at the last search.
  Vec3 wanted{0};
  float facing = 0;
  /// What is to be added to the take's own velocity, and what that came to at the last step.
  Vec3 correction{0};
  Vec3 slip{0};
  struct Transition {
    float seconds = 1;
    /// What the body moves by in it, so as to stay over its planted feet.
    Vec3 owed{0};
    /// The seconds from its start in which each foot can be down, if that was in the air.
    std::array<float, 2> landings{};
  } transition;
};

struct JumpState {
  bool held = false;
  /// The seconds for which a press of the button still counts, and since it left the ground.
  float asked = 0;
  float airborne = 0;
  bool leapt = false;
  /// Whether the last step ended a flight.
  bool landed = false;
};

/// The ground that carries a character. All is in the world.
struct Base {
  /// Whether it stands on any, and whether it is in the air or has only just landed.
  bool bears = false;
  bool is_new = false;
  uint32_t body = 0;
  /// Where that was at the last step. If the world cannot say, a point of its surface may serve.
  std::optional<WorldTransform> placement;
  std::optional<WorldPoint> probe;
  /// That of the point under the character.
  Vec3 velocity{0};
};

/// What the host and other characters do to one. All is in the world.
struct Influence {
  /// A horizontal velocity that its legs have no part in: a push, or that of ground that it left.
  Vec3 drift{0};
  /// How far others push it in the next step.
  Vec3 shove{0};
  /// The seconds for which its time stands still.
  float stopped = 0;
  /// Whether it is on its way to its `goal`, whether it brakes there, and whether it has stood
  /// still since it arrived.
  bool seeks = false;
  bool brakes = false;
  bool stands_at_goal = false;
};

struct StanceState {
  uint32_t present = 0;
  uint32_t wanted = 0;
  /// For each stance, as they were stated.
  Vector<LocomotionSettings> settings;
};

struct EventState {
  /// A bit for each foot that is planted.
  uint32_t planted = 0;
  /// The first `count` are the last step's.
  uint32_t count = 0;
  Vector<LocomotionEvent> list;
};

/// All that changes in locomotion, but for its actor.
struct LocomotionState {
  CapsuleState capsule;
  /// From the lengths of model space to those of the world.
  float scale = 1;
  /// Whether it has found the ground since it was put somewhere.
  bool settled = false;
  ActionShare acting;
  /// The height of its placement over the capsule, which takes each stair at once.
  Damped glide;
  StanceState stance;
  Influence influence;
  Base base;
  Steering steering;
  JumpState jump;
  EventState events;
  Playback playback;
  GroundingState grounding;
  /// From here on is what a walker on gaits does not read in most steps.
  Match match;
  ActionState action;
  StopTarget goal;
};

}  // namespace sinew::detail
