#pragma once

#include "sinew/runtime/model.hpp"
#include "sinew/runtime/skeleton.hpp"

/// Finds the joints that a level of detail can do without.
namespace sinew::detail {

/// Returns, for each joint, how far from it the skin reaches that it moves. It is 0 if it moves
/// none.
std::vector<float> find_reach(const Skeleton& skeleton, const Model& model);

}  // namespace sinew::detail
