#pragma once

#include "asset/retarget/rig.hpp"
#include "sinew/asset/bind.hpp"

namespace sinew {

/// A line of a map, with its names looked up. `to` is absent for a joint that is left out.
struct Correction {
  retarget::Slot from = retarget::absent;
  retarget::Slot to = retarget::absent;
};

/// The lines of a map that are for this file of clips, and that `guess` does not follow already.
/// `roles` is the file's table. Throws `Error` for a joint that the character lacks.
std::vector<Correction> find_corrections(std::span<const JointPair> map, const Asset& clips,
                                         const Humanoid& roles, const Character& character,
                                         const Binding& guess);

/// A pair that has a role on one rig gives it to the other. Where both have one, `trust_source`
/// says which is right.
void correct_roles(std::span<const Correction> corrections, bool trust_source, Humanoid& source,
                   Humanoid& target);

/// Throws `Error` for a line that is of none of the files.
void check_map(std::span<const JointPair> map, std::span<const Asset> clip_files);

}  // namespace sinew
