#pragma once

#include <algorithm>

#include "asset/retarget/retarget.hpp"

namespace sinew::retarget {

/// What a clip's hands touch in one frame, each from 0 to 1.
struct Holds {
  /// Each hand rests on the body, or on the floor.
  std::array<float, 2> body{};
  std::array<float, 2> floor{};
  /// Both hands seem to hold one thing, and as much of that as is beyond doubt.
  float prop = 0;
  float rigid_prop = 0;
  /// The palms meet.
  float meeting = 0;

  /// How far neither hand rests on the body or the floor, which come before a prop.
  float unsupported() const { return 1 - std::max({body[0], body[1], floor[0], floor[1]}); }
  /// The firmest of one hand's holds that are beyond doubt.
  float firmest(size_t side) const {
    return std::max({meeting, rigid_prop * unsupported(), body[side], floor[side]});
  }
};

/// Returns the holds of each frame. `floor` is the height of the source's floor, in its own space.
std::vector<Holds> find_holds(const Performer& from, const Frames& frames, float floor);

}  // namespace sinew::retarget
