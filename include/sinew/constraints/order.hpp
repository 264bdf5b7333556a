#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "sinew/result.hpp"
#include "sinew/runtime/skeleton.hpp"

namespace sinew {

/// The joints that a constraint has to do with.
struct Footprint {
  std::string name;
  /// Those that it moves, from the top down.
  std::vector<size_t> moves;
  /// Those that its targets are on.
  std::vector<size_t> reads;
};

/// An order in which each runs after those that move its targets, or the top of what it moves. Two
/// with one top run in the order of the list. The error names the members of a cycle.
Result<std::vector<uint32_t>> order_constraints(const Skeleton& skeleton,
                                                std::span<const Footprint> constraints);

}  // namespace sinew
