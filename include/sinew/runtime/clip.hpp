#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "sinew/runtime/skeleton.hpp"

namespace sinew::detail {
struct ClipData;
struct ClipParts;
}  // namespace sinew::detail

namespace SINEW_EXPORT sinew {

/// A whole pose at one moment.
struct KeyPose {
  float time = 0;
  LocalPose pose;
};

/// How a clip keeps its rotations in memory.
enum class ClipLayout {
  /// Whole 16-bit words, which are the quickest to sample. Use it for the clips that most
  /// characters
  /// play most of the time.
  fast,
  /// As few bits as each joint needs, which takes less than half of the memory and half as long
  /// again
  /// to sample. Use it for a large library.
  compact,
};

/// Controls how much precision a clip may give up when it quantizes its keys.
struct Rounding {
  /// A component that strays no more than this, from its own middle or from the rest pose, is
  /// stored once or not at all.
  float still = 0;
  /// The error that a component of each joint's quaternion, translation and scale may have. The
  /// list is empty, or has one entry for each joint.
  std::vector<Vec3> joints;
  /// Keeps each component of a rotation to 12 bits of its range in place of 16, whatever the error.
  /// The compact layout has no use for it.
  bool narrow = false;
  ClipLayout layout = ClipLayout::fast;
};

/// Compressed motion for one skeleton. It has no playback cursor: any moment costs the same, and
/// any number of characters and threads can play it at once. Immutable; copies share their data.
///
/// `compile` makes one from a file's curves, within an error bound.
class Clip {
 public:
  /// Makes a clip of key poses, which playback interpolates linearly. Times start at 0 and never
  /// decrease, and two keys at one time make a step.
  Clip(const Skeleton& skeleton, std::span<const KeyPose> keys, const Rounding& rounding = {});

  /// Makes a clip of the parts that a cooked file holds, and checks them.
  Clip(const Skeleton& skeleton, const detail::ClipParts& parts);

  float duration() const;
  size_t key_count() const;
  float key_time(size_t key) const;
  ClipLayout layout() const;
  /// Returns the memory that the clip takes.
  size_t bytes() const;

 private:
  friend struct detail::Inside;
  std::shared_ptr<const detail::ClipData> data_;
};

/// An index into a list of clips.
using ClipId = uint32_t;

/// A clip, a time and a weight: all the playback state of one clip on one character.
struct ClipSample {
  ClipId clip = 0;
  /// The time in seconds, which is clamped to the clip. NaN counts as 0.
  float time = 0;
  /// The blend weight, relative to the other samples'. Unless it is positive and finite, the sample
  /// is left out.
  float weight = 1;
};

}  // namespace sinew
