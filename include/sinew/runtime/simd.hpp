#pragma once

#include <string_view>
#include <vector>

namespace sinew {

/// Every kernel comes in both.
enum class Flavour {
  /// The same bits on every CPU and instruction set, alone or in a batch: for simulation.
  exact,
  /// May fuse multiplies with adds and estimate reciprocals, which changes the last few bits:
  /// for drawing and crowds.
  fast,
};

/// The instruction sets that this CPU can run, best first, out of "avx512", "avx2", "sse4", "neon",
/// "wasm" and "scalar".
std::vector<std::string_view> instruction_sets();

/// The one in use: at first the best, up to the one that the variable SINEW_SIMD names.
std::string_view instruction_set();

/// Switches all threads to another. False, and nothing changes, if it is not listed.
bool use_instruction_set(std::string_view name);

}  // namespace sinew
