#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sinew/result.hpp"
#include "sinew/runtime/avatar.hpp"
#include "sinew/runtime/clip.hpp"
#include "sinew/runtime/humanoid.hpp"
#include "sinew/runtime/model.hpp"

namespace SINEW_EXPORT sinew {

/// What the user says of a stretch of a clip, for motion matching. A later range overrides an
/// earlier one. One that is not left out is used, even if its motion does not look like locomotion.
struct ClipRange {
  /// Seconds of the clip.
  float from = 0;
  float to = 0;
  bool leave_out = false;
  /// With a tag, it plays only while that tag is preferred.
  std::string tag;
  /// How much it is preferred to others. At 1 it wins over a match that is somewhat better, and a
  /// negative number makes it a last resort.
  float favour = 0;
};

/// Where a clip came from, and what was measured when it was compiled.
struct ClipInfo {
  /// The take's name or, for a file's only clip, the file's name without its extension.
  std::string name;
  std::string take;
  std::string file;
  /// The farthest that the skin strays from where the file's curves put it, in metres.
  float error = 0;
  /// The clip's root motion over the ground from its first key to its last, in model space.
  Vec3 travel{0};
  /// Whether the last pose meets the first, `travel` aside.
  bool loops = false;
  /// The frames a second at which the file was made.
  float frame_rate = 30;
  std::vector<ClipRange> ranges;
};

/// How the takes of another file were moved onto a character.
struct Binding {
  std::string file;
  /// How the takes were moved, in words, such as "copied" or "retargeted as a humanoid".
  std::string method;
  /// The file's joint, and the character's that it drives.
  std::vector<std::pair<std::string, std::string>> pairs;
  /// The file's bones that drive nothing, and the character's that nothing drives.
  std::vector<std::string> left_out;
  std::vector<std::string> at_rest;
  /// The share of the skin's area that the file's clips drive, from 0 to 1. For a character with no
  /// mesh it is the share of its bones.
  float skin_driven = 1;
  /// The largest change in a bone's length that the clips did not ask for, as a fraction of it.
  float stretch = 0;
  /// The widest angle between a limb and the file's, in radians.
  float stray = 0;
  /// The character's limbs that nothing drives, such as "left arm", or "Tail" for a creature.
  std::vector<std::string> undriven;
  /// The next four are measured only for humanoids that are retargeted by anatomy.
  /// The most that the skin of a bone is rolled about it from how the file's lies, on average over
  /// all the file's clips, in radians.
  float roll = 0;
  /// The most that the direction of travel differs from the file's, in radians. Each is taken
  /// against the way that its own body faces.
  float veer = 0;
  /// The most that the trunk leans away from the file's, in radians.
  float lean = 0;
  /// The height of the lowest skin over the floor in metres, in the clip and at the moment where
  /// that is farthest from the file's. It is negative in the floor.
  float floor_gap = 0;
};

/// A skeleton with its looks and its clips, ready to play. Share it: playing never changes it.
struct Character {
  std::string name;
  Skeleton skeleton;
  /// The meshes and materials. It is never null, and has no mesh when the file has none.
  std::shared_ptr<const Model> model = std::make_shared<Model>();
  std::vector<Clip> clips;
  /// The name and the measurements of each clip, in the order of `clips`.
  std::vector<ClipInfo> clip_info;
  /// A report of the retargeting, one for each file of clips.
  std::vector<Binding> bindings;
  /// The diagonal of the character's bounding box at rest, in metres. Error bounds are relative to
  /// it.
  float size = 0;
  /// The format of the character's file, such as "FBX 7.4, binary".
  std::string format;
  /// The file's unit of length, in metres. Everything here is already converted.
  float file_unit = 1;
  /// What was wrong with the files but did not stop them from loading, a line each.
  std::vector<std::string> warnings;
  /// Which joint has which role. It is empty for a character that is no humanoid.
  Humanoid humanoid;
  /// The horizontal axis that it faces along in model space: +Z for most files, and -Z for VRM 0.x.
  Vec3 forward = z_axis;
  /// The spring bones, expressions and eyes of a VRM.
  Avatar avatar;

  /// Finds a clip by its name, or else its index in digits, or else its take's name. The error
  /// lists the names.
  Result<ClipId> clip_id(std::string_view wanted) const;
  /// Finds a joint by its name, in which a namespace such as "mixamorig:" may be left out. If no
  /// joint has that name, it may be a role's, such as "leftHand".
  Result<size_t> joint_id(std::string_view wanted) const;
  /// Finds an expression of the avatar by name. The error suggests the nearest.
  Result<size_t> expression_id(std::string_view wanted) const;
};

}  // namespace sinew
