#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "runtime/pose_layout.hpp"

namespace sinew::detail {

/// The inside of a clip. All tracks share one list of key times, and values are stored key by key,
/// so a sample reads two neighbouring runs of memory.
struct ClipData {
  size_t joint_count = 0;
  size_t morph_count = 0;
  float duration = 0;

  struct Interval {
    float start;
    float end;  // infinite for the last, which only holds the last key
    float inverse_length;
  };
  /// One for each key.
  std::vector<Interval> intervals;
  /// The clip is cut into equal slices of time; this is the first interval that reaches into each.
  std::vector<uint32_t> slices;
  float slices_per_second = 0;

  /// A rotation's component is `middle + step * stored`, each in four planes like a pose's.
  /// A joint that holds still stores nothing, and its `step` is 0.
  AlignedFloats middle;
  AlignedFloats step;
  /// For each joint and one past the last: how many joints before it turn.
  std::vector<int32_t> turning_before;
  size_t turning_count = 0;
  /// For each key, x of every turning joint, then y, z and w.
  std::vector<int16_t> rotations;

  /// Translations, scales and morph weights are rarely animated and may have any range, so they are
  /// sparse floats: offsets from the rest pose.
  std::vector<uint32_t> moving_channels;
  /// For each key, the offset of every moving channel.
  std::vector<float> moving_offsets;
  struct Held {
    uint32_t channel;
    float offset;
  };
  std::vector<Held> held;

  /// A moment, as a fraction of the way from one key to another.
  struct Place {
    size_t key;
    size_t next;
    float fraction;
  };

  size_t slice_of(float time) const {
    return std::min(static_cast<size_t>(static_cast<int>(time * slices_per_second)),
                    slices.size() - 1);
  }

  Place locate(float time) const {
    time = time > 0 ? std::min(time, duration) : 0;
    size_t key = slices[slice_of(time)];
    // One step, without a branch, is nearly always enough.
    key += static_cast<size_t>(time >= intervals[key].end);
    while (time >= intervals[key].end) ++key;
    return {key, std::min(key + 1, intervals.size() - 1),
            (time - intervals[key].start) * intervals[key].inverse_length};
  }
};

}  // namespace sinew::detail
