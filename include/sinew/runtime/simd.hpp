#pragma once

#include <string_view>
#include <vector>

#include "sinew/export.hpp"

namespace SINEW_EXPORT sinew {

/// Chooses between repeatable and fastest arithmetic. Every kernel comes in both flavours.
enum class Flavour {
  /// Gives the same bits on every CPU and instruction set, alone or in a batch. Use it for
  /// simulation.
  exact,
  /// May fuse multiplies with adds and estimate reciprocals, which changes the last few bits. Use
  /// it for drawing and crowds.
  fast,
};

/// Returns the instruction sets that this CPU can run, best first, out of "avx512", "avx2", "sse4",
/// "neon", "wasm" and "scalar".
std::vector<std::string_view> instruction_sets();

/// Returns the instruction set in use. At first it is the best, up to the one that the environment
/// variable SINEW_SIMD names.
std::string_view instruction_set();

/// Switches all threads to another instruction set. Returns false, and changes nothing, if this CPU
/// cannot run it.
bool use_instruction_set(std::string_view name);

}  // namespace sinew
