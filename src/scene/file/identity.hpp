#pragma once

#include "formats/toml/field.hpp"

namespace sinew::detail {

/// Returns a hash of all that a scene's file says about its simulation. Comments do not count, and
/// nor do the constants of materials, sky, fog, lights, texts, panels and shapes that are not
/// solid, so a snapshot outlives a change to those.
uint64_t simulation_digest(const Field& root, uint64_t seed);

}  // namespace sinew::detail
