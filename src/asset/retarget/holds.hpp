#pragma once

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
};

/// Returns the holds of each frame. `to_target` turns and scales from the source's space, and after
/// that `floor` is the height of its floor and `leg` the length of its leg.
std::vector<Holds> find_holds(const Performer& from, const Affine& to_target, const Frames& frames,
                              float floor, float leg);

}  // namespace sinew::retarget
