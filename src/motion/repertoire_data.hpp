#pragma once

#include "sinew/motion/repertoire.hpp"
#include "sinew/motion/root_motion.hpp"
#include "sinew/runtime/mix.hpp"

/// A repertoire as it is played: every name is an index, and every blend is in seconds.
namespace sinew::detail {

/// When the feet land in one time through a clip.
struct Footfalls {
  /// Rising, from a landing of the left foot, with the feet in turn; the last is the first again, a
  /// loop later. Empty unless the clip walks.
  std::vector<double> times;
  /// From the right foot to the left, at each.
  std::vector<Vec3> stances;

  /// A *phase* counts footfalls, and is even when the left foot lands. Times count on over loops.
  double phase_at(double time) const;
  double time_at(double phase) const;
  /// The seconds from the footfall before that phase to the next.
  double step_at(double phase) const;
};

/// A clip of a move.
struct Strand {
  std::string name;
  Vec2 at{0};
  /// Indices into the repertoire's clips: in place, and with its ends closed too.
  ClipId once = 0;
  ClipId looped = 0;
  float duration = 0;
  RootPath path;
  std::array<FootContacts, 2> contacts;
  Footfalls footfalls;
  Vec3 last_stance{0};

  /// A time that counts on over loops, within one.
  double wrap(double time) const {
    const double laps = time / duration;
    // A clip of no length, or next to none, has no moments to tell apart.
    if (!(std::abs(laps) < 1e15)) return 0;
    const double rest = time - duration * static_cast<double>(static_cast<int64_t>(laps));
    return rest < 0 ? rest + duration : rest;
  }
  bool walks() const { return !footfalls.times.empty(); }
};

struct MoveData {
  std::string name;
  std::vector<Strand> strands;
  /// The one whose time is the move's.
  size_t leader = 0;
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
  /// No joint of it gets half a turn from that joint in any other such move, so that a cross-fade
  /// of two of them can take the short way at every step.
  bool tame = false;

  const Strand& lead() const { return strands[leader]; }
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
  JointMask mask;
  bool additive = false;
  std::optional<MoveId> base;
  std::optional<size_t> weight;
  float half_life = 0;
  std::vector<ChangeData> changes;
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
  float settle_seconds = 0;
  size_t queue_length = 0;
  /// Tells its snapshots from those of another.
  uint64_t identity = 0;
};

}  // namespace sinew::detail
