#pragma once

#include "sinew/runtime/character.hpp"

/// Makes a character from the host's own data, with no file and no importer. To have Sinew compress
/// curves within an error bound, find a humanoid's roles or retarget, fill in an `Asset` and call
/// `compile` instead.
namespace SINEW_EXPORT sinew {

/// A clip as whole poses, which playback joins with straight lines.
struct ClipKeys {
  std::string name;
  /// In order of time, from 0. Start each pose as a copy of `Skeleton::rest_pose()`.
  std::vector<KeyPose> keys;
  /// Frames a second. The lengths of blends are counted in these frames.
  float frame_rate = 30;
};

/// What a character is made of.
struct CharacterParts {
  /// What messages call it.
  std::string name = "the character";
  /// Each joint must come after its parent.
  std::vector<Joint> joints;
  std::vector<ClipKeys> clips;
  std::vector<Morph> morphs;
  /// It may be empty. A host that draws with its own meshes needs only the `skin`, for palettes.
  Model model;
  /// The roles of its joints, for constraints that default to them.
  Humanoid humanoid;
  /// The horizontal axis that it faces along in model space.
  Vec3 forward = z_axis;
};

/// Builds the clips, and measures the character's size and each clip's travel. The error names the
/// joint, clip, key or mesh that is at fault.
Result<Character> make_character(CharacterParts parts);

/// Checks that a character which was filled in by hand is safe to play and to draw: that its lists
/// pair up, every index is in range and every number is finite. The error names what is not.
Result<void> check_character(const Character& character);

}  // namespace sinew
