#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <tuple>

#include "runtime/bit_fields.hpp"
#include "runtime/clip_parts.hpp"

namespace sinew::detail {

/// Moving channels whose offsets are each `unit` times a `Number`.
template <class Number>
struct OffsetTable {
  struct Column {
    uint32_t channel;
    float unit;
  };
  Vector<Column> columns;
  /// For each key, one for every column.
  Vector<Number> numbers;
};

/// The inside of a clip. Values are stored key by key, so a sample reads neighbouring runs of
/// memory.
struct ClipData {
  /// The largest stored component that a `narrow` clip can have.
  static constexpr int narrow_reach = 2047;

  /// The kernels decode up to so many numbers at once, so each table has room past its end.
  static constexpr size_t decoded_at_once = 16;

  /// The parts must have been checked.
  ClipData(const ClipParts& parts, size_t joints, size_t morphs);
  /// The very numbers that it was made from.
  ClipParts parts() const;
  size_t bytes() const;

  size_t joint_count;
  size_t morph_count;
  size_t turning_count;
  float duration;
  float slices_per_second = 0;
  ClipLayout layout;
  /// Whether a rotation takes three 16-bit words in place of four: the top 12 bits of each are x, y
  /// and z, and their last four bits make w, from its highest.
  bool narrow;
  /// Whether it ever changes the scale of a joint from that of the rest pose.
  bool scales = false;
  /// No joint from this index on ever leaves the translation of the rest pose.
  uint32_t translated_end = 0;

  /// Of each key, and then infinity.
  Vector<float> times;
  /// The clip is cut into equal slices of time; this is the last key before each.
  Vector<uint32_t> slices;

  Vector<uint16_t> turning_before;
  AlignedFloats middle;
  /// Laid out like the four words of one key: what 1 in each stands for.
  Vector<float> steps;
  /// For each key, the first word of every turning joint, then the second, and so on.
  Vector<int16_t> rotations;
  /// In the compact layout, this takes the place of those three.
  BitFields fields;

  /// Each moving channel is in the first of these that holds it exactly.
  std::tuple<OffsetTable<int8_t>, OffsetTable<int16_t>, OffsetTable<float>> offsets;
  Vector<HeldOffset> held;

  /// What has been worked out from this clip, by a digest of what else went into it. It lives as
  /// long as the clip, so that all who play it share the work. `motion` fills it, under a lock.
  mutable std::vector<std::pair<uint64_t, std::shared_ptr<const void>>> derived;

  size_t key_count() const { return times.size() - 1; }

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
    // Two steps, without a branch, are nearly always enough.
    key += static_cast<size_t>(time >= times[key + 1]);
    key += static_cast<size_t>(time >= times[key + 1]);
    while (time >= times[key + 1]) ++key;
    return {key, std::min(key + 1, key_count() - 1),
            (time - times[key]) / (times[key + 1] - times[key])};
  }
};

}  // namespace sinew::detail
