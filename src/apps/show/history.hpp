#pragma once

#include <map>

#include "apps/inputs.hpp"
#include "apps/show/show.hpp"

namespace sinew::app {

/// A world that can be wound back. It keeps all that a person did to it and a few copies along the
/// way, and gets to any tick by playing on from the copy before it.
class History {
 public:
  /// Unless it `rewinds`, it keeps only the start.
  History(Run run, bool rewinds);

  const World& world() const { return world_; }

  /// These act on the next tick, and forget what had come after this one.
  void press(KeyEvent event);
  void move_axis(AxisEvent event);
  void set_value(size_t index, double number);

  void seek(uint64_t tick);
  /// Forgets what had come after this tick, and goes on to that one.
  void go_on(uint64_t tick);
  uint64_t reached() const { return reached_; }

  /// Takes another scene, at its start. The keys and axes that both have move as they did.
  void replace(Run run);

  /// The keys and axes up to this tick, as an input file.
  std::string recording() const;

  /// The latest events, in order, and how many there have been in all.
  std::span<const Timeline::Mark> marks() const { return marks_; }
  uint64_t mark_count() const { return mark_count_; }
  std::span<const Window> contacts(size_t foot) const { return contacts_[foot]; }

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
  uint64_t reached_ = 0;
  std::vector<Timeline::Mark> marks_;
  uint64_t mark_count_ = 0;
  std::array<std::vector<Window>, 2> contacts_;
};

}  // namespace sinew::app
