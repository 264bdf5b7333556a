#include "asset/skin_gauge.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/influences.hpp"
#include "runtime/measure.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/skinning.hpp"

namespace sinew {

/// As a share of the character's size, which is about what a face moves.
constexpr float unseen_morph_reach = 0.02F;

SkinGauge::SkinGauge(const Skeleton& skeleton, const Model& model)
    : boxes_(skeleton.size()), morph_reach_(skeleton.morphs().size()) {
  const ModelPose rest = to_model(skeleton, skeleton.rest_pose());
  size_ = detail::measure_size(skeleton, model, rest);

  std::vector<float> scales;
  for (size_t j = 0; j < skeleton.size(); ++j) {
    // Every joint has a shell, about a wrist's thickness on a human, for what may be hung on it.
    const float scale = scales.emplace_back(rest.joints[j].largest_scale());
    const Vec3 shell{scale > 1e-9F ? 0.015F * size_ / scale : 0};
    boxes_[j] = {-shell, shell};
  }
  for (const Mesh& mesh : model.meshes) {
    for (uint32_t v = 0; v < mesh.positions.size(); ++v) {
      detail::for_each_influence(mesh, v, [&](uint16_t index, float /*weight*/) {
        const SkinEntry& entry = model.skin[index];
        boxes_[entry.joint].add(entry.inverse_bind.point(mesh.positions[v]));
      });
    }
    for (const MorphTarget& target : mesh.targets) {
      float& reach = morph_reach_[target.morph];
      for (size_t i = 0; i < target.vertices.size(); ++i) {
        const uint32_t v = target.vertices[i];
        detail::for_each_influence(mesh, v, [&](uint16_t index, float /*weight*/) {
          const SkinEntry& entry = model.skin[index];
          const Vec3 offset = entry.inverse_bind.vector(target.positions[i]);
          boxes_[entry.joint].add(entry.inverse_bind.point(mesh.positions[v]) + offset);
          reach = std::max(reach, glm::length(offset) * scales[entry.joint]);
        });
      }
    }
  }
  // A host that draws its own meshes gives no targets, and its morphs must still be kept.
  std::replace(morph_reach_.begin(), morph_reach_.end(), 0.0F, unseen_morph_reach * size_);
}

float SkinGauge::distance(const ModelPose& a, const ModelPose& b) const {
  float farthest_squared = 0;
  for (size_t j = 0; j < boxes_.size(); ++j) {
    Affine difference;
    for (size_t r = 0; r < 3; ++r) difference.rows[r] = a.joints[j].rows[r] - b.joints[j].rows[r];
    for (int corner = 0; corner < 8; ++corner) {
      const Vec3 gap = difference.point(boxes_[j].corner(corner));
      farthest_squared = std::max(farthest_squared, glm::dot(gap, gap));
    }
  }
  float distance = std::sqrt(farthest_squared);
  for (size_t m = 0; m < morph_reach_.size(); ++m) {
    distance += std::abs(a.morph_weights[m] - b.morph_weights[m]) * morph_reach_[m];
  }
  return distance;
}

std::vector<Vec3> SkinGauge::levers(const Skeleton& skeleton, const LocalPose& pose) const {
  const ModelPose model = to_model(skeleton, pose);
  std::vector<float> reach(skeleton.size());
  std::vector<Vec3> levers(skeleton.size());
  for (size_t j = skeleton.size(); j-- > 0;) {
    for (int corner = 0; corner < 8; ++corner)
      reach[j] = std::max(reach[j], glm::length(model.joints[j].vector(boxes_[j].corner(corner))));
    const int parent = skeleton.parents()[j];
    const Vec3 scale = glm::abs(pose.joint(j).scale);
    levers[j] = {2 * reach[j], parent == no_parent ? 1 : model.joints[parent].largest_scale(),
                 reach[j] / std::max(std::min({scale.x, scale.y, scale.z}), 1e-6F)};
    if (parent == no_parent) continue;
    const float bone =
        glm::distance(model.joints[j].translation(), model.joints[parent].translation());
    reach[parent] = std::max(reach[parent], bone + reach[j]);
  }
  return levers;
}

}  // namespace sinew
