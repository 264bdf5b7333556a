#pragma once

#include "sinew/asset/asset.hpp"
#include "sinew/runtime/character.hpp"

namespace sinew {

/// Adds to `moved` what the expressions and the gaze in a take of a VRM animation do to a
/// character's own morphs and eyes. `warnings` gets those that the character cannot show.
void bind_face(const Asset& clips, const Take& take, const Character& character, Take& moved,
               std::vector<std::string>& warnings);

}  // namespace sinew
