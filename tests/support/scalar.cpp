#include "support/scalar.hpp"

#include <array>
#include <numeric>

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

namespace sinew::test::scalar {

LocalPose sample(std::span<const KeyPose> keys, float time) {
  if (time >= keys.back().time) return keys.back().pose;
  if (time < 0) return keys.front().pose;
  size_t k = 0;
  while (keys[k + 1].time <= time) ++k;
  const float u = (time - keys[k].time) / (keys[k + 1].time - keys[k].time);
  return blend(std::array{keys[k].pose, keys[k + 1].pose}, std::array{1 - u, u});
}

LocalPose blend(std::span<const LocalPose> poses, std::span<const float> weights) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  LocalPose out = poses[0];
  for (size_t j = 0; j < out.joint_count(); ++j) {
    glm::dvec3 translation{0};
    glm::dvec3 scale{0};
    glm::dquat rotation{0, 0, 0, 0};
    for (size_t i = 0; i < poses.size(); ++i) {
      const Transform input = poses[i].joint(j);
      const double share = weights[i] / total;
      translation += glm::dvec3(input.translation) * share;
      scale += glm::dvec3(input.scale) * share;
      const glm::dquat turn(input.rotation);
      rotation += turn * (glm::dot(rotation, turn) < 0 ? -share : share);
    }
    out.set_joint(j, {translation, Quat(glm::normalize(rotation)), scale});
  }
  for (size_t m = 0; m < out.morph_weights().size(); ++m) {
    double sum = 0;
    for (size_t i = 0; i < poses.size(); ++i) sum += poses[i].morph_weights()[m] * weights[i];
    out.morph_weights()[m] = static_cast<float>(sum / total);
  }
  return out;
}

glm::dmat4 to_matrix(const Transform& transform) {
  return glm::translate(glm::dmat4{1}, glm::dvec3(transform.translation)) *
         glm::mat4_cast(glm::dquat(transform.rotation)) *
         glm::scale(glm::dmat4{1}, glm::dvec3(transform.scale));
}

glm::dmat4 to_matrix(const Affine& affine) {
  return glm::transpose(
      glm::dmat4(affine.rows[0], affine.rows[1], affine.rows[2], Vec4{0, 0, 0, 1}));
}

Affine to_affine(const glm::dmat4& matrix) {
  const glm::dmat4 rows = glm::transpose(matrix);
  return {{rows[0], rows[1], rows[2]}};
}

std::vector<Affine> to_model(const Skeleton& skeleton, const LocalPose& pose) {
  std::vector<Affine> model;
  for (size_t j = 0; j < skeleton.size(); ++j) {
    glm::dmat4 matrix{1};
    for (int up = static_cast<int>(j); up != no_parent; up = skeleton.joints()[up].parent) {
      matrix = to_matrix(pose.joint(static_cast<size_t>(up))) * matrix;
    }
    model.push_back(to_affine(matrix));
  }
  return model;
}

std::vector<Affine> to_palette(std::span<const SkinEntry> skin, std::span<const Affine> model) {
  std::vector<Affine> palette;
  for (const SkinEntry& entry : skin) {
    palette.push_back(to_affine(to_matrix(model[entry.joint]) * to_matrix(entry.inverse_bind)));
  }
  return palette;
}

SkinnedMesh skin(const Mesh& mesh, std::span<const Influence> influences,
                 std::span<const Affine> palette, std::span<const float> morph_weights) {
  SkinnedMesh out{mesh.positions, mesh.normals};
  for (const MorphTarget& target : mesh.targets) {
    for (size_t i = 0; i < target.vertices.size(); ++i) {
      out.positions[target.vertices[i]] += morph_weights[target.morph] * target.positions[i];
      out.normals[target.vertices[i]] += morph_weights[target.morph] * target.normals[i];
    }
  }
  std::vector<glm::dmat4> sums(mesh.positions.size(), glm::dmat4{0});
  for (const Influence& influence : influences) {
    sums[influence.vertex] += to_matrix(palette[influence.entry]) * double{influence.weight};
  }
  for (size_t v = 0; v < sums.size(); ++v) {
    const glm::dmat4 matrix = sums[v] / sums[v][3][3];
    out.positions[v] = matrix * glm::dvec4(out.positions[v], 1);
    out.normals[v] = glm::normalize(glm::transpose(glm::inverse(glm::dmat3(matrix))) *
                                    glm::dvec3(out.normals[v]));
  }
  return out;
}

}  // namespace sinew::test::scalar
