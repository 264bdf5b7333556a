#pragma once

#include "locomotion/matching/usable.hpp"

namespace sinew::detail {

std::vector<ClipId> clip_ids(const Character& character, std::span<const std::string> names);

/// Fills in the takes and the method of some stated roles. Throws `Error`.
void pick_takes(const Character& character, const Body& body, const LocomotionWork& work,
                LocomotionClips& clips);

struct KeptTrack {
  ClipId clip;
  uint64_t identity;
  std::shared_ptr<const TakeTrack> track;
};
/// Returns the tracks of the takes that a character would match with no set-up.
std::vector<KeptTrack> tracks_to_keep(const Character& character);

}  // namespace sinew::detail
