#include <algorithm>

#include "motion/clip_keys.hpp"
#include "motion/repertoire_data.hpp"
#include "runtime/inside.hpp"
#include "sinew/motion/crowd.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/skinning.hpp"

namespace sinew {
namespace {

template <class Visit>
void for_each_bond(const Model& model, const Mesh& mesh, Visit visit) {
  for (uint32_t v = 0; v < mesh.positions.size(); ++v) {
    for (uint32_t g = mesh.first_group[v]; g < mesh.first_group[v + 1]; ++g) {
      for (size_t i = 0; i < 4; ++i) {
        if (mesh.groups[g].weights[i] > 0)
          visit(v, model.skin[mesh.groups[g].entries[i]].joint, mesh.groups[g].weights[i]);
      }
    }
  }
}

/// For each joint, how far from it the skin reaches that it moves.
std::vector<float> find_reach(const Skeleton& skeleton, const Model& model) {
  const ModelPose rest = to_model(skeleton, skeleton.rest_pose());
  const std::vector<SkinnedMesh> meshes = skin(model, rest);
  std::vector<float> reach(skeleton.size());
  for (size_t m = 0; m < meshes.size(); ++m) {
    for_each_bond(model, model.meshes[m], [&](uint32_t v, uint32_t joint, float /*weight*/) {
      reach[joint] = std::max(
          reach[joint], glm::distance(meshes[m].positions[v], rest.joints[joint].translation()));
    });
  }
  for (size_t j = skeleton.size(); j-- > 0;) {
    const int parent = skeleton.parents()[j];
    if (parent != no_parent && reach[j] > 0)
      reach[parent] =
          std::max(reach[parent], reach[j] + glm::distance(rest.joints[j].translation(),
                                                           rest.joints[parent].translation()));
  }
  return reach;
}

}  // namespace

CrowdRig::CrowdRig(const Repertoire& repertoire, const Model& whole, float min_reach)
    : skeleton(data_of(repertoire).skeleton), clips(data_of(repertoire).clips), model(whole) {
  if (!(min_reach > 0)) return;
  const Skeleton& full = data_of(repertoire).skeleton;
  const std::vector<float> reach = find_reach(full, whole);
  LocalPose bound = Animator(repertoire).pose();
  std::vector<Joint> joints;
  std::vector<size_t> kept;
  // For each joint, the one that stands in for it.
  std::vector<int> places;
  for (size_t j = 0; j < full.size(); ++j) {
    Joint joint = full.joints()[j];
    if (joint.parent != no_parent) joint.parent = places[joint.parent];
    const bool keeps = joint.parent == no_parent || reach[j] >= min_reach;
    places.push_back(keeps ? static_cast<int>(joints.size()) : joint.parent);
    if (!keeps) continue;
    bound.set_joint(j, joint.rest);
    joints.push_back(joint);
    kept.push_back(j);
  }
  skeleton = Skeleton(joints);

  for (Clip& clip : clips) {
    std::vector<KeyPose> keys = detail::keys_of(full, clip);
    for (KeyPose& key : keys) {
      const LocalPose all = std::exchange(key.pose, skeleton.rest_pose());
      for (size_t j = 0; j < kept.size(); ++j) key.pose.set_joint(j, all.joint(kept[j]));
    }
    clip = detail::from_keys(skeleton, keys, clip);
  }

  const ModelPose pose = to_model(full, bound);
  model.skin.clear();
  for (uint32_t j = 0; j < kept.size(); ++j)
    model.skin.push_back({j, inverse(pose.joints[kept[j]])});
  const std::vector<SkinnedMesh> meshes = skin(whole, pose);
  for (size_t m = 0; m < meshes.size(); ++m) {
    std::vector<Influence> influences;
    for_each_bond(whole, whole.meshes[m], [&](uint32_t v, uint32_t joint, float weight) {
      const auto entry = static_cast<uint16_t>(places[joint]);
      for (auto same = influences.rbegin(); same != influences.rend() && same->vertex == v;
           ++same) {
        if (same->entry == entry) same->weight += std::exchange(weight, 0);
      }
      influences.push_back({v, entry, weight});
    });
    Mesh& mesh = model.meshes[m];
    mesh.positions = meshes[m].positions;
    mesh.normals = meshes[m].normals;
    mesh.targets.clear();
    set_influences(mesh, influences, 0);
  }
}

}  // namespace sinew
