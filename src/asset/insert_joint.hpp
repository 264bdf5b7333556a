#pragma once

#include <functional>

#include "sinew/asset/asset.hpp"

namespace sinew {

/// Adds a joint right after its parent, and renumbers all that names a later one. Of that parent's
/// children, those for which `adopts` is true go under the new joint with their transforms
/// unchanged.
void insert_joint(Asset& asset, const Joint& joint, const std::function<bool(size_t)>& adopts);

}  // namespace sinew
