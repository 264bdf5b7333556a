#include "motion/model_space.hpp"

#include "math/nlerp.hpp"
#include "sinew/result.hpp"

namespace sinew::detail {
namespace {

constexpr size_t max_model_space_joints = 64;

}  // namespace

ModelSpaceJoints find_model_space_joints(const Skeleton& skeleton, const JointMask& mask) {
  const auto share_rises = [&](size_t joint) {
    const int parent = skeleton.parents()[joint];
    return parent != no_parent && mask.joints()[joint] > mask.joints()[parent];
  };
  std::vector<bool> needed(skeleton.size());
  for (size_t j = skeleton.size(); j-- > 0;) {
    needed[j] = needed[j] || share_rises(j);
    if (needed[j] && skeleton.parents()[j] != no_parent) needed[skeleton.parents()[j]] = true;
  }
  ModelSpaceJoints joints;
  std::vector<size_t> places(skeleton.size());
  for (size_t j = 0; j < skeleton.size(); ++j) {
    if (!needed[j]) continue;
    const int parent = skeleton.parents()[j];
    places[j] = joints.size();
    joints.push_back(
        {j, parent != no_parent ? std::optional(places[parent]) : std::nullopt, share_rises(j)});
  }
  if (joints.size() > max_model_space_joints)
    throw Error(
        "a layer in model space may have at most 64 joints in and above its branches' tops");
  return joints;
}

void keep_in_model_space(const ModelSpaceJoints& joints, const JointMask& mask, float weight,
                         const float* under, float* over) {
  const size_t stride = mask.joints().size();
  const auto read = [&](const float* x) {
    return Quat{x[3 * stride], x[0], x[stride], x[2 * stride]};
  };
  // These are in model space: the layer's own pose, and what the blend will come to.
  std::array<Quat, max_model_space_joints> own;
  std::array<Quat, max_model_space_joints> blended;
  for (size_t i = 0; i < joints.size(); ++i) {
    const auto [joint, parent, share_rises] = joints[i];
    const Quat above = parent ? blended[*parent] : no_rotation;
    Quat local = read(over + joint);
    own[i] = parent ? own[*parent] * local : local;
    if (share_rises) {
      local = glm::conjugate(above) * own[i];
      over[joint] = local.x;
      over[joint + stride] = local.y;
      over[joint + 2 * stride] = local.z;
      over[joint + 3 * stride] = local.w;
    }
    blended[i] = above * nlerp(read(under + joint), local, weight * mask.joints()[joint]);
  }
}

}  // namespace sinew::detail
