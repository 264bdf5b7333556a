#include "sinew/constraints/order.hpp"

#include <algorithm>

#include "constraints/needs.hpp"
#include "runtime/order.hpp"
#include "runtime/require.hpp"

namespace sinew {

bool affects(const Skeleton& skeleton, const Footprint& constraint,
             std::span<const size_t> joints) {
  return std::any_of(constraint.moves.begin(), constraint.moves.end(), [&](size_t moved) {
    return std::any_of(joints.begin(), joints.end(), [&](size_t joint) {
      require(joint < skeleton.size(), "the skeleton has no such joint");
      return skeleton.carries(moved, joint);
    });
  });
}

std::vector<std::vector<uint32_t>> constraint_needs(const Skeleton& skeleton,
                                                    std::span<const Footprint> constraints) {
  const auto top = [&](size_t c) {
    return std::span(constraints[c].moves).first(constraints[c].moves.empty() ? 0 : 1);
  };
  std::vector<std::vector<uint32_t>> needs(constraints.size());
  for (uint32_t c = 0; c < constraints.size(); ++c) {
    for (uint32_t other = 0; other < constraints.size(); ++other) {
      const bool above = affects(skeleton, constraints[other], top(c));
      const bool below = affects(skeleton, constraints[c], top(other));
      if ((above && (!below || other < c)) ||
          affects(skeleton, constraints[other], constraints[c].reads))
        needs[c].push_back(other);
    }
  }
  return needs;
}

Result<std::vector<uint32_t>> order_constraints(const Skeleton& skeleton,
                                                std::span<const Footprint> constraints) try {
  return detail::order_by_needs(
      constraint_needs(skeleton, constraints), [&](const std::vector<uint32_t>& members) {
        throw Error("a cycle of constraints: " + detail::describe_cycle(members, [&](uint32_t c) {
                      return constraints[c].name;
                    }));
      });
} catch (const Error& error) {
  return error;
}

}  // namespace sinew
