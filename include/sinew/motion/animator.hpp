#pragma once

#include <array>
#include <optional>
#include <span>

#include "sinew/motion/animator_state.hpp"
#include "sinew/runtime/cached.hpp"

namespace sinew::detail {
class ActorPose;
}

namespace SINEW_EXPORT sinew {

/// How fast a joint moves. Each function that takes or gives one says in which space.
struct JointVelocity {
  /// Metres a second.
  Vec3 linear{0};
  /// Radians a second, about its own direction.
  Vec3 angular{0};
};

/// Plays a base, and queued actions over it, on each layer of a repertoire. Pose, velocity and root
/// motion carry across every switch, however fast they come. `Actor` adds constraints, attachments
/// and a place in the world to one.
///
/// It allocates only when it is made or copied, or first stepped on another thread. A copy is a
/// snapshot, and the same calls give the same bits on every platform. A `MoveId` or a value that
/// the repertoire lacks throws `std::invalid_argument`.
class Animator {
 public:
  explicit Animator(Repertoire repertoire);
  /// Makes a repertoire of its own, and throws `Error` if the options are faulty.
  explicit Animator(const Character& character, const AnimatorOptions& options = {});

  /// What became of a request for an action.
  enum class Queued { started, waiting, refused };
  /// Asks for an action. During the base it starts now, and during another action it waits. A full
  /// queue refuses it, unless it can take the place of a request of lower priority.
  Queued queue(MoveId action);
  /// Asks for an action that starts `time` seconds into its clip. Earlier events do not fire.
  Queued queue_at(MoveId action, float time);

  /// Changes the base of the move's layer, over `seconds`, with the feet in step if both bases
  /// walk. During an action it changes what comes after. Asking for the present base changes
  /// nothing, unless it is a cut.
  void play(MoveId base, float seconds = 0.25F, Transition transition = Transition::cross_fade);
  /// Starts a base `time` seconds into its clip, even if it is the present one.
  void play_at(MoveId base, float time, float seconds = 0.25F,
               Transition transition = Transition::cross_fade);

  /// Empties a layer's queue, and goes from any action back to the base.
  void cancel(size_t layer = 0, float seconds = 0.25F,
              Transition transition = Transition::cross_fade);

  /// Takes over from a pose that was made elsewhere, such as a ragdoll's. The next steps start from
  /// that pose and its velocity, and reach the animator's own motion after `seconds`. Call it after
  /// any `play` or `queue` that says what to go on with. `velocities` is empty for a pose that is
  /// still, or has one for each joint, in its parent's space.
  void take_over(const LocalPose& pose, std::span<const JointVelocity> velocities, float seconds);
  /// Takes over from a pose whose velocity is given by the pose that it had `age` seconds earlier.
  void take_over(const LocalPose& pose, const LocalPose& earlier, float age, float seconds);

  /// Sets one of the repertoire's values. A number that is not finite counts as 0. Before the first
  /// step, blend weights jump to where the value puts them.
  void set_value(size_t value, float number);

  /// Sets one clip of the direct blend, by its index in `AnimatorOptions::direct`. Nothing smooths
  /// a change, so move times and weights gradually, or call `inertialize`.
  void set_direct(size_t clip, const DirectPlay& play);
  /// Makes the next step cover a jump of the direct blend's times or weights, by inertialization
  /// over so many seconds.
  void inertialize(float seconds);
  std::span<const DirectPlay> direct() const { return state_.direct; }

  /// Plays on. Blends start and end at their exact moments within the step. A step that is negative
  /// or NaN counts as none, and one of over an hour as an hour.
  void advance(float seconds);

  /// Returns the pose after the last step, without its root motion.
  const LocalPose& pose() const;
  /// Returns how fast a joint moved over the last step, in its parent's space. Each call samples a
  /// pose, so ask for many joints with `velocities`.
  JointVelocity velocity(size_t joint) const;
  /// Writes the velocity of every joint.
  void velocities(std::span<JointVelocity> out) const;
  /// Returns the last step's root motion. Move the character by it, or ignore it to play in place.
  RootMotion root_motion() const { return state_.root_motion; }
  /// Returns the events that the last step passed. A base that is fading out and a cancelled action
  /// fire none.
  std::span<const FiredEvent> events() const { return {events_.data(), state_.events.reported}; }
  /// Returns whether the last step played any of those seconds of that action's clip.
  bool within(MoveId action, Window window) const;
  /// Returns one of the repertoire's curves or windows after the last step. A curve is blended as
  /// the poses are, and is 0 in a move that lacks it. A window is 1 or 0.
  float curve(size_t curve) const;

  /// What one layer is doing, for a display or for a game's logic.
  struct Status {
    /// The move that is playing or blending in.
    std::optional<MoveId> playing;
    /// Whether that move was queued as an action.
    bool action = false;
    /// Seconds into its clip, and the length of the clip.
    float time = 0;
    float duration = 0;
    /// The move that it is taking over from, until `weight` has reached 1.
    std::optional<MoveId> outgoing;
    float weight = 1;
    /// Whether inertialization makes that change, so that `outgoing` is not played.
    bool inertial = false;
    /// The queued actions, with the next one first.
    std::span<const Request> waiting;
    /// Whether the clip has the left foot planted, and the right.
    std::array<bool, 2> planted{};
    /// The weight of each clip of the move's blend space.
    std::array<float, max_blend_points> clip_weights{};
  };
  Status status(size_t layer = 0) const;

  const Repertoire& repertoire() const { return repertoire_; }

  /// Replaces the snapshot's bytes with all of the animator's state.
  void save(Snapshot& snapshot) const;
  /// Makes this animator go on, bit for bit, as the saved one did. It refuses a snapshot that is
  /// damaged, or is of another character, repertoire or version.
  Result<void> restore(std::span<const std::byte> snapshot);

 private:
  friend class detail::ActorPose;
  friend class detail::Archive;
  void transfer(detail::Archive& archive);
  /// Advances everything but the pose, which an actor keeps for itself.
  void play_on(float seconds);

  class Step;

  Repertoire repertoire_;
  detail::AnimatorState state_;
  /// Room for each event twice.
  detail::Vector<FiredEvent> events_;
  /// It is that of the state's `shown`. An actor's animator has no memory for it until it is asked.
  detail::Cached<LocalPose> pose_;
};

}  // namespace sinew
