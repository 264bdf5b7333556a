#include "runtime/measure.hpp"

#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/sample.hpp"
#include "sinew/runtime/skinning.hpp"

namespace sinew::detail {
namespace {

ModelPose pose_at(const Skeleton& skeleton, const Clip& clip, float time) {
  LocalPose local;
  sample(skeleton, clip, time, local);
  return to_model(skeleton, local);
}

/// The first joint that is elsewhere at the end and carries most of the bones with it: the hips,
/// or a root above them.
std::optional<size_t> find_traveller(const Skeleton& skeleton, const ModelPose& first,
                                     const ModelPose& last) {
  std::vector<size_t> carried(skeleton.size());
  size_t bones = 0;
  for (size_t j = skeleton.size(); j-- > 0;) {
    const Joint& joint = skeleton.joints()[j];
    carried[j] += joint.bone ? 1 : 0;
    bones += joint.bone ? 1 : 0;
    if (joint.parent != no_parent) carried[static_cast<size_t>(joint.parent)] += carried[j];
  }
  for (size_t j = 0; j < skeleton.size(); ++j) {
    const float moved = glm::distance(first.joints[j].translation(), last.joints[j].translation());
    if (2 * carried[j] > bones && moved > 1e-5F) return j;
  }
  return std::nullopt;
}

/// Returns the mean movement of a rig whose bones have no bone above them, and zero for any other.
Vec3 travel_of_loose_bones(const Skeleton& skeleton, const ModelPose& first,
                           const ModelPose& last) {
  const std::span<const Joint> joints = skeleton.joints();
  Vec3 sum{0};
  float bones = 0;
  for (size_t j = 0; j < joints.size(); ++j) {
    if (!joints[j].bone) continue;
    if (joints[j].parent != no_parent && joints[static_cast<size_t>(joints[j].parent)].bone)
      return Vec3{0};
    sum += last.joints[j].translation() - first.joints[j].translation();
    ++bones;
  }
  return sum / std::max(bones, 1.0F);
}

}  // namespace

float measure_size(const Skeleton& skeleton, const Model& model, const ModelPose& rest) {
  Bounds bounds = skinned_bounds(model, rest);
  if (bounds.empty()) {
    for (size_t j = 0; j < skeleton.size(); ++j) {
      if (skeleton.joints()[j].bone) bounds.add(rest.joints[j].translation());
    }
  }
  // A lone point has no size of its own to be relative to.
  return bounds.diagonal() > 0 ? bounds.diagonal() : 1;
}

ClipEnds find_ends(const Skeleton& skeleton, const Clip& clip) {
  ClipEnds ends{pose_at(skeleton, clip, 0), pose_at(skeleton, clip, clip.duration())};
  auto& [first, last, travel] = ends;
  if (const std::optional<size_t> hips = find_traveller(skeleton, first, last))
    travel = horizontal(last.joints[*hips].translation() - first.joints[*hips].translation());
  else
    travel = horizontal(travel_of_loose_bones(skeleton, first, last));
  for (size_t j = 0; j < last.joints.size(); ++j) {
    // A mesh's node or a camera beside the rig stays where it is.
    if (last.joints[j] == first.joints[j] && !skeleton.joints()[j].bone) continue;
    last.joints[j] = to_affine({.translation = -travel}) * last.joints[j];
  }
  return ends;
}

}  // namespace sinew::detail
