#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "sinew/math/curve.hpp"
#include "sinew/motion/repertoire.hpp"
#include "sinew/motion/root_motion.hpp"
#include "sinew/runtime/mix.hpp"

namespace sinew {

struct FiredEvent {
  /// It lives as long as the repertoire.
  std::string_view name;
  /// Into the repertoire's `event_names()`.
  uint32_t index = 0;
  /// More than 1 only if the step passed it more than once.
  uint32_t count = 1;
};

struct Request {
  MoveId move = 0;
  float waited = 0;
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
  std::array<double, most_blend_points> times{};
  std::array<Damped, most_blend_points> weights{};
};

/// What one layer is playing, and what waits. Plain data.
struct ChannelState {
  Voice in;
  Voice out;
  /// The blend is over when these are equal.
  double blend_seconds = 0;
  double blend_elapsed = 0;
  /// Whether `out` is in the pose until then.
  bool mixes = false;
  std::optional<MoveId> base;
  /// Where the base was when an action took over.
  double base_time = 0;
  std::array<Request, longest_queue + 1> queue{};
  size_t waiting = 0;
  Damped weight{1};
  /// Nothing starts, ends or expires within so many seconds.
  double calm = 0;
  /// It has no pose to inertialize, so it lets each cross-fade end before it starts another.
  bool patient = false;
};

/// What the layers tell the animator.
struct Signals {
  /// Room for each event twice. The first `reported` are the last step's, and the rest up to
  /// `fired` the next one's.
  std::vector<FiredEvent> events;
  size_t reported = 0;
  size_t fired = 0;
  /// The motion has switched, and inertialization should cover it in so many seconds.
  float jolt = 0;
  bool cut = false;
  /// Inertialization is still covering an earlier one.
  bool settling = false;
};

}  // namespace detail

/// Plays a base, and queued actions over it, on each layer of a repertoire. Pose, velocity and root
/// motion carry across every switch, however fast they come.
///
/// Only making or copying one allocates. A copy is a snapshot, and the same calls give the same
/// bits on every platform. A `MoveId` or a value that the repertoire lacks throws
/// `std::invalid_argument`.
class Animator {
 public:
  explicit Animator(Repertoire repertoire);
  /// With a repertoire of its own. Throws `Error` for options that make none.
  explicit Animator(const Character& character, const AnimatorOptions& options = {});

  enum class Queued { started, waiting, refused };
  /// Asks for an action. During the base it starts now; during another action it waits. A full
  /// queue refuses it, unless it can take the place of a request of lower priority.
  Queued queue(MoveId action);

  /// Changes the base of the move's layer, with the feet in step if both walk. During an action,
  /// that is what comes after. Asking for the present base changes nothing, unless it is a cut.
  void play(MoveId base, float seconds = 0.25F, Transition transition = Transition::cross_fade);

  /// Empties a layer's queue, and goes from any action back to the base.
  void cancel(size_t layer = 0, float seconds = 0.25F,
              Transition transition = Transition::cross_fade);

  /// What is not finite counts as 0. Before the first step, weights jump to where it puts them.
  void set_value(size_t value, float number);

  /// Blends start and end at their exact moments within the step. One that is negative or NaN
  /// counts as none, and one of over an hour as an hour.
  void advance(float seconds);

  /// In place, after the last step.
  const LocalPose& pose() const { return pose_; }
  /// Of the last step. Move the character by it, or ignore it to play in place.
  RootMotion root_motion() const { return root_motion_; }
  /// Those that the last step passed. A base that is fading out and a cancelled action fire none.
  std::span<const FiredEvent> events() const { return {signals_.events.data(), signals_.reported}; }
  /// Whether that action played any of those seconds of its clip in the last step.
  bool within(MoveId action, Window window) const;

  struct Status {
    std::optional<MoveId> playing;
    bool action = false;
    /// Seconds into its clip, and of all of it.
    float time = 0;
    float duration = 0;
    /// What it took over from, until `weight` has reached 1.
    std::optional<MoveId> outgoing;
    float weight = 1;
    /// Whether inertialization makes that change, so that `outgoing` is not played.
    bool inertial = false;
    /// The next comes first.
    std::span<const Request> waiting;
    /// Whether its clip has the left foot planted, and the right.
    std::array<bool, 2> planted{};
    /// For each of its clips.
    std::array<float, most_blend_points> clip_weights{};
  };
  Status status(size_t layer = 0) const;

  const Repertoire& repertoire() const { return repertoire_; }

  void save(Snapshot& snapshot) const;
  /// From then on it does, bit for bit, what the saved one did. A snapshot that is damaged, or of
  /// another repertoire or version, is refused.
  Result<void> restore(std::span<const std::byte> snapshot);

 private:
  friend class detail::Archive;
  void transfer(detail::Archive& archive);

  class Step;

  Repertoire repertoire_;
  std::vector<detail::ChannelState> channels_;
  std::vector<CrossFade> fades_;
  std::vector<float> values_;
  detail::Signals signals_;
  bool started_ = false;

  LocalPose pose_;
  /// The pose `pose_age_` seconds earlier, for its velocity.
  LocalPose earlier_;
  float pose_age_ = 1;
  Inertia inertia_;

  RootMotion root_motion_;
  /// Metres and radians a second: x, turn and z.
  Vec3 root_velocity_{0};
  /// What inertialization adds to that at first, and how far it has died away.
  Vec3 root_surplus_{0};
  float root_seconds_ = 0;
  float root_elapsed_ = 0;

  /// Scratch.
  std::vector<detail::ChannelState> ahead_;
  std::array<LocalPose, 4> poses_;
  std::array<Layer, 2 * most_blend_points> layers_{};
};

}  // namespace sinew
