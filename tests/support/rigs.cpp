#include "support/rigs.hpp"

#include "sinew/math/rotation.hpp"

namespace sinew::test {

Skeleton random_skeleton(Dice& dice, size_t joints, size_t morphs) {
  std::vector<Joint> list;
  for (size_t j = 0; j < joints; ++j) {
    Transform rest{dice.vector(0.3F), dice.rotation()};
    if (dice.index(4) == 0) rest.scale += dice.vector(0.3F);
    if (dice.index(8) == 0) rest.scale.y *= -1;
    list.push_back({"joint" + std::to_string(j), static_cast<int>(dice.index(j + 1)) - 1, rest});
  }
  return Skeleton(list, std::vector<Morph>(morphs, {"morph", 0.25F}));
}

std::vector<KeyPose> random_keys(Dice& dice, const Skeleton& skeleton, size_t count) {
  std::vector<KeyPose> keys(count, {0, skeleton.rest_pose()});
  for (size_t k = 1; k < count; ++k) keys[k].time = keys[k - 1].time + dice.number(0.005F, 0.3F);
  for (size_t j = 0; j < skeleton.size(); ++j) {
    const size_t kind = dice.index(6);
    Transform local = skeleton.joints()[j].rest;
    if (kind == 0) local.translation += dice.vector(0.1F);
    for (KeyPose& key : keys) {
      const Quat turn = axis_angle(glm::normalize(dice.vector(1)), 0.4F);
      if (kind >= 2)
        local.rotation =
            glm::normalize(turn * local.rotation) * (dice.index(2) == 0 ? 1.0F : -1.0F);
      if (kind == 4) local.translation += dice.vector(0.1F);
      if (kind == 5) local.scale *= 1.0F + dice.vector(0.05F);
      key.pose.set_joint(j, local);
    }
  }
  for (KeyPose& key : keys) {
    for (float& weight : key.pose.morph_weights()) weight = dice.number(0, 1);
  }
  return keys;
}

std::vector<SkinEntry> random_skin(Dice& dice, const Skeleton& skeleton, size_t entries) {
  std::vector<SkinEntry> skin;
  skin.reserve(entries);
  for (size_t e = 0; e < entries; ++e) {
    skin.push_back({static_cast<uint32_t>(dice.index(skeleton.size())),
                    to_affine({dice.vector(1), dice.rotation(), 1.0F + dice.vector(0.2F)})});
  }
  return skin;
}

Mesh random_mesh(Dice& dice, size_t vertices, size_t entries, size_t morphs,
                 std::vector<Influence>& influences) {
  Mesh mesh;
  for (uint32_t m = 0; m < morphs; ++m) mesh.targets.push_back({.morph = m});
  for (uint32_t v = 0; v < vertices; ++v) {
    mesh.positions.push_back(dice.vector(1));
    mesh.normals.push_back(glm::normalize(dice.vector(1)));
    for (size_t left = 1 + dice.index(11); left > 0; --left) {
      influences.push_back({v, static_cast<uint16_t>(dice.index(entries)), dice.number(0.01F, 3)});
    }
    for (MorphTarget& target : mesh.targets) {
      if (dice.index(2) == 0) continue;
      target.vertices.push_back(v);
      target.positions.push_back(dice.vector(0.2F));
      target.normals.push_back(dice.vector(0.1F));
    }
  }
  set_influences(mesh, influences, 0);
  return mesh;
}

Skeleton chain(const std::vector<std::string>& names) {
  std::vector<Joint> joints;
  joints.reserve(names.size());
  for (const std::string& name : names)
    joints.push_back({name, static_cast<int>(joints.size()) - 1, {y_axis}});
  return Skeleton(joints);
}

}  // namespace sinew::test
