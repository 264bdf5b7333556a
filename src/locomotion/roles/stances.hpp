#pragma once

#include "locomotion/roles/candidate.hpp"
#include "sinew/locomotion/description.hpp"

/// Which clips a stance has, and what for.
namespace sinew::detail {

enum class StancePart { idle, gait, transition };
/// Returns nothing for a clip that a stance has no use for.
std::optional<StancePart> part_in_stance(const Candidate& clip);

/// Fills in the idle, the gaits and the transitions. Throws `Error` for a clip that is none of
/// those.
LocomotionClips sort_stance_clips(const Character& character, const Body& body,
                                  std::span<const std::string> names);

/// Returns the idle and the gaits that crouch, of clips that have no other role.
std::vector<ClipId> pick_crouch(const Body& body, std::span<const Candidate* const> spare);

}  // namespace sinew::detail
