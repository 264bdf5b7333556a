#pragma once

#include <array>
#include <vector>

#include "sinew/runtime/clip.hpp"

namespace SINEW_EXPORT sinew {

/// A stretch of a clip, from one time in seconds to another.
struct Window {
  float from = 0;
  float to = 0;
};

/// The times at which one foot of a clip is on the ground.
struct FootContacts {
  /// The foot's joint: the lowest bone on that side in the rest pose.
  size_t joint = 0;
  /// When the foot is planted, in order. In a loop, the last may end after the clip does.
  std::vector<Window> planted;
};

/// Finds the contacts of the foot on the +X side (the left), and then of the other. A foot is
/// planted while some part of it is low and keeps pace with the ground, so a clip may travel or
/// play in place.
std::array<FootContacts, 2> find_contacts(const Skeleton& skeleton, const Clip& clip, bool loops);

}  // namespace sinew
