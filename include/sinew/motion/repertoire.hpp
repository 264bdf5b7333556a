#pragma once

#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sinew/motion/contacts.hpp"
#include "sinew/runtime/character.hpp"

/// All that an `Animator` can do, described by names and then made ready once for any number of
/// them.
namespace sinew {
namespace detail {
struct RepertoireData;
}

enum class Transition {
  /// Plays both, with the weight running from one to the other. One that is shorter than the
  /// settling time, or that interrupts another, becomes inertial.
  cross_fade,
  /// Plays only the new one, plus a difference in pose and velocity that dies away.
  inertial,
  /// Jumps, as for a new shot of a film.
  cut,
};

inline constexpr size_t most_blend_points = 12;
inline constexpr size_t longest_queue = 16;
inline constexpr float forever = std::numeric_limits<float>::infinity();

/// A clip, and where it stands in a blend space.
struct BlendPoint {
  std::string clip;
  Vec2 at{0};
  bool mirror = false;
};

struct ClipEvent {
  std::string name;
  /// Seconds of the clip. In a blend space, of its first clip that has footfalls, or else its
  /// first.
  float time = 0;
};

/// Something to play, as a base or as an action: a clip, or a blend space of several.
struct Move {
  /// With a clip's name, it replaces the plain move of that clip.
  std::string name;
  /// With none, the clip of that name.
  std::vector<BlendPoint> clips;
  /// The values that give a blend space's X and Y. An empty name counts as 0.
  std::array<std::string, 2> by;
  /// How soon the weights of a blend space follow its values, in seconds.
  float half_life = 0.1F;
  /// Empty for the whole body.
  std::string layer;
  float speed = 1;
  std::vector<ClipEvent> events;
  /// As a base: false stops on the last pose. Ends that do not meet are made to.
  bool loop = true;

  /// As an action, from here on. Frames of its clip, in place of the usual `blend_frames`.
  std::optional<float> blend_in;
  std::optional<float> blend_out;
  Transition transition = Transition::cross_fade;
  /// It waits ahead of lower ones, and cuts into one that is playing.
  int priority = 0;
  /// In these seconds of its clip, whatever is waiting cuts in.
  std::optional<Window> cancel;
  /// A request that has waited for this many seconds is dropped.
  float expires = forever;
  /// It stays on its last pose until it is cancelled or a higher priority cuts in.
  bool hold = false;
};

/// Plays moves of its own over what the layers before it made.
struct AnimatorLayer {
  std::string name;
  struct Branch {
    std::string joint;
    float share = 1;
  };
  /// Each sets a joint and all under it, in this order. With none, it covers all joints and morphs.
  std::vector<Branch> mask;
  /// Whether a layer with a mask covers the morphs too.
  bool morphs = false;
  /// Adds how its clips differ from the first pose of the clip `reference`, or from their own.
  bool additive = false;
  std::string reference;
  /// A move that loops while it has no action. With none, what is under it shows.
  std::string base;
  /// The value that fades it, from 0 to 1. With none, it is all there.
  std::string weight;
  float half_life = 0.1F;
};

struct Condition {
  enum class Test { above, below, equal, unequal };
  std::string value;
  Test test = Test::above;
  float threshold = 0;
};

/// An arrow of the state machine, whose states are the bases of a layer.
struct StateChange {
  /// Empty for any other.
  std::string from;
  std::string to;
  /// All must hold.
  std::vector<Condition> when;
  /// Waits until `from` has played through once, all but the blend.
  bool at_end = false;
  float seconds = 0.25F;
  Transition transition = Transition::cross_fade;
};

struct NamedValue {
  std::string name;
  float start = 0;
};

struct AnimatorOptions {
  /// The move that loops while there is no action. With none, the rest pose.
  std::string base;
  /// The longest blend into and out of an action, in frames of its clip.
  float blend_frames = 15;
  /// How long inertialization takes to cover a cross-fade that is too short, or interrupted.
  float settle_seconds = 0.2F;
  /// How many actions may wait on each layer, up to `longest_queue`.
  size_t queue_length = 4;
  std::vector<NamedValue> values;
  std::vector<Move> moves;
  std::vector<AnimatorLayer> layers;
  /// The first that applies on each layer is taken, at the start of each step.
  std::vector<StateChange> changes;
};

/// Each clip of the character is a move, with its `ClipId`. Those with other names follow.
using MoveId = uint32_t;

/// Immutable; copies share their data. It does not need the character afterwards.
class Repertoire {
 public:
  /// Takes the root motion out of every clip, closes its loop and finds its footfalls. The error
  /// names what is unknown or out of range.
  static Result<Repertoire> make(const Character& character, const AnimatorOptions& options = {});

  /// These search: call them once, not every frame.
  Result<MoveId> move_id(std::string_view name) const;
  Result<size_t> value_id(std::string_view name) const;

  size_t move_count() const;
  size_t queue_length() const;
  const std::string& move_name(MoveId move) const;
  /// 0 is the whole body; those of the options follow.
  size_t layer_of(MoveId move) const;
  /// Of all its moves, in the order of `FiredEvent::index`.
  std::span<const std::string> event_names() const;

  const detail::RepertoireData& data() const { return *data_; }

 private:
  explicit Repertoire(std::shared_ptr<const detail::RepertoireData> data)
      : data_(std::move(data)) {}

  std::shared_ptr<const detail::RepertoireData> data_;
};

}  // namespace sinew
