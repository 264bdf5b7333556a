#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "sinew/result.hpp"
#include "sinew/runtime/skeleton.hpp"

namespace SINEW_EXPORT sinew {

/// The joints that one constraint writes and reads, for `order_constraints`.
struct Footprint {
  std::string name;
  /// The joints that the constraint moves, parents first.
  std::vector<size_t> moves;
  /// The joints that the constraint's targets are attached to.
  std::vector<size_t> reads;
};

/// Returns the indices of the constraints in the order in which to solve them. Each comes after
/// those that move its targets or its first joint. Two with the same first joint keep the order of
/// the list. The error names the members of a cycle.
Result<std::vector<uint32_t>> order_constraints(const Skeleton& skeleton,
                                                std::span<const Footprint> constraints);

}  // namespace sinew
