#pragma once

#include <string_view>

#include "sinew/asset/asset.hpp"

namespace SINEW_EXPORT sinew {

/// The name that stands for the built-in character wherever a file's path is taken.
inline constexpr std::string_view mannequin_name = "mannequin";

/// Generates the built-in character: a humanoid 1.8 m tall with Mixamo's 65 joints, resting in a
/// T pose with no rotations. Its takes are the cycles `idle`, `walk`, `run` and `cross_walk`,
/// which travel in the hips, and the actions `jab`, `cross`, `kick`, `flinch` and `fall`.
Asset make_mannequin();

}  // namespace sinew
