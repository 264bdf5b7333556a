#pragma once

#include "sinew/asset/asset.hpp"
#include "sinew/runtime/character.hpp"

/// Takes from arrays of evenly spaced frames, as motion capture and motion models give them. An
/// array holds the first frame's joints, then the second's, and so on. A value with a NaN in it is
/// a gap, which is filled from the frames round it. An error names the frame and the joint that is
/// at fault.
namespace SINEW_EXPORT sinew {

/// The axis that points up in a file or an array.
enum class UpAxis { y, z };

/// Motion as each joint's transform in its parent's space. An empty array leaves that part at rest.
struct LocalFrames {
  std::string name;
  float frame_rate = 30;
  size_t count = 0;
  std::span<const Quat> rotations;
  std::span<const Vec3> translations;
  std::span<const Vec3> scales;
  /// One for each morph, and not for each joint.
  std::span<const float> morph_weights;
  /// In place of `rotations`: each is an axis times an angle in radians.
  std::span<const Vec3> axis_angles;
  /// The axis that is up for the joints that have no parent.
  UpAxis up = UpAxis::y;
  /// If given, it gets a line on the gaps that were filled.
  std::vector<std::string>* warnings = nullptr;
};

/// Motion as each joint's position in model space, in metres.
struct PositionFrames {
  std::string name;
  float frame_rate = 30;
  std::span<const Vec3> positions;
  /// Empty, or for each position a score from 0 to 1. One under about 0.5 is mostly replaced.
  std::span<const float> confidences;
  /// By default it is found from a humanoid's body.
  std::optional<UpAxis> up;
  /// If given, it gets what `make_take` guessed and filled in. An asset has its own.
  std::vector<std::string>* warnings = nullptr;
};

Result<Take> make_take(const Skeleton& skeleton, const LocalFrames& frames);

/// Finds the rotations that put a character's joints at those positions. Positions do not show how
/// a bone is twisted, so a limb takes that from the bend of its elbow or knee, the spine from the
/// shoulders, and any other bone from its parent.
Result<Take> make_take(const Character& character, const PositionFrames& frames);

/// Returns a rig with one take, for positions that come with no rest pose. It reads only the names
/// and the parents of `joints`. Retarget it like any other asset.
Result<Asset> make_asset(std::vector<Joint> joints, const PositionFrames& frames);

}  // namespace sinew
