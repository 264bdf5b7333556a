#pragma once

#include "sinew/asset/asset.hpp"
#include "sinew/runtime/character.hpp"

namespace sinew {

/// Sets a character's `humanoid` and `forward`, from the roles that its file states and its rig.
void find_body(Character& character, const Humanoid& stated);

/// Whether a file that was read without its meshes would be retargeted better with them. On a
/// stylised rig only the skin shows which joints are real, where limbs end, and how stout it is.
bool needs_skin(const Asset& clips);

}  // namespace sinew
