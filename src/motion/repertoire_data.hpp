#pragma once

#include "motion/guides.hpp"
#include "motion/model_space.hpp"
#include "sinew/motion/repertoire.hpp"
#include "sinew/runtime/mix.hpp"

/// A repertoire as it is played: every name is an index, and every blend is in seconds.
namespace sinew::detail {

/// A clip of a move, and where it stands in the move's blend space.
struct BlendSample {
  std::string name;
  /// The character's clip that it was made from.
  ClipId source = 0;
  Vec2 at{0};
  /// Indices into the repertoire's clips: in place, and with its ends closed too.
  ClipId once = 0;
  ClipId looped = 0;
  float duration = 0;
  std::shared_ptr<const PreparedClip> prepared;

  const RootPath& path() const { return prepared->analysis.root.path; }
  const Footfalls& footfalls() const { return prepared->footfalls; }

  /// A time that counts on over loops, within one.
  double wrap(double time) const {
    const double laps = time / duration;
    // A clip of no length, or next to none, has no moments to tell apart.
    if (!(std::abs(laps) < 1e15)) return 0;
    const double rest = time - duration * static_cast<double>(static_cast<int64_t>(laps));
    return rest < 0 ? rest + duration : rest;
  }
  bool walks() const { return !footfalls().times.empty(); }
};

struct MoveData {
  std::string name;
  std::vector<BlendSample> samples;
  /// The one whose time is the move's.
  size_t leader = 0;
  uint32_t guide = Guides::none;
  std::array<std::optional<size_t>, 2> by;
  float half_life = 0;
  size_t layer = 0;
  float speed = 1;
  struct Mark {
    float time;
    uint32_t event;
  };
  /// In order of time.
  std::vector<Mark> marks;
  bool loop = true;
  float blend_in = 0;
  float blend_out = 0;
  Transition transition = Transition::cross_fade;
  int priority = 0;
  std::optional<Window> cancel;
  float expires = forever;
  bool hold = false;
  bool cancels_layers = false;
  bool keep_velocity = false;
  float steer = 0;
  /// A window has one key, which is its start and its end.
  struct Curve {
    size_t id;
    bool is_window;
    std::vector<Vec2> keys;
  };
  std::vector<Curve> curves;

  const BlendSample& lead() const { return samples[leader]; }
};

struct ChangeData {
  std::optional<MoveId> from;
  MoveId to = 0;
  struct Test {
    size_t value;
    Condition::Test test;
    float threshold;
  };
  std::vector<Test> tests;
  bool at_end = false;
  float seconds = 0;
  Transition transition = Transition::cross_fade;
};

struct LayerData {
  std::string name;
  JointMask mask;
  bool additive = false;
  std::optional<MoveId> base;
  std::optional<size_t> weight;
  float half_life = 0;
  std::vector<ChangeData> changes;
  /// Whether it changes only rotations, since no clip moves anything else that it covers.
  bool turns_only = false;
  /// The guide for laying it over the layers before it.
  uint32_t guide = Guides::none;
  /// If it blends in model space: the joints at which its share rises, and all above them.
  ModelSpaceJoints model_space;
};

struct RepertoireData {
  std::string name;
  Skeleton skeleton;
  std::vector<Clip> clips;
  std::vector<MoveData> moves;
  /// The first is the whole body.
  std::vector<LayerData> layers;
  std::vector<NamedValue> values;
  std::vector<std::string> event_names;
  struct NamedCurve {
    std::string name;
  };
  std::vector<NamedCurve> curves;
  /// Whether any move cancels the layers, and whether any direct clip has events.
  bool cancels_layers = false;
  bool direct_events = false;
  float settle_seconds = 0;
  size_t queue_length = 0;
  /// Tells its snapshots from those of another.
  uint64_t identity = 0;
  /// The clips of the direct blend. For one that does not loop, `looped` is `once`.
  struct Direct {
    BlendSample sample;
    bool loops;
    bool cross_fades;
    /// For each `DirectPlay::alternative`: the one that plays, and the move that it stands for.
    std::vector<ClipId> clips;
    std::vector<MoveId> moves;

    float within(float time) const { return loops ? static_cast<float>(sample.wrap(time)) : time; }
  };
  std::vector<Direct> direct;
  /// The guides for the direct clips that do not cross-fade, for those that do, and for all.
  std::array<uint32_t, 3> direct_guides{};
  Guides guides;
};

}  // namespace sinew::detail
