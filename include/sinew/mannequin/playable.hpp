#pragma once

#include "sinew/locomotion/description.hpp"

namespace SINEW_EXPORT sinew {

/// Sorts a character's clips into the roles that `clips` leaves empty, and retargets the
/// mannequin's onto it for those that none suits. So a character with no clips at all can walk,
/// strafe, turn, jump, crouch, vault and step up. The new clips come after its own, with names such
/// as "mannequin jump". Borrowed side steps, back-pedals and turns get the upper body of the
/// character's own clips. A creature borrows nothing.
///
/// Returns the character with them, and leaves the roles in `clips`.
Result<Character> add_locomotion_clips(Character character, LocomotionClips& clips,
                                       const LocomotionWork& work = {});

/// Retargets the mannequin's get-up from the back and that from the front onto a humanoid, unless
/// it has such a clip of its own. A ragdoll then finds them.
Result<Character> add_get_up_clips(Character character);

/// Calls `add_locomotion_clips`, `add_get_up_clips` if there is to be a ragdoll, and then
/// `LocomotionDescription::make`.
Result<LocomotionDescription> make_playable(const Character& character,
                                            LocomotionOptions options = {});

}  // namespace sinew
