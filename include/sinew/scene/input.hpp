#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "sinew/scene/scene.hpp"

namespace SINEW_EXPORT sinew {

/// One key that goes down or up.
struct KeyEvent {
  /// An index into the scene's `keys()`.
  size_t key = 0;
  bool down = true;
};

/// A stick or a trigger at a new position, or a movement of the mouse.
struct AxisEvent {
  /// An index into the scene's `axes()`.
  size_t axis = 0;
  float value = 0;
};

/// A value that is set, as by a slider.
struct ValueEvent {
  /// An index into the scene's `value_names()`.
  size_t value = 0;
  double number = 0;
};

/// Key, axis and value events, by the tick that they belong to.
class Recording {
 public:
  /// Reads lines of `TIME KEY down|up|press`, `TIME AXIS NUMBER` and `TIME set VALUE NUMBER`, in
  /// any order. An event belongs to the first tick that is not before its time; a press is let go a
  /// tick later. `#` starts a comment.
  static Result<Recording> load(const std::filesystem::path& file, const Scene& scene);

  /// Returns the key events of the step that arrives at `tick`.
  std::span<const KeyEvent> at(uint64_t tick) const;
  /// Return its axis and value events likewise. `World::replay` takes all three.
  std::span<const AxisEvent> axes_at(uint64_t tick) const;
  std::span<const ValueEvent> values_at(uint64_t tick) const;

  /// Returns a warning for each key, axis or value in the file that the scene does not use.
  std::span<const std::string> warnings() const { return warnings_; }

 private:
  std::vector<uint64_t> ticks_;
  std::vector<KeyEvent> events_;
  std::vector<uint64_t> axis_ticks_;
  std::vector<AxisEvent> axis_events_;
  std::vector<uint64_t> value_ticks_;
  std::vector<ValueEvent> value_events_;
  std::vector<std::string> warnings_;
};

}  // namespace sinew
