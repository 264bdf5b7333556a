#pragma once

#include <string_view>

#include "sinew/runtime/character.hpp"

/// Sinew's own file. docs/cooked.md has the layout.
namespace sinew::cooked {

bool is_cooked(std::string_view bytes);

/// Of what follows the header.
uint64_t checksum(std::string_view bytes);

/// Throws `Error` with the cause.
Character read(std::string_view bytes);

/// Throws `std::invalid_argument` unless every index is in range and every number finite, so that
/// playing it is safe even if the checksum was made to fit. Throws `Error` past a limit.
void check(const Character& character);

}  // namespace sinew::cooked
