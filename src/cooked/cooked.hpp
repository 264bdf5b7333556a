#pragma once

#include <string_view>

#include "sinew/runtime/character.hpp"

/// Sinew's own file. docs/cooked.md has the layout.
namespace sinew::cooked {

bool is_cooked(std::string_view bytes);

/// Of what follows the header.
uint64_t checksum(std::string_view bytes);

struct File {
  Character character;
  /// False for a file of version 1, which has no `humanoid` or `forward`.
  bool has_body = true;
};

/// Checks every index and number, so that the character is safe to play even if the checksum was
/// made to fit. Throws `Error` with the cause.
File read(std::string_view bytes);

}  // namespace sinew::cooked
