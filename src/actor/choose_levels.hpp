#pragma once

#include "sinew/actor/actor.hpp"

namespace sinew::detail {

/// `choose_levels` for `count` actors that do not lie side by side.
void choose_levels(size_t count, const std::function<Actor&(size_t index)>& actor_at,
                   const LevelChoice& choice);

}  // namespace sinew::detail
