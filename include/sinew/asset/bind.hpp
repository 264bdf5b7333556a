#pragma once

#include <string>
#include <vector>

#include "sinew/asset/asset.hpp"
#include "sinew/result.hpp"
#include "sinew/runtime/character.hpp"

namespace sinew {

/// Says which joint of a clip drives which of the character, where the guess is wrong or there is
/// none.
struct JointPair {
  std::string from;
  /// Empty to leave `from` out.
  std::string to;
  /// What errors call it, such as "map.txt:3".
  std::string place;
  /// The name of the one file of clips that the pair is for, or empty if it is for all.
  std::string file;
};

struct BoundTakes {
  std::vector<Take> takes;
  Binding binding;
  std::vector<std::string> warnings;
};

/// The takes of `clips`, moved onto the character, whose own clips do not matter.
///
/// On the same rig they are copied, though the nodes above the hips may differ in any way.
/// Otherwise they are retargeted: by anatomy if both rigs are humanoids, and else joint by joint
/// from the rest poses. Morphs go by name. Of `map`, the pairs count whose `from` the clips' rig
/// has. The result is measured, and a poor one gets a warning.
///
/// It is an error when the takes move nothing of the character, or miss most of it.
Result<BoundTakes> bind_takes(const Asset& clips, const Character& character,
                              std::span<const JointPair> map = {});

}  // namespace sinew
