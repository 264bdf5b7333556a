#include "runtime/bit_fields.hpp"

#include <algorithm>
#include <cstring>

namespace sinew::detail {
namespace {

static_assert(std::endian::native == std::endian::little);

/// Where one column is in a row, and in `ClipParts`.
struct Column {
  size_t index;
  size_t step;
  /// Of its first key's number. Those of later keys are four times the turning joints apart.
  size_t stored;
};

template <class Visit>
void for_each_column(const ClipParts& parts, size_t run, Visit visit) {
  const size_t stride = parts.turning_before.size() - 1;
  for (size_t c = 0; c < 3; ++c) {
    for (size_t joint = 0; joint < stride; ++joint) {
      const auto slot = static_cast<size_t>(parts.turning_before[joint]);
      if (parts.turns(joint))
        visit(Column{c * run + slot, c * stride + joint, c * parts.turning_count() + slot});
    }
  }
}

uint32_t width_of(const ClipParts& parts, Column column) {
  if (parts.step[column.step] == 0) return 0;
  uint32_t all = 0;
  for (size_t at = column.stored; at < parts.rotations.size(); at += 4 * parts.turning_count())
    all |= static_cast<uint32_t>(std::max(parts.rotations[at], ~parts.rotations[at]));
  return static_cast<uint32_t>(std::bit_width(all)) + 1;
}

}  // namespace

BitFields::BitFields(const ClipParts& parts)
    : run(static_cast<uint32_t>((parts.turning_count() + 3) / 4 * 4)) {
  middles.resize(parts.middle.size());
  std::transform(parts.middle.begin(), parts.middle.end(), middles.begin(), round_middle);
  std::vector<uint32_t> widths(size_t{3} * run + PoseLayout::widest_vector - 4);
  for_each_column(parts, run,
                  [&](Column column) { widths[column.index] = width_of(parts, column); });
  std::vector<uint32_t> starts;
  columns.resize(widths.size());
  quads.resize(widths.size() / 4);
  uint32_t bit = 0;
  for (size_t c = 0; c < widths.size(); bit += widths[c++]) {
    starts.push_back(bit);
    if (c % 4 == 0) quads[c / 4] = bit / 8;
    // A column of no width reads any one bit, which its step of 0 then cancels.
    columns[c] = (bit / 8 - quads[c / 4]) | bit % 8 << 8 | (32 - std::max(widths[c], 1U)) << 11;
  }
  row_bytes = (bit + 7) / 8;

  rows.resize(row_bytes * parts.times.size() + 16);
  for_each_column(parts, run, [&](Column column) {
    columns[column.index] |= bit_cast<uint32_t>(parts.step[column.step]) & step_mask;
    const uint32_t start = starts[column.index];
    for (size_t key = 0; key < parts.times.size(); ++key) {
      const auto number =
          static_cast<uint32_t>(parts.rotations[column.stored + 4 * parts.turning_count() * key]);
      const uint32_t bits = (number & ((1U << widths[column.index]) - 1)) << start % 8;
      for (uint32_t byte = 0; byte < 4; ++byte)
        rows[key * row_bytes + start / 8 + byte] |= static_cast<uint8_t>(bits >> 8 * byte);
    }
  });
}

void BitFields::unpack(ClipParts& parts) const {
  for (const int16_t middle : middles)
    parts.middle.push_back(static_cast<float>(middle) * middle_unit);
  parts.step.resize(parts.middle.size());
  parts.rotations.resize(4 * parts.turning_count() * parts.times.size());
  for_each_column(parts, run, [&](Column column) {
    const uint32_t description = columns[column.index];
    parts.step[column.step] = bit_cast<float>(description & step_mask);
    if (parts.step[column.step] == 0) return;
    const size_t byte = quads[column.index / 4] + (description & 0xff);
    const uint32_t spare = description >> 11 & 31;
    for (size_t key = 0; key < parts.times.size(); ++key) {
      uint32_t bits = 0;
      std::memcpy(&bits, &rows[key * row_bytes + byte], sizeof bits);
      parts.rotations[column.stored + 4 * parts.turning_count() * key] =
          static_cast<int32_t>(bits << (spare - (description >> 8 & 7))) >> spare;
    }
  });
}

}  // namespace sinew::detail
