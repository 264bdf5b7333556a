#include "motion/small_joints.hpp"

#include <algorithm>

#include "runtime/influences.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/skinning.hpp"

namespace sinew::detail {

std::vector<float> find_reach(const Skeleton& skeleton, const Model& model) {
  const ModelPose rest = to_model(skeleton, skeleton.rest_pose());
  const std::vector<SkinnedMesh> meshes = skin(model, rest);
  std::vector<float> reach(skeleton.size());
  for (size_t m = 0; m < meshes.size(); ++m) {
    for (size_t v = 0; v < meshes[m].positions.size(); ++v) {
      for_each_influence(model.meshes[m], v, [&](uint16_t entry, float /*weight*/) {
        const uint32_t joint = model.skin[entry].joint;
        reach[joint] = std::max(
            reach[joint], glm::distance(meshes[m].positions[v], rest.joints[joint].translation()));
      });
    }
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

}  // namespace sinew::detail
