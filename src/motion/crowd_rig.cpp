#include <algorithm>

#include "motion/clip_keys.hpp"
#include "motion/repertoire_data.hpp"
#include "motion/small_joints.hpp"
#include "runtime/influences.hpp"
#include "runtime/inside.hpp"
#include "sinew/motion/crowd.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/skinning.hpp"

namespace sinew {

CrowdRig::CrowdRig(const Repertoire& repertoire, const Model& whole, float min_reach)
    : skeleton(data_of(repertoire).skeleton),
      clips(data_of(repertoire).clips),
      model(whole),
      guides_(std::make_shared<detail::Guides>(data_of(repertoire).guides)) {
  if (!(min_reach > 0)) return;
  const Skeleton& full = data_of(repertoire).skeleton;
  const std::vector<float> reach = detail::find_reach(full, whole);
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
  guides_ = std::make_shared<detail::Guides>(guides_->of_joints(kept));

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
    for (uint32_t v = 0; v < meshes[m].positions.size(); ++v) {
      detail::for_each_influence(whole.meshes[m], v, [&](uint16_t old_entry, float weight) {
        const auto entry = static_cast<uint16_t>(places[whole.skin[old_entry].joint]);
        for (auto same = influences.rbegin(); same != influences.rend() && same->vertex == v;
             ++same) {
          if (same->entry == entry) same->weight += std::exchange(weight, 0);
        }
        influences.push_back({v, entry, weight});
      });
    }
    Mesh& mesh = model.meshes[m];
    mesh.positions = meshes[m].positions;
    mesh.normals = meshes[m].normals;
    mesh.targets.clear();
    set_influences(mesh, influences, 0);
  }
}

}  // namespace sinew
