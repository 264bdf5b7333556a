#pragma once

#include <algorithm>

#include "runtime/archive.hpp"
#include "sinew/motion/animator_state.hpp"

namespace sinew::detail {

/// A view of the events of one animator or crowd member. Those that fire between steps are reported
/// with the next step.
struct EventLog {
  std::span<const std::string> names;
  /// Has room for each name twice.
  std::span<FiredEvent> events;
  EventCounts& counts;

  void begin_step() const {
    std::copy(events.begin() + counts.reported, events.begin() + counts.fired, events.begin());
    counts = {0, counts.fired - counts.reported};
  }
  void end_step() const { counts.reported = counts.fired; }

  void add(uint32_t index, uint32_t count) const {
    size_t slot = counts.reported;
    while (slot < counts.fired && events[slot].index != index) ++slot;
    if (slot == counts.fired) events[counts.fired++] = {names[index], index, 0};
    events[slot].count += count;
  }

  /// Walks the events. The counts must have been walked already.
  void transfer(Archive& archive) const {
    archive.leave_room(events.size() * 2 * sizeof(uint32_t));
    archive.demand(counts.reported <= std::min<size_t>(counts.fired, names.size()) &&
                   counts.fired - counts.reported <= names.size());
    for (size_t e = 0; e < counts.fired && archive.demand(true); ++e) {
      FiredEvent& event = events[e];
      archive(event.index, event.count);
      if (!archive.restoring()) continue;
      const auto is_twin = [&](const FiredEvent& other) { return other.index == event.index; };
      const auto step = events.first(e).subspan(e < counts.reported ? 0 : counts.reported);
      if (archive.demand(event.index < names.size() &&
                         std::none_of(step.begin(), step.end(), is_twin)))
        event.name = names[event.index];
    }
  }
};

}  // namespace sinew::detail
