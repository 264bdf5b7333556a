#include "runtime/measure.hpp"

#include "runtime/influences.hpp"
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

/// The first joint that is elsewhere at the end and carries the body with it: the hips, or a root
/// above them.
std::optional<size_t> find_traveller(const Character& character, const ModelPose& first,
                                     const ModelPose& last) {
  const std::vector<bool> carriers = find_body_carriers(character);
  for (size_t j = 0; j < carriers.size(); ++j) {
    const float moved = glm::distance(first.joints[j].translation(), last.joints[j].translation());
    if (carriers[j] && moved > 1e-5F) return j;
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

Bounds bones_at_rest(const Skeleton& skeleton) {
  Bounds bones;
  for (size_t j = 0; j < skeleton.size(); ++j) {
    if (skeleton.joints()[j].bone) bones.add(skeleton.rest_in_model(j).translation);
  }
  return bones;
}

float measure_size(const Skeleton& skeleton, const Model& model, const ModelPose& rest) {
  Bounds bounds = skinned_bounds(model, rest);
  if (bounds.empty() || !skin_shows_body(skeleton, model)) bounds.add(bones_at_rest(skeleton));
  // A lone point has no size of its own to be relative to.
  return bounds.diagonal() > 0 ? bounds.diagonal() : 1;
}

std::vector<bool> find_body_carriers(const Character& character) {
  const Skeleton& skeleton = character.skeleton;
  std::vector<size_t> carried(skeleton.size());
  size_t bones = 0;
  for (size_t j = skeleton.size(); j-- > 0;) {
    const Joint& joint = skeleton.joints()[j];
    carried[j] += joint.bone ? 1 : 0;
    bones += joint.bone ? 1 : 0;
    if (joint.parent != no_parent) carried[static_cast<size_t>(joint.parent)] += carried[j];
  }
  const std::optional<size_t> hips = character.humanoid.joint(Role::hips);
  std::vector<bool> carriers(skeleton.size());
  for (size_t j = 0; j < skeleton.size(); ++j)
    carriers[j] = hips ? skeleton.carries(j, *hips) : 2 * carried[j] > bones;
  return carriers;
}

bool skin_shows_body(const Skeleton& skeleton, const Model& model) {
  // A rig of a few bones is a prop, whose mesh is what there is to see.
  constexpr size_t min_body_bones = 10;
  constexpr float min_covered_share = 0.25F;
  std::vector<bool> followed(skeleton.size());
  bool draws = false;
  for (const Mesh& mesh : model.meshes) {
    if (mesh.indices.empty()) continue;
    draws = true;
    for (size_t v = 0; v < mesh.positions.size(); ++v)
      followed[model.skin[heaviest_entry(mesh, v)].joint] = true;
  }
  Bounds covered;
  size_t bones = 0;
  for (size_t j = skeleton.size(); j-- > 0;) {
    const Joint& joint = skeleton.joints()[j];
    if (!joint.bone && followed[j] && joint.parent != no_parent) followed[joint.parent] = true;
    if (!joint.bone) continue;
    ++bones;
    if (followed[j]) covered.add(skeleton.rest_in_model(j).translation);
  }
  return draws && (bones < min_body_bones ||
                   covered.diagonal() >= min_covered_share * bones_at_rest(skeleton).diagonal());
}

ClipEnds find_ends(const Character& character, const Clip& clip) {
  const Skeleton& skeleton = character.skeleton;
  ClipEnds ends{pose_at(skeleton, clip, 0), pose_at(skeleton, clip, clip.duration())};
  auto& [first, last, travel] = ends;
  if (const std::optional<size_t> hips = find_traveller(character, first, last))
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
