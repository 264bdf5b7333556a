#pragma once

#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sinew/motion/contacts.hpp"
#include "sinew/motion/root_motion.hpp"
#include "sinew/runtime/character.hpp"

namespace sinew::detail {
struct RepertoireData;
}

/// All that an `Animator` can do. It is described by names in `AnimatorOptions`, and then made into
/// a `Repertoire`, which any number of animators share.
namespace SINEW_EXPORT sinew {

/// How one move takes over from another.
enum class Transition {
  /// Plays both, with the weight running from one to the other. A cross-fade that is shorter than
  /// the settling time, or that interrupts another, becomes inertial.
  cross_fade,
  /// Plays only the new move, plus a difference in pose and velocity that dies away.
  inertial,
  /// Jumps, as for a new shot of a film.
  cut,
};

/// The largest number of clips in one blend space.
inline constexpr size_t max_blend_points = 12;
/// The largest number of actions that can wait on one layer.
inline constexpr size_t max_queue_length = 16;
/// A number of seconds that never runs out.
inline constexpr float forever = std::numeric_limits<float>::infinity();

/// A clip of a move, and where it stands in the move's blend space.
struct BlendPoint {
  /// The clip, as `Character::clip_id` takes it.
  std::string clip;
  /// The values of `Move::by` at which this clip plays alone.
  Vec2 at{0};
  /// Plays the clip with left and right swapped.
  bool mirror = false;
};

/// A named moment of a move, which the animator reports as playback passes it.
struct ClipEvent {
  std::string name;
  /// Seconds into the clip. In a blend space they are of its first clip that has footfalls, or else
  /// of its first.
  float time = 0;
  /// With a length in seconds it is also a window, such as that of a combo: a curve of its name is
  /// 1 for that long, and 0 otherwise.
  float length = 0;
};

/// A named number that follows a clip, such as the weight of an IK. `Animator::curve` reads it.
struct ClipCurve {
  std::string name;
  /// Seconds into the clip and the values there, in order. It is straight between them, and
  /// constant beyond.
  std::vector<Vec2> keys;
};

/// Something to play, as a base or as an action: a clip, or a blend space of several.
struct Move {
  /// A move with a clip's name replaces the plain move of that clip.
  std::string name;
  /// The clips to blend. Defaults to the one clip that has the move's name.
  std::vector<BlendPoint> clips;
  /// The names of the values that give a blend space's X and Y. An empty name counts as 0.
  std::array<std::string, 2> by;
  /// The seconds in which a blend space's weights go half of the way to where its values put them.
  float half_life = 0.1F;
  /// The name of the layer that it plays on. Defaults to the whole body.
  std::string layer;
  /// Multiplies the clips' pace.
  float speed = 1;
  std::vector<ClipEvent> events;
  /// Whether it repeats when it is a base. If not, it stops on its last pose.
  bool loop = true;

  /// Blend-in length in clip frames, when this move is queued as an action. Defaults to
  /// `AnimatorOptions::blend_frames`.
  std::optional<float> blend_in;
  /// Blend-out length in clip frames, when this action gives way to the base. It has that default
  /// too.
  std::optional<float> blend_out;
  /// How this action blends in and out.
  Transition transition = Transition::cross_fade;
  /// An action waits ahead of those with a lower priority, and cuts into one that is playing.
  int priority = 0;
  /// The seconds of this action's clip during which any waiting action cuts in.
  std::optional<Window> cancel;
  /// A request for this action is dropped once it has waited for this many seconds.
  float expires = forever;
  /// Keeps this action on its last pose until it is cancelled or a higher priority cuts in.
  bool hold = false;

  /// Which parts of its clips become root motion. Defaults to `AnimatorOptions::root_motion`.
  std::optional<RootMotionOptions> root_motion;
  /// Whether a looping base is bent so that its ends meet. Defaults to
  /// `AnimatorOptions::close_loops`.
  std::optional<bool> close_loop;

  std::vector<ClipCurve> curves;
  /// Whether this action on the whole body hides the layers while it plays, and cancels their
  /// actions.
  bool cancels_layers = false;
  /// Whether a walking character keeps the velocity that it had when this action began. If not, it
  /// brakes. The action's root motion is added either way.
  bool keep_velocity = false;
  /// The radians a second at which a walking character's input may turn it during this action.
  float steer = 0;

  /// Returns the move that plays a clip once, exactly as it was authored, with its root motion left
  /// in the pose. Set `loop` on it to repeat it.
  static Move as_authored(std::string clip) {
    return {.name = std::move(clip),
            .loop = false,
            .root_motion = RootMotionOptions::none(),
            .close_loop = false};
  }
};

/// Plays moves of its own over the pose that the layers before it made.
struct AnimatorLayer {
  std::string name;
  /// A joint with all that is under it, and how much of the layer those joints take, from 0 to 1.
  struct Branch {
    std::string joint;
    float share = 1;
  };
  /// The joints that the layer covers. A later branch overrides an earlier one. With none, it
  /// covers all joints and morphs.
  std::vector<Branch> mask;
  /// Whether a layer with a mask covers the morphs too.
  bool morphs = false;
  /// An additive layer adds how its clips differ from a reference pose, and replaces nothing.
  bool additive = false;
  /// The clip whose first pose is that reference. Defaults to each clip's own first pose.
  std::string reference;
  /// The move that loops while the layer has no action. With none, what is under it shows.
  std::string base;
  /// The name of the value that fades the layer, from 0 to 1. With none, it has its full weight.
  std::string weight;
  /// The seconds in which the layer's weight goes half of the way to that value.
  float half_life = 0.1F;
  /// Whether its branches take the rotations that its clips have in model space, however the joints
  /// above them are turned. A torso that holds a weapon then stays steady over swaying hips.
  bool model_space = false;
};

/// Compares one of the animator's values with a threshold, for a `StateChange`.
struct Condition {
  enum class Test { above, below, equal, unequal };
  /// The name of the value.
  std::string value;
  Test test = Test::above;
  float threshold = 0;
};

/// A transition of the state machine, whose states are the bases of a layer.
struct StateChange {
  /// The base that it leaves. If it is empty, any base other than `to` will do.
  std::string from;
  std::string to;
  /// The change is taken only while all of these hold.
  std::vector<Condition> when;
  /// Waits until `from` has played through once, less the length of the blend.
  bool at_end = false;
  /// The length of the blend.
  float seconds = 0.25F;
  Transition transition = Transition::cross_fade;
};

/// A number that the host sets, and that blend spaces, layers and state changes read.
struct NamedValue {
  std::string name;
  float start = 0;
};

/// A clip whose time and weight the host sets at each step, with `Animator::set_direct`.
struct DirectClip {
  /// The clip, as `Character::clip_id` takes it. It plays in place. It has the curves of the move
  /// of its name and, while no other direct clip has more weight, the events.
  std::string clip;
  /// Whether its times count on over loops. If not, they are clamped to the clip.
  bool loop = true;
  /// The clips that set this are blended with one another, and then cross-faded with the blend of
  /// the others by a `CrossFade`. Set it for poses that may be half a turn from the others, such as
  /// a jump with raised arms beside a run. In a plain blend such a joint would flip.
  bool cross_fade = false;
  /// What is taken out of it, so that it plays in place.
  RootMotionOptions root_motion;
  /// A clip that was made from one of the character's, whose events and curves it has.
  struct Alternative {
    Clip clip;
    ClipId source = 0;
  };
  /// Clips that can play in its place, as they are and with no looping. However many there are, a
  /// step costs the same, so they suit the takes of motion matching.
  std::vector<Alternative> alternatives;
};

/// Describes an animator. Every clip of the character is a move already, without being listed.
struct AnimatorOptions {
  /// The move that loops while there is no action. With none, the character is in its rest pose.
  std::string base;
  /// The maximum length of a blend into or out of an action, in frames of its clip.
  float blend_frames = 15;
  /// How long inertialization takes to cover a cross-fade that is too short, or is interrupted.
  float settle_seconds = 0.2F;
  /// How many actions may wait on each layer, up to `max_queue_length`.
  size_t queue_length = 4;
  std::vector<NamedValue> values;
  std::vector<Move> moves;
  std::vector<AnimatorLayer> layers;
  /// At the start of each step, each layer takes the first of these that applies to it.
  std::vector<StateChange> changes;
  /// Which parts of a clip become root motion, unless its move says otherwise.
  RootMotionOptions root_motion;
  /// Bends the end of each looping base so that it meets its start, unless its move says otherwise.
  bool close_loops = true;
  /// A direct blend, which shows in place of the rest pose while the whole body has no base.
  /// Actions and layers play over it. A crowd has none.
  std::vector<DirectClip> direct;
};

/// Identifies a move of a repertoire. Each clip's move has the clip's `ClipId`, and the moves with
/// other names follow.
using MoveId = uint32_t;

/// A character's moves, layers and state machine, ready to play. It is immutable, copies share
/// their data, and it does not need the character afterwards.
class Repertoire {
 public:
  /// Takes the root motion out of every clip, closes its loop and finds its footfalls. That work is
  /// kept with the clip, so further repertoires of a character are cheap. The error names what is
  /// unknown, missing or out of range.
  static Result<Repertoire> make(const Character& character, const AnimatorOptions& options = {});

  /// Find a move, a value or a curve by its name. They search, so call them once and not every
  /// frame.
  Result<MoveId> move_id(std::string_view name) const;
  Result<size_t> value_id(std::string_view name) const;
  Result<size_t> curve_id(std::string_view name) const;

  size_t move_count() const;
  size_t queue_length() const;
  const std::string& move_name(MoveId move) const;
  /// Returns the layer that a move plays on. Layer 0 is the whole body, and those of the options
  /// follow.
  size_t layer_of(MoveId move) const;
  size_t layer_count() const;
  /// The name of layer 0 is empty.
  const std::string& layer_name(size_t layer) const;
  /// List the clips that a move blends, in the order of `Animator::Status::clip_weights`.
  size_t clip_count(MoveId move) const;
  const std::string& clip_name(MoveId move, size_t clip) const;
  /// Returns the name of a clip of the direct blend.
  const std::string& direct_clip_name(size_t clip) const;
  /// Returns the names of the events of all moves, in the order of `FiredEvent::index`.
  std::span<const std::string> event_names() const;

 private:
  friend struct detail::Inside;
  explicit Repertoire(std::shared_ptr<const detail::RepertoireData> data)
      : data_(std::move(data)) {}

  std::shared_ptr<const detail::RepertoireData> data_;
};

}  // namespace sinew
