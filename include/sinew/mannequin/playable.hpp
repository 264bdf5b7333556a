#pragma once

#include "sinew/actor/locomotion_description.hpp"

namespace SINEW_EXPORT sinew {

/// Sorts a biped's clips into the roles that `clips` leaves empty, and retargets the mannequin's
/// onto it for those that none suits. So a character with no clips at all can walk, strafe, turn
/// and jump. The new clips come after its own, with names such as "mannequin jump".
///
/// Returns the character with them, and leaves every role filled in `clips`.
Result<Character> add_locomotion_clips(Character character, LocomotionClips& clips);

/// Calls `add_locomotion_clips`, and then `LocomotionDescription::make`.
Result<LocomotionDescription> make_playable(const Character& character,
                                            LocomotionOptions options = {});

}  // namespace sinew
