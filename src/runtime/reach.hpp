#pragma once

#include "sinew/runtime/clip.hpp"

namespace sinew {

/// Whether joints and morphs stay far inside what a float holds, at rest or all through a clip.
/// Numbers that are each in range can still overflow as they are multiplied down the tree.
bool stays_in_range(const Skeleton& skeleton);
bool stays_in_range(const Skeleton& skeleton, const Clip& clip);

}  // namespace sinew
