#pragma once

#include <array>
#include <span>
#include <vector>

#include "sinew/runtime/character.hpp"

namespace SINEW_EXPORT sinew {

/// A stretch of a clip, from one time in seconds to another.
struct Window {
  float from = 0;
  float to = 0;
};

/// The joints that stand for the two ends of a foot. A paw or a peg has one joint for both.
struct FootJoints {
  /// The ankle, or a joint at the heel.
  size_t heel = 0;
  /// The ball of the foot, or the tip of the toes.
  size_t toe = 0;
};

/// The times at which one foot of a clip is on the ground. Each list is in order, and in a loop its
/// last window may end after the clip does.
struct FootContacts {
  /// The foot's toe joint.
  size_t joint = 0;
  /// When any part of the foot is down.
  std::vector<Window> planted;
  /// When its heel is down, and when its toe is.
  std::vector<Window> heel;
  std::vector<Window> toe;
};

/// Finds the contacts of any number of feet, in their order. A foot is planted while its heel or
/// its toe is low and keeps pace with the ground. A clip may travel or play in place, and its
/// ground may drift or have steps in it.
std::vector<FootContacts> find_contacts(const Skeleton& skeleton, const Clip& clip,
                                        std::span<const FootJoints> feet, bool loops);

/// Finds the contacts of a humanoid's left foot, and then of its right. A character with no such
/// roles is treated as a bare skeleton.
std::array<FootContacts, 2> find_contacts(const Character& character, const Clip& clip, bool loops);

/// Finds the contacts of the lowest bones of the rest pose: on the +X side, and then on the other.
std::array<FootContacts, 2> find_contacts(const Skeleton& skeleton, const Clip& clip, bool loops);

}  // namespace sinew
