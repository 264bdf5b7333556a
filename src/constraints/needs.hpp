#pragma once

#include "sinew/constraints/order.hpp"

namespace sinew {

/// Whether a constraint changes where any of `joints` are.
bool affects(const Skeleton& skeleton, const Footprint& constraint, std::span<const size_t> joints);

/// For each constraint, those that must run before it.
std::vector<std::vector<uint32_t>> constraint_needs(const Skeleton& skeleton,
                                                    std::span<const Footprint> constraints);

}  // namespace sinew
