#pragma once

#include "formats/toml/field.hpp"

namespace sinew::detail {

/// Returns a hash of all that a scene's file says about its simulation. Comments do not count, and
/// nor do constant colours, materials, sky and fog, so a snapshot outlives a change to those.
uint64_t simulation_digest(const Field& root, uint64_t seed);

}  // namespace sinew::detail
