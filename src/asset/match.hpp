#pragma once

#include <optional>
#include <vector>

#include "sinew/runtime/skeleton.hpp"

namespace sinew {

/// For each joint of one rig, the joint of another that it drives.
using Matches = std::vector<std::optional<size_t>>;

/// For each joint of `from`, the joint of `to` that has its name. Letter case does not count, nor
/// does a namespace (`mixamorig1:Hips`), or a prefix or a suffix that most of a rig shares
/// (`mixamorigHips`, `HipsBone`).
Matches match_joints(const Skeleton& from, const Skeleton& to);

/// The share of the bones that are paired, on the rig that has more of them.
float paired_share(const Matches& matches, const Skeleton& from, const Skeleton& to);

}  // namespace sinew
