#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sinew/asset/asset.hpp"
#include "sinew/result.hpp"

namespace sinew {

/// For each joint of `from`, the joint of `to` that has its name. Letter case does not count, nor
/// does a namespace (`mixamorig1:Hips`) or a prefix that most of a rig shares (`mixamorigHips`).
std::vector<std::optional<size_t>> match_joints(const Skeleton& from, const Skeleton& to);

struct BoundTakes {
  std::vector<Take> takes;
  std::vector<std::string> warnings;
};

/// The takes of `clips`, moved onto the joints and morphs of `character` that have the same names.
///
/// Rotations are copied, so the two rigs should have the same joint axes; a warning says when they
/// do not. The nodes above the hips may differ in any way. A character of another build keeps its
/// own bone lengths, and its travel is scaled with its legs.
///
/// It is an error when none of the takes moves anything that the character has.
Result<BoundTakes> bind_takes(const Asset& clips, const Asset& character);

}  // namespace sinew
