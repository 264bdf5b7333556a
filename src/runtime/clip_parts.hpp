#pragma once

#include <cstdint>
#include <vector>

#include "runtime/pose_layout.hpp"
#include "sinew/runtime/clip.hpp"

namespace sinew::detail {

struct HeldOffset {
  uint32_t channel;
  float offset;
};

/// A clip's rounded keys in plain tables, as they are made and as a cooked file describes them.
/// `ClipData` holds the same numbers in less room.
struct ClipParts {
  /// All tracks share them.
  std::vector<float> times;

  ClipLayout layout = ClipLayout::fast;
  /// In the fast layout, a rotation's component is `middle + step * stored`. In the compact one,
  /// the rotation is `middle`, followed by a turn whose modified Rodrigues parameters are `step *
  /// (stored + 0.5)`, with nothing in w. Each is in four planes like a pose's. A joint that holds
  /// still stores nothing, and its `step` is 0.
  AlignedFloats middle;
  AlignedFloats step;
  /// For each joint and one past the last: how many joints before it turn.
  std::vector<int32_t> turning_before;
  /// For each key, x of every turning joint, then y, z and w.
  std::vector<int32_t> rotations;

  /// Translations, scales and morph weights are rarely animated and may have any range, so they are
  /// sparse floats: offsets from the rest pose.
  std::vector<uint32_t> moving_channels;
  /// For each key, the offset of every moving channel.
  std::vector<float> moving_offsets;
  std::vector<HeldOffset> held;

  size_t turning_count() const { return static_cast<size_t>(turning_before.back()); }
  bool turns(size_t joint) const { return turning_before[joint + 1] != turning_before[joint]; }
  /// Returns a joint's numbers in `middle` or `step`.
  static Vec4 of_joint(const AlignedFloats& planes, size_t joint) {
    const size_t stride = planes.size() / 4;
    return {planes[joint], planes[stride + joint], planes[2 * stride + joint],
            planes[3 * stride + joint]};
  }
  /// Returns x, y, z and w of a joint's rotation at a key, at about unit length.
  Vec4 rotation(size_t joint, size_t key) const;
};

}  // namespace sinew::detail
