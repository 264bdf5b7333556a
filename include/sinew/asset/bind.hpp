#pragma once

#include <string>
#include <vector>

#include "sinew/asset/asset.hpp"
#include "sinew/result.hpp"
#include "sinew/runtime/character.hpp"

namespace SINEW_EXPORT sinew {

/// Says which joint of a clip drives which joint of the character. It overrides the pairing that
/// retargeting would guess.
struct JointPair {
  /// The name of a joint of the clip's rig.
  std::string from;
  /// The name of the character's joint, or empty to leave `from` out.
  std::string to;
  /// Where the pair was written, for error messages, such as "map.txt:3".
  std::string place;
  /// The name of the one file of clips that the pair is for, or empty if it is for all.
  std::string file;
};

/// The takes of one file after retargeting, with a report of how they were moved.
struct BoundTakes {
  std::vector<Take> takes;
  Binding binding;
  std::vector<std::string> warnings;
};

/// Returns the takes of `clips`, retargeted onto the character. The character's own clips do not
/// matter.
///
/// Takes of the same rig are copied, though the nodes above the hips may differ in any way. Other
/// takes are retargeted by anatomy if both rigs are humanoids, and else joint by joint from the
/// rest poses. Morphs are paired by name. A pair in `map` applies if the clips' rig has its `from`.
/// The result is measured, and a poor one gets a warning.
///
/// It is an error when the takes move nothing of the character, or miss most of it.
Result<BoundTakes> bind_takes(const Asset& clips, const Character& character,
                              std::span<const JointPair> map = {});

}  // namespace sinew
