#pragma once

#include <array>
#include <optional>

#include "sinew/math/curve.hpp"
#include "sinew/motion/repertoire.hpp"
#include "sinew/runtime/mix.hpp"

/// What animators and crowds report, and the state that they keep.
namespace SINEW_EXPORT sinew {

/// A `ClipEvent` that playback has passed.
struct FiredEvent {
  /// The text lives as long as the repertoire.
  std::string_view name;
  /// Its index in the repertoire's `event_names()`.
  uint32_t index = 0;
  /// How many times the step passed it. It is more than 1 only for a step longer than a loop.
  uint32_t count = 1;
};

/// An action that is waiting in a layer's queue.
struct Request {
  MoveId move = 0;
  /// Seconds since it was queued.
  float waited = 0;
  /// Seconds into its clip at which it will start.
  float start = 0;
};

/// How one clip of a direct blend plays.
struct DirectPlay {
  /// Seconds into the clip. Each step adds its own length times `rate`.
  float time = 0;
  float rate = 1;
  /// Its weight, relative to those of the other clips.
  float weight = 0;
  /// 0 plays the clip itself, and a higher number that one of `DirectClip::alternatives`.
  uint32_t alternative = 0;
};

namespace detail {

/// A move that is playing.
struct Voice {
  /// With none it is silent: the rest pose, or what is under its layer.
  std::optional<MoveId> move;
  bool action = false;
  bool loops = false;
  /// Whether its events and windows count.
  bool heard = false;
  /// Its time at the start of the animator's step.
  double began = 0;
  /// It has no event before this time.
  double quiet_until = 0;
  /// For each of its clips. Times count on over loops, and past the end.
  std::array<double, max_blend_points> times{};
  std::array<Damped, max_blend_points> weights{};
};

/// A switch of motion that no cross-fade covers, and that the animator has yet to deal with.
struct Discontinuity {
  /// How long inertialization should take to cover it.
  float seconds = 0;
  bool cut = false;
  /// Inertialization is still covering an earlier one.
  bool settling = false;
};

/// What one layer is playing, and what waits. What each step reads comes first.
struct ChannelState {
  /// The blend is over when these are equal.
  double blend_seconds = 0;
  double blend_elapsed = 0;
  /// Whether `out` is in the pose until then.
  bool mixes = false;
  /// Whether a joint of `in` may get half a turn from that of `out`.
  bool may_flip = false;
  bool base_time_stated = false;
  /// How much of the layer an actor's level of detail shows.
  float share = 1;
  std::optional<MoveId> base;
  /// Where the base was when an action took over, or where the host has said to resume it.
  double base_time = 0;
  size_t waiting = 0;
  Damped weight{1};
  /// Nothing starts, ends or expires within so many seconds.
  double until_change = 0;
  Discontinuity discontinuity;
  Voice in;
  Voice out;
  std::array<Request, max_queue_length + 1> queue{};
};

/// Of a list of events, the first `reported` are the last step's, and the rest up to `fired` are
/// the next step's.
struct EventCounts {
  uint32_t reported = 0;
  uint32_t fired = 0;
};

/// One blend of clips in a `PoseRecipe`.
struct BlendRecipe {
  uint16_t layer = 0;
  /// How many of the recipe's samples are its own.
  uint16_t count = 0;
  /// Which of the repertoire's guides keeps its joints from flipping.
  uint32_t guide = 0;
  /// How much of the pose under it the layer covers. A second blend of one layer is joined to the
  /// first by a `CrossFade` of this weight.
  float weight = 1;
};

/// Says how to make an animator's pose of one moment. It is far smaller than the pose.
struct PoseRecipe {
  /// The first so many of each list are in use. A layer that does not show has no blend.
  uint32_t blend_count = 0;
  uint32_t sample_count = 0;
  Vector<BlendRecipe> blends;
  Vector<ClipSample> samples;
  Inertia::Remainder inertia;
};

/// All that changes in an animator, but for the list of its events.
struct AnimatorState {
  Vector<ChannelState> channels;
  Vector<CrossFade> fades;
  Vector<float> values;
  Vector<DirectPlay> direct;
  EventCounts events;
  bool started = false;

  PoseRecipe shown;
  /// The pose `pose_age` seconds earlier, for its velocity. Just after a switch it is one that lies
  /// ahead, and the age is negative.
  PoseRecipe earlier;
  float pose_age = 1;
  Inertia inertia;

  RootMotion root_motion;
  /// Metres a second, and in w radians a second about Y.
  Vec4 root_velocity{0};
  /// What inertialization adds to that at first, and how far it has died away.
  Vec4 root_surplus{0};
  float root_seconds = 0;
  float root_elapsed = 0;
};

}  // namespace detail
}  // namespace sinew
