#pragma once

#include <algorithm>
#include <bit>
#include <cmath>

#include "runtime/clip_parts.hpp"
#include "runtime/polyfills.hpp"

namespace sinew::detail {

/// The rotations of a compact clip. A key is a row of signed numbers, each with as many bits as its
/// column needs: the first parameter of every turning joint, then the second, then the third. Any
/// four neighbours lie within 16 bytes, so one load and one shuffle fetch them.
struct BitFields {
  /// A float holds a number of so many bits and its half exactly.
  static constexpr int max_width = 23;

  /// A column's description is 32 bits. From the lowest, it has:
  /// - 8 for the byte that its number starts in, from the start of its quad;
  /// - 3 for the bit that it starts at;
  /// - 5 for 32 less its width;
  /// - 16 that are the upper half of its step.
  static constexpr uint32_t step_mask = 0xffff0000;
  static float round_step_up(float step) {
    return bit_cast<float>((bit_cast<uint32_t>(step) + ~step_mask) & step_mask);
  }

  /// A component of a middle is a whole number of these.
  static constexpr float middle_unit = 1.0F / 32768;
  static int16_t round_middle(float component) {
    return static_cast<int16_t>(
        std::clamp(std::round(component / middle_unit), -32767.0F, 32767.0F));
  }

  BitFields() = default;
  explicit BitFields(const ClipParts& parts);
  /// Fills in the middles, the steps and the rotations of parts that have all else.
  void unpack(ClipParts& parts) const;

  /// The columns of one parameter, which are made up to whole quads.
  uint32_t run = 0;
  uint32_t row_bytes = 0;
  /// In four planes like a pose's.
  Vector<int16_t> middles;
  /// Each of these has room past its end for the kernels' loads.
  Vector<uint32_t> columns;
  /// For every four columns, the byte of a row in which they start.
  Vector<uint32_t> quads;
  Vector<uint8_t> rows;
};

}  // namespace sinew::detail
