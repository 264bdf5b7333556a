#pragma once

#include "locomotion/matching/usable.hpp"

namespace sinew::detail {

/// Cuts an idle and gaits out of the takes, where `clips` has none like them, and adds them to the
/// character and to their roles. So what fills in for the takes is in the performer's own style.
void add_cycles(Character& character, const Body& body, std::span<const SortedTake> takes,
                bool adds_gaits, LocomotionClips& clips);

}  // namespace sinew::detail
