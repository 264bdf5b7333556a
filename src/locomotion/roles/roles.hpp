#pragma once

#include "locomotion/data.hpp"

namespace sinew::detail {

/// `sort_clips` for a body that has been measured. Throws `Error`.
LocomotionClips sort_clips(const Character& character, const Body& body,
                           const LocomotionClips& stated);
/// Returns for each clip why it would have no role if it has none, in a few words.
std::vector<std::string> explain_clips(const Character& character);

}  // namespace sinew::detail
