#pragma once

#include <optional>
#include <vector>

#include "sinew/runtime/skeleton.hpp"

namespace sinew {

/// For each joint of `from`, the joint of `to` that has its name. Letter case does not count, nor
/// does a namespace (`mixamorig1:Hips`) or a prefix that most of a rig shares (`mixamorigHips`).
std::vector<std::optional<size_t>> match_joints(const Skeleton& from, const Skeleton& to);

}  // namespace sinew
