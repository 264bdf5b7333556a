#include "mannequin/body.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "mannequin/flesh.hpp"
#include "mannequin/surface.hpp"

namespace sinew::mannequin {
namespace {

enum Paint : uint32_t { shell, accent, dark };

std::vector<Material> make_materials() {
  return {{.name = "shell",
           .color = {0.80F, 0.73F, 0.62F, 1},
           .specular = Vec3{0.10F},
           .shininess = 40},
          {.name = "accent",
           .color = {0.85F, 0.19F, 0.06F, 1},
           .specular = Vec3{0.04F},
           .shininess = 16},
          {.name = "dark",
           .color = {0.025F, 0.05F, 0.10F, 1},
           .specular = Vec3{0.06F},
           .shininess = 24}};
}

Vec3 on_left(Vec3 point) { return {std::abs(point.x), point.y, point.z}; }

constexpr float eye_height = 1.688F;

/// A rounded rectangle on the face, as seen from the front.
Field face_patch(Vec2 centre, Vec2 half_size, float rounding) {
  return [=](Vec3 point) {
    const Vec2 beyond = glm::abs(Vec2{on_left(point)} - centre) - half_size + rounding;
    const float outside = glm::length(glm::max(beyond, 0.0F)) - rounding;
    return std::max(outside, 0.03F - point.z);
  };
}

/// A T-shirt, trousers, shoes, and a visor with eyes.
std::vector<Coat> make_coats(const Rig& rig, const ModelPose& bind) {
  const Affine to_arm = inverse(bind.joints[rig.joint("Arm")]);
  const auto bare_arm = [=](Vec3 point) {
    const Vec3 in_arm = to_arm.point(on_left(point));
    return std::min(in_arm.x - 0.15F, in_arm.y + 0.11F);
  };
  const auto shirt = [=](Vec3 p) {
    const float collar =
        std::min(p.y - 1.482F + 0.42F * p.z, std::max(0.085F - std::abs(p.x), p.y - 1.53F));
    return std::max({0.99F - p.y, collar, bare_arm(p)});
  };
  const auto trousers = [=](Vec3 p) {
    return std::max({p.y - 1.01F + 0.1F * p.z, 0.135F - p.y, bare_arm(p)});
  };
  return {{shirt, accent},
          {trousers, dark},
          {[](Vec3 p) { return p.y - 0.024F; }, accent},
          {face_patch({0, eye_height}, {0.074F, 0.034F}, 0.030F), dark},
          {face_patch({0.033F, eye_height}, {0.0105F, 0.017F}, 0.0104F), shell}};
}

/// Small triangles for the fingers and the face, large ones for the trunk and the legs.
Field make_edge_lengths(const Rig& rig, const ModelPose& bind) {
  const Vec3 knuckle = bind.joints[rig.joint("HandMiddle1")].translation();
  return [=](Vec3 point) {
    const Vec3 p = on_left(point);
    const auto near = [&](Vec3 centre, float radius, float length) {
      return length + 0.22F * std::max(glm::distance(p, centre) - radius, 0.0F);
    };
    return std::min({0.031F, near(knuckle, 0.09F, 0.0105F), near({0, 1.67F, 0}, 0.12F, 0.018F),
                     near({0.035F, eye_height, 0.105F}, 0.025F, 0.0075F),
                     near({0.16F, 0, 0.05F}, 0.13F, 0.021F)});
  };
}

/// The four strongest joints of each vertex, after averaging with its neighbours.
std::vector<Influence> make_influences(const Flesh& flesh, const Surface& surface) {
  std::vector<std::vector<float>> weights;
  for (const Vec3 position : surface.positions) weights.push_back(flesh.weights(position));
  const size_t joints = weights[0].size();
  for (int pass = 0; pass < 2; ++pass) {
    std::vector<std::vector<float>> sums = weights;
    for (const Surface::Triangle& triangle : surface.triangles) {
      for (size_t c = 0; c < 3; ++c) {
        const std::vector<float>& neighbour = weights[triangle.corners[(c + 1) % 3]];
        std::vector<float>& sum = sums[triangle.corners[c]];
        for (size_t j = 0; j < joints; ++j) sum[j] += 0.25F * neighbour[j];
      }
    }
    for (std::vector<float>& sum : sums) {
      const float total = std::accumulate(sum.begin(), sum.end(), 0.0F);
      for (float& weight : sum) weight /= total;
    }
    weights = std::move(sums);
  }

  std::vector<Influence> influences;
  for (uint32_t v = 0; v < weights.size(); ++v) {
    for (int rank = 0; rank < 4; ++rank) {
      const auto strongest = std::max_element(weights[v].begin(), weights[v].end());
      influences.push_back({v, static_cast<uint16_t>(strongest - weights[v].begin()), *strongest});
      *strongest = 0;
    }
  }
  return influences;
}

}  // namespace

Model make_body(const Rig& rig) {
  const Flesh flesh(rig);
  const ModelPose& bind = flesh.bind_pose();
  const Field distance = [&](Vec3 point) { return flesh.distance(point); };
  // The grid has to be fine enough to pass between the fingers.
  Surface surface =
      extract_surface(distance, {{-0.8F, -0.03F, -0.2F}, {0.8F, 1.85F, 0.25F}}, 0.008F);
  remesh(surface, distance, make_edge_lengths(rig, bind));
  paint(surface, make_coats(rig, bind));

  Model model{.materials = make_materials()};
  for (uint32_t j = 0; j < bind.joints.size(); ++j)
    model.skin.push_back({j, inverse(bind.joints[j])});
  Mesh& mesh = model.meshes.emplace_back(Mesh{.name = "body",
                                              .positions = surface.positions,
                                              .file_vertex_count = surface.positions.size()});
  for (const Vec3 position : mesh.positions)
    mesh.normals.push_back(field_normal(distance, position));
  for (const uint32_t colour : {shell, accent, dark}) {
    const auto first = static_cast<uint32_t>(mesh.indices.size());
    for (const auto& [corners, painted] : surface.triangles) {
      if (painted == colour)
        mesh.indices.insert(mesh.indices.end(), corners.begin(), corners.end());
    }
    mesh.parts.push_back({first, static_cast<uint32_t>(mesh.indices.size()) - first, colour});
  }
  set_influences(mesh, make_influences(flesh, surface), 0);
  return model;
}

}  // namespace sinew::mannequin
