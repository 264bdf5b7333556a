#pragma once

#include "sinew/asset/asset.hpp"
#include "sinew/runtime/character.hpp"

namespace sinew {

/// Sets a character's `humanoid` and `forward`, from the roles that its file states, its rig and
/// its own takes.
void find_body(Character& character, const Humanoid& stated, std::span<const Take> takes = {});

/// Stands up a humanoid whose file plainly has Z up, whatever its format states, with a warning. A
/// node above all others turns it, so the file's own transforms and keys stay as they are.
void turn_upright(Asset& asset);

/// Whether a file that was read without its meshes would be retargeted better with them. On a
/// stylised rig only the skin shows which joints are real, where limbs end, and how stout it is.
bool needs_skin(const Asset& clips);

}  // namespace sinew
