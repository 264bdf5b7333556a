#pragma once

#include "sinew/asset/frames.hpp"

/// Motion as datasets, motion models and pose estimators lay it out, in and out. docs/datasets.md
/// describes the layouts.
namespace SINEW_EXPORT sinew {

/// Says what the numbers of a frame are.
enum class ArrayLayout {
  /// The positions of SMPL's first 22 joints, of all its 24, of Human3.6M's 17, of COCO's 17, and
  /// of MediaPipe's 33 landmarks.
  smpl22,
  smpl24,
  h36m,
  coco,
  mediapipe,
  /// HumanML3D's 263 features.
  humanml3d,
  /// The axis-angles of SMPL's 24 joints or its first 22, of SMPL-H's 52, and of SMPL-X's 55.
  smpl,
  smplh,
  smplx,
};

/// The layouts' names, which are those above, in that order.
std::span<const std::string_view> layout_names();
/// Returns the layout of that name. The error lists them all.
Result<ArrayLayout> find_layout(std::string_view name);
/// Returns the names of a layout's joints, in its order. They end with a null, and are never freed.
std::vector<std::string_view> joint_names(ArrayLayout layout);

/// One clip as an array. What is not stated is found from the numbers, and a warning says so.
struct MotionArray {
  std::string name;
  /// [frames, joints, 3], [frames, joints, 4] with a confidence last, or [frames, numbers].
  std::vector<size_t> shape;
  /// In row-major order. A NaN is a gap.
  std::vector<float> values;
  /// For positions: empty, or a score from 0 to 1 for each joint of each frame.
  std::vector<float> confidences;
  /// For axis-angles: empty, or SMPL's `trans` for each frame.
  std::vector<Vec3> translations;
  std::optional<ArrayLayout> layout;
  std::optional<float> frame_rate;
  /// The metres in a unit of length.
  std::optional<float> unit;
  std::optional<UpAxis> up;
};

/// Returns a humanoid with the array as its one take. Retarget it like any other asset. An error
/// and the warnings do not name the array.
Result<Asset> make_asset(const MotionArray& array);

/// Returns a humanoid's take in a layout, facing +Z at rest. Positions are those of the character's
/// own joints, in metres with Y up. Axis-angles are for a body of SMPL's build, with Z up as in
/// AMASS.
Result<MotionArray> to_array(const Character& character, const Take& take, ArrayLayout layout,
                             float frame_rate);

}  // namespace sinew
