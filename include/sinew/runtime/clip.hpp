#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "sinew/runtime/skeleton.hpp"

namespace sinew {
namespace detail {
struct ClipData;
struct ClipParts;
}  // namespace detail

/// A whole pose at one moment.
struct KeyPose {
  float time = 0;
  LocalPose pose;
};

/// How much of its keys a clip may round away.
struct Rounding {
  /// A component that strays no more than this, from its own middle or from the rest pose, is
  /// stored once or not at all.
  float still = 0;
  /// Empty, or one for each joint: the error that a component of its quaternion, its translation
  /// and its scale may have.
  std::vector<Vec3> joints;
  /// Keeps each component of a rotation to 12 bits of its range in place of 16, whatever the error.
  bool narrow = false;
};

/// Compact motion for one skeleton. It has no playback cursor: any moment costs the same, and any
/// number of characters and threads can play it at once. Immutable; copies share their data.
///
/// `compile` makes one from a file's curves, within an error bound.
class Clip {
 public:
  /// Playback goes in a straight line from each key to the next. Times start at 0 and never fall;
  /// two keys at one time make a step.
  Clip(const Skeleton& skeleton, std::span<const KeyPose> keys, const Rounding& rounding = {});

  /// From its parts, as a cooked file has them. They are checked.
  Clip(const Skeleton& skeleton, const detail::ClipParts& parts);

  float duration() const;
  size_t key_count() const;
  float key_time(size_t key) const;
  /// The memory that it takes.
  size_t bytes() const;

  const detail::ClipData& data() const { return *data_; }

 private:
  std::shared_ptr<const detail::ClipData> data_;
};

/// An index into a list of clips.
using ClipId = uint32_t;

/// All the playback state of one clip on one character.
struct Layer {
  ClipId clip = 0;
  /// Seconds; clamped to the clip. NaN counts as 0.
  float time = 0;
  /// Relative to the other layers. Unless it is positive and finite, the layer is left out.
  float weight = 1;
};

}  // namespace sinew
