#include "runtime/clip_data.hpp"

#include <cmath>
#include <limits>
#include <map>
#include <numeric>
#include <utility>

namespace sinew::detail {
namespace {

/// A narrow component is at the top of its word.
constexpr int narrow_scale = 16;

void pack_times(const ClipParts& parts, ClipData& clip) {
  const size_t keys = parts.times.size();
  clip.times.assign(keys + 1, std::numeric_limits<float>::infinity());
  std::copy(parts.times.begin(), parts.times.end(), clip.times.begin());
  const size_t slices = clip.layout == ClipLayout::compact ? (keys + 3) / 4 : keys;
  clip.slices.resize(slices);
  if (clip.duration > 1e-20F) clip.slices_per_second = static_cast<float>(slices) / clip.duration;
  uint32_t key = 0;
  for (size_t slice = 0; slice < slices; ++slice) {
    while (key + 1 < keys && clip.slice_of(parts.times[key + 1]) < slice) ++key;
    clip.slices[slice] = key;
  }
}

/// Calls `visit` with where a step is in four planes of joints, and where in `steps`.
template <class Visit>
void for_each_step(const ClipData& clip, Visit visit) {
  const size_t stride = PoseLayout::padded(clip.joint_count);
  for (size_t joint = 0; joint < clip.joint_count; ++joint) {
    const size_t slot = clip.turning_before[joint];
    for (size_t c = 0; c < 4 && clip.turning_before[joint + 1] != slot; ++c)
      visit(c * stride + joint, c * clip.turning_count + slot);
  }
}

void pack_rotations(const ClipParts& parts, ClipData& clip) {
  clip.middle = parts.middle;
  // A still joint has 0 added to it only if it shares a vector with one that turns, and that would
  // make the sign of a zero depend on the instruction set.
  for (float& component : clip.middle) component += 0.0F;
  const size_t run = clip.turning_count;
  clip.steps.resize(4 * run + ClipData::decoded_at_once);
  clip.rotations.resize((clip.narrow ? 3 : 4) * run * clip.key_count() + ClipData::decoded_at_once);
  for_each_step(clip, [&](size_t planar, size_t packed) {
    clip.steps[packed] = parts.step[planar] / (clip.narrow ? narrow_scale : 1.0F);
  });
  if (!clip.narrow) {
    std::transform(parts.rotations.begin(), parts.rotations.end(), clip.rotations.begin(),
                   [](int32_t stored) { return static_cast<int16_t>(stored); });
    return;
  }
  for (size_t key = 0; key < clip.key_count(); ++key) {
    const int32_t* const from = parts.rotations.data() + 4 * run * key;
    for (size_t c = 0; c < 3; ++c) {
      for (size_t t = 0; t < run; ++t) {
        clip.rotations[(3 * key + c) * run + t] = static_cast<int16_t>(
            from[c * run + t] * narrow_scale + ((from[3 * run + t] >> (8 - 4 * c)) & 15));
      }
    }
  }
}

void unpack_rotations(const ClipData& clip, ClipParts& parts) {
  const size_t run = clip.turning_count;
  parts.step.resize(clip.middle.size());
  for_each_step(clip, [&](size_t planar, size_t packed) {
    parts.step[planar] = clip.steps[packed] * (clip.narrow ? narrow_scale : 1.0F);
  });
  parts.rotations.resize(4 * run * clip.key_count());
  if (!clip.narrow) {
    std::copy_n(clip.rotations.begin(), parts.rotations.size(), parts.rotations.begin());
    return;
  }
  for (size_t key = 0; key < clip.key_count(); ++key) {
    for (size_t t = 0; t < run; ++t) {
      int w = 0;
      for (size_t c = 0; c < 3; ++c) {
        const int16_t word = clip.rotations[(3 * key + c) * run + t];
        parts.rotations[(4 * key + c) * run + t] = word >> 4;
        w = w << 4 | (word & 15);
      }
      parts.rotations[(4 * key + 3) * run + t] = static_cast<int16_t>(w * narrow_scale) >> 4;
    }
  }
}

/// A power of two by which a column of the parts' offsets can be stored as `Number`s, or 0.
template <class Number>
float unit_of(const ClipParts& parts, size_t column) {
  if (std::is_floating_point_v<Number>) return 1;
  const size_t width = parts.moving_channels.size();
  float max = 1e-20F;
  for (size_t i = column; i < parts.moving_offsets.size(); i += width)
    max = std::max(max, std::abs(parts.moving_offsets[i]));
  const float unit = std::ldexp(1.0F, std::ilogb(max) + 1 - std::numeric_limits<Number>::digits);
  for (size_t i = column; i < parts.moving_offsets.size(); i += width) {
    const float offset = parts.moving_offsets[i];
    if (std::trunc(offset / unit) * unit != offset) return 0;
  }
  return unit;
}

/// Takes from the columns that are `left` those that the table can hold.
template <class Number>
void fill(OffsetTable<Number>& table, const ClipParts& parts, std::vector<size_t>& left) {
  std::vector<size_t> taken;
  for (const size_t column : std::exchange(left, {})) {
    const float unit = unit_of<Number>(parts, column);
    (unit > 0 ? taken : left).push_back(column);
    if (unit > 0) table.columns.push_back({parts.moving_channels[column], unit});
  }
  if (taken.empty()) return;
  table.numbers.resize(parts.times.size() * taken.size() + ClipData::decoded_at_once);
  for (size_t key = 0; key < parts.times.size(); ++key) {
    for (size_t c = 0; c < taken.size(); ++c) {
      const float offset = parts.moving_offsets[key * parts.moving_channels.size() + taken[c]];
      table.numbers[key * taken.size() + c] = static_cast<Number>(offset / table.columns[c].unit);
    }
  }
}

void pack_offsets(const ClipParts& parts, ClipData& clip) {
  std::vector<size_t> left(parts.moving_channels.size());
  std::iota(left.begin(), left.end(), 0);
  std::apply([&](auto&... tables) { (fill(tables, parts, left), ...); }, clip.offsets);
}

void unpack_offsets(const ClipData& clip, ClipParts& parts) {
  std::multimap<uint32_t, std::vector<float>> channels;
  const auto add = [&](const auto& table) {
    for (size_t c = 0; c < table.columns.size(); ++c) {
      std::vector<float> offsets(clip.key_count());
      for (size_t key = 0; key < clip.key_count(); ++key)
        offsets[key] = static_cast<float>(table.numbers[key * table.columns.size() + c]) *
                       table.columns[c].unit;
      channels.emplace(table.columns[c].channel, std::move(offsets));
    }
  };
  std::apply([&](const auto&... tables) { (add(tables), ...); }, clip.offsets);
  for (const auto& channel : channels) parts.moving_channels.push_back(channel.first);
  for (size_t key = 0; key < clip.key_count(); ++key) {
    for (const auto& channel : channels) parts.moving_offsets.push_back(channel.second[key]);
  }
}

}  // namespace

ClipData::ClipData(const ClipParts& parts, size_t joints, size_t morphs)
    : joint_count(joints),
      morph_count(morphs),
      turning_count(parts.turning_count()),
      duration(parts.times.back()),
      layout(parts.layout),
      narrow(std::all_of(parts.rotations.begin(), parts.rotations.end(),
                         [](int stored) { return std::abs(stored) <= narrow_reach; })),
      turning_before(parts.turning_before.begin(), parts.turning_before.end()),
      held(parts.held.begin(), parts.held.end()) {
  pack_times(parts, *this);
  if (layout == ClipLayout::compact) {
    fields = BitFields(parts);
  } else {
    pack_rotations(parts, *this);
  }
  pack_offsets(parts, *this);
  const auto note = [&, stride = PoseLayout::padded(joints)](uint32_t channel) {
    if (channel < PoseLayout::scale * stride) {
      translated_end = std::max(translated_end, static_cast<uint32_t>(channel % stride + 1));
    } else if (channel < PoseLayout::planes * stride) {
      scales = true;
    }
  };
  for (const uint32_t channel : parts.moving_channels) note(channel);
  for (const HeldOffset& offset : held) note(offset.channel);
}

ClipParts ClipData::parts() const {
  ClipParts parts{.times = {times.begin(), times.end() - 1},
                  .layout = layout,
                  .middle = middle,
                  .turning_before = {turning_before.begin(), turning_before.end()},
                  .held = {held.begin(), held.end()}};
  layout == ClipLayout::compact ? fields.unpack(parts) : unpack_rotations(*this, parts);
  unpack_offsets(*this, parts);
  return parts;
}

size_t ClipData::bytes() const {
  const auto sum = [](const auto&... arrays) { return (std::span(arrays).size_bytes() + ...); };
  const auto of_tables = [&](const auto&... tables) {
    return (sum(tables.columns, tables.numbers) + ...);
  };
  return sizeof *this + sum(times, slices, middle, turning_before, steps, rotations, held) +
         sum(fields.middles, fields.columns, fields.quads, fields.rows) +
         std::apply(of_tables, offsets);
}

}  // namespace sinew::detail
