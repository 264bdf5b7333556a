#pragma once

#include <deque>
#include <vector>

#include "sinew/scene/world.hpp"

namespace sinew::app {

/// Remembers where each hit volume that belongs to an action went during its last strike.
class StrikeReach {
 public:
  struct Strike {
    bool active = false;
    /// One for each tick, the earliest first.
    std::deque<Capsule> places;
  };

  /// Call it after each step.
  void watch(const World& world) {
    constexpr size_t max_places = 120;
    size_t index = 0;
    for (const VolumeInfo& volume : world.volumes()) {
      if (!volume.timed) continue;
      if (index == strikes_.size()) strikes_.emplace_back();
      Strike& strike = strikes_[index++];
      if (volume.active && !strike.active) strike.places.clear();
      strike.active = volume.active;
      if (volume.active) strike.places.push_back(volume.capsule);
      if (strike.places.size() > max_places) strike.places.pop_front();
    }
  }

  const std::vector<Strike>& strikes() const { return strikes_; }

 private:
  std::vector<Strike> strikes_;
};

}  // namespace sinew::app
