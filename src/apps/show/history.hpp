#pragma once

#include <map>
#include <set>

#include "apps/inputs.hpp"
#include "apps/show/show.hpp"
#include "apps/show/strike_reach.hpp"

namespace sinew::app {

/// A world that can be wound back. It keeps all that a person did to it and a few copies along the
/// way, and gets to any tick by playing on from the copy before it.
class History {
 public:
  /// The copies' snapshots come to no more than this, unless that of the start alone does.
  static constexpr size_t max_bytes = size_t{128} << 20U;

  /// Unless it `rewinds`, it keeps only the start.
  History(Run run, bool rewinds);

  const World& world() const { return world_; }

  /// These act on the next tick, and forget what had come after this one. After a rewind, keys and
  /// axes wait until it goes forward, and a `seek` that does not go forward drops them.
  void press(KeyEvent event);
  void move_axis(AxisEvent event);
  void set_value(size_t index, double number);

  void seek(uint64_t tick);
  /// Forgets what had come after this tick, and goes on to that one.
  void go_on(uint64_t tick);
  uint64_t reached() const { return reached_; }

  /// Moves to another scene with all of its past. That must only look different.
  void restyle(const Scene& scene);
  /// Takes over what a person did in another scene, for the keys, axes and values that both have.
  void follow(const History& other);

  /// The keys, axes and values up to this tick, as an input file.
  std::string recording() const;

  /// The latest events, in order, and how many there have been in all.
  std::span<const Timeline::Mark> marks() const { return marks_; }
  uint64_t mark_count() const { return mark_count_; }
  std::span<const Window> contacts(size_t foot) const { return contacts_[foot]; }
  /// While it has a value, it watches every tick. A rewind starts it over.
  std::optional<StrikeReach>& reach() { return reach_; }

 private:
  struct Input {
    std::vector<KeyEvent> keys;
    std::vector<AxisEvent> axes;
    std::map<size_t, double> values;
  };

  void forget_future();
  /// Returns what the input file and the person did at a tick.
  Input input_at(uint64_t tick) const;
  void step();
  void remember();

  World world_;
  Recording recorded_;
  bool rewinds_;
  /// The node whose footfalls are shown.
  std::optional<Place> first_actor_;
  std::map<uint64_t, Input> inputs_;
  /// One for every `stride_` ticks, from tick 0.
  std::vector<World> copies_;
  uint64_t stride_ = 30;
  size_t max_copies_ = 1;
  Input waiting_;
  uint64_t reached_ = 0;
  std::vector<Timeline::Mark> marks_;
  uint64_t mark_count_ = 0;
  /// The names of the marks that were made before a `restyle`.
  std::set<std::string> names_;
  std::array<std::vector<Window>, 2> contacts_;
  std::optional<StrikeReach> reach_;
};

}  // namespace sinew::app
