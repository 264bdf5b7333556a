#pragma once

#include "locomotion/data.hpp"

namespace sinew::detail {

/// `sort_clips` for a body that has been measured. It also cuts cycles out of the takes, and adds
/// them to the character and to the roles. Throws `Error`.
LocomotionClips complete_clips(Character& character, const Body& body,
                               const LocomotionClips& stated, const LocomotionWork& work);
/// Returns for each of some clips why it would have no role, in a few words.
std::vector<std::string> explain_clips(const Character& character, std::span<const ClipId> clips);

}  // namespace sinew::detail
