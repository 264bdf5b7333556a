#pragma once

#include "sinew/constraints/order.hpp"

namespace sinew {

/// Whether `joint` may come after `above` in a chain: it is under it, or the rig has no tree there.
inline bool can_follow(const Skeleton& skeleton, size_t above, size_t joint) {
  return joint != above &&
         (skeleton.carries(above, joint) || skeleton.parents()[joint] == no_parent);
}

/// Whether a constraint changes where any of `joints` are.
bool affects(const Skeleton& skeleton, const Footprint& constraint, std::span<const size_t> joints);

/// For each constraint, those that must run before it.
std::vector<std::vector<uint32_t>> constraint_needs(const Skeleton& skeleton,
                                                    std::span<const Footprint> constraints);

}  // namespace sinew
