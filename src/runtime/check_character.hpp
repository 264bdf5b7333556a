#pragma once

#include "sinew/runtime/character.hpp"

namespace sinew::detail {

/// The quick part of `check_character`: each clip is of the skeleton, and has its `ClipInfo`.
/// Throws `Error` with the cause alone.
void check_clips(const Character& character);

/// All of `check_character`. Throws `Error` with the cause alone.
void check_all(const Character& character);

}  // namespace sinew::detail
