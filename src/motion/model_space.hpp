#pragma once

#include "sinew/runtime/mix.hpp"

/// Layers that blend in model space. Only the joints at which a mask's share rises need any work,
/// since those under them come along.
namespace sinew::detail {

struct ModelSpaceJoint {
  size_t joint;
  /// Its parent's place in the list, if it has one.
  std::optional<size_t> parent;
  bool share_rises;
};
/// Parents come first.
using ModelSpaceJoints = std::vector<ModelSpaceJoint>;

/// Throws `Error` if there are more than 64.
ModelSpaceJoints find_model_space_joints(const Skeleton& skeleton, const JointMask& mask);

/// Changes the rotations of `over`, so that laying them over `under` gives those joints the
/// rotations in model space that they had in `over`. Both are the rotation planes of a pose.
void keep_in_model_space(const ModelSpaceJoints& joints, const JointMask& mask, float weight,
                         const float* under, float* over);

}  // namespace sinew::detail
