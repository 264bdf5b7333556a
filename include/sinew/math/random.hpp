#pragma once

#include <cstdint>

#include "sinew/export.hpp"

namespace SINEW_EXPORT sinew {

/// A SplitMix64 random number generator. It is plain data, and gives the same numbers for the same
/// seed on every platform.
struct Random {
  uint64_t state = 0;

  /// Returns the next number, from 0 up to but not including 1.
  SINEW_INLINE double next() {
    uint64_t bits = state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return static_cast<double>((bits ^ bits >> 31) >> 11) * 0x1p-53;
  }
};

}  // namespace sinew
