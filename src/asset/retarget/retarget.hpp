#pragma once

#include "asset/retarget/figure.hpp"
#include "sinew/asset/take.hpp"

namespace sinew::retarget {

/// What turns one joint of the character.
struct Drive {
  /// The clip's joint, or a share of the way from it to another.
  Slot from = absent;
  Slot next = from;
  float share = 0;
  /// The joint that it hangs on in the body, which the tree need not say. With none it stays where
  /// its parent puts it.
  Slot holder = absent;
  /// Radians about its frame's Z, for a finger that has only the source's hand to go by.
  float curl = 0;
};

/// One for each of `count` joints. `pairs` has, for each joint of the clip, the one that it drives.
std::vector<Drive> plain_drives(std::span<const std::optional<size_t>> pairs, size_t count);

/// One for each joint of `to`. `pairs` has, for each of `from`, a joint to drive if neither has a
/// part in the humanoid.
std::vector<Drive> plan_drives(const Figure& from, const Figure& to,
                               std::span<const std::optional<size_t>> pairs);

/// The joints' tracks of a take of `from`, for `to`.
std::vector<JointTracks> transfer(const Take& take, Figure from, const Figure& to,
                                  std::span<const Drive> drives);

/// A take, frame by frame.
struct Frames {
  float seconds = 0;
  /// Whether the last leads into the first.
  bool loops = false;
  std::vector<ModelPose> source;
  std::vector<LocalPose> target;
};

/// Puts the character's feet on the ground when the source's are, and has them go as the source's
/// do there. `to_target` turns and scales from the source's space.
void plant_feet(const Figure& from, const Figure& to, const Affine& to_target, Frames& frames);

/// The height that a tenth of these are under.
float low_level(std::vector<float> heights);

}  // namespace sinew::retarget
