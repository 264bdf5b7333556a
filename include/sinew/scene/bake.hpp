#pragma once

#include <string>

#include "sinew/scene/world.hpp"

namespace SINEW_EXPORT sinew {

/// Runs a world on for so many seconds, and gives all that it did as binary glTF with one
/// animation: its nodes, shapes, characters, ropes and lights, and a camera "view" that makes the
/// scene's cuts.
///
/// Plain glTF cannot animate colours or a lens, so each is as it was when its thing first showed,
/// and what is hidden is scaled to nothing. Text, shaders, fog and the sky are left out.
std::string bake(World world, const Recording& input, double seconds);

}  // namespace sinew
