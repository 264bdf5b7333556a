#pragma once

#include "locomotion/matching/usable.hpp"

namespace sinew::detail {

/// Cuts an idle and gaits out of the takes, where `clips` has none like them, and adds them to the
/// character and to their roles. So what fills in for the takes is in the performer's own style.
void add_cycles(Character& character, const Body& body, std::span<const SortedTake> takes,
                bool adds_gaits, LocomotionClips& clips);

/// Cuts an idle and gaits out of the parts of the takes that crouch, as far as there are such. Adds
/// them to the character, and returns their names.
std::vector<std::string> cut_crouch(Character& character, const Body& body,
                                    std::span<const SortedTake> takes);

}  // namespace sinew::detail
