#pragma once

#include <string>

#include "sinew/runtime/character.hpp"

/// A character as the bytes of a file. These throw `Error` for one that the format cannot hold.
namespace sinew {

/// Binary glTF, with its skin, morphs, textures and all its clips.
std::string to_glb(const Character& character);

/// The cooked form, a `.sinew` file, which `load_character` takes as it is, with nothing to
/// compile. With `packed_images`, textures stay PNG or JPEG: quicker to download, and slower to
/// load.
std::string to_cooked(const Character& character, bool packed_images = false);

/// The pairs of joints in these bindings, as text that `read_joint_map` reads. Unless all have the
/// same pairs, each file gets a section of its own.
std::string to_joint_map(std::span<const Binding> bindings);

/// The bytes that a clip takes of a cooked file.
size_t cooked_size(const Character& character, ClipId clip);

}  // namespace sinew
