#pragma once

#include <string>
#include <string_view>

#include "sinew/runtime/character.hpp"

/// Sinew's own `.sinew` file: a compiled character, with what was measured of its clips. It is all
/// that a shipped game has to read, and needs none of the importers.
namespace SINEW_EXPORT sinew {

/// Reads a cooked file from its bytes, which it does not keep. `name` is what messages call it. A
/// file of version 1 has no roles in it, so it gets a warning here; `load_character` finds them.
Result<Character> read_cooked(std::string_view bytes, std::string name = "the cooked file");

/// Returns the bytes of a cooked file. A texture that came as PNG, JPEG or WebP keeps those bytes,
/// and with `packed_images` any other becomes a PNG. Throws `Error` for a character that
/// `check_character` refuses.
std::string to_cooked(const Character& character, bool packed_images = false);

/// Returns how many bytes a clip's keys take in a cooked file.
size_t cooked_size(const Character& character, ClipId clip);

}  // namespace sinew
