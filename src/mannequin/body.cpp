#include "mannequin/body.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "mannequin/flesh.hpp"
#include "mannequin/surface.hpp"
#include "sinew/math/curve.hpp"

namespace sinew::mannequin {
namespace {

enum Paint : uint32_t { shell, accent, dark };

std::vector<Material> make_materials() {
  return {{.name = "shell",
           .color = {0.82F, 0.70F, 0.56F, 1},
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

/// A stroke on the face as seen from the front, and its mirror image: round-ended, `width` across,
/// and sagging by `sag` in the middle.
Field face_stroke(Vec2 from, Vec2 to, float width, float sag = 0) {
  return [=](Vec3 point) {
    const Vec2 p = Vec2{on_left(point)} - from;
    const Vec2 span = to - from;
    const float u = std::clamp(glm::dot(p, span) / glm::dot(span, span), 0.0F, 1.0F);
    const float gap = glm::distance(p, span * u - Vec2{0, 4 * sag * u * (1 - u)});
    return std::max(gap - width / 2, 0.03F - point.z);
  };
}

/// Negative above a line that runs from the forehead, around the ears, to the nape.
float hair(Vec3 p) {
  const float fringe = 1.728F - 0.10F * p.x - 3 * std::min(p.x * p.x, 0.01F);
  const float line = 1.595F + 0.083F * smoothstep(-0.060F, -0.012F, p.z) +
                     (fringe - 1.678F) * smoothstep(0.025F, 0.070F, p.z);
  return line - p.y;
}

/// A T-shirt, trousers, shoes, hair and a face.
std::vector<Coat> make_coats(const Rig& rig, const ModelPose& bind) {
  const Affine to_arm = inverse(bind.joints[rig.joint("Arm")]);
  const auto bare_arm = [=](Vec3 point) {
    const Vec3 in_arm = to_arm.point(on_left(point));
    return std::min(in_arm.x - 0.15F, in_arm.y + 0.11F);
  };
  const auto shirt = [=](Vec3 p) {
    return std::max(
        {0.98F - p.y, p.y - 1.484F + 0.4F * p.z - 3 * std::min(p.x * p.x, 0.01F), bare_arm(p)});
  };
  const auto trousers = [=](Vec3 p) {
    return std::max({p.y - 1.0F + 0.1F * p.z, 0.105F - p.y, bare_arm(p)});
  };
  return {{shirt, accent},
          {trousers, dark},
          {[](Vec3 p) { return p.y - 0.024F; }, accent},
          {hair, dark},
          {face_stroke({0.035F, 1.655F}, {0.035F, 1.666F}, 0.019F), dark},
          {face_stroke({0.024F, 1.693F}, {0.050F, 1.690F}, 0.007F, -0.003F), dark},
          {face_stroke({-0.024F, 1.600F}, {0.024F, 1.600F}, 0.0065F, 0.009F), dark}};
}

/// Small triangles for the fingers and the face, large ones for the trunk and the legs.
Field make_edge_lengths(const Rig& rig, const ModelPose& bind) {
  const Vec3 knuckle = bind.joints[rig.joint("HandMiddle1")].translation();
  const Vec3 shoulder = bind.joints[rig.joint("Arm")].translation();
  const Vec3 elbow = bind.joints[rig.joint("ForeArm")].translation();
  return [=](Vec3 point) {
    const Vec3 p = on_left(point);
    const auto near = [&](Vec3 centre, float radius, float length) {
      return length + 0.3F * std::max(glm::distance(p, centre) - radius, 0.0F);
    };
    return std::min({0.0275F, near(knuckle, 0.09F, 0.0105F), near(shoulder, 0.08F, 0.019F),
                     near(elbow, 0.1F, 0.019F), near({0, 1.67F, 0}, 0.13F, 0.015F),
                     near({0.036F, 1.675F, 0.10F}, 0.024F, 0.0048F),
                     near({0, 1.605F, 0.108F}, 0.03F, 0.0048F),
                     near({0.16F, 0, 0.05F}, 0.13F, 0.019F)});
  };
}

/// The four strongest joints of each vertex, after averaging with its neighbours.
std::vector<Influence> make_influences(const Flesh& flesh, const Surface& surface) {
  std::vector<std::vector<float>> weights;
  for (const Vec3 position : surface.positions) weights.push_back(flesh.weights(position));
  const size_t joints = weights[0].size();
  for (int pass = 0; pass < 3; ++pass) {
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
      extract_surface(distance, {{-0.8F, -0.03F, -0.2F}, {0.8F, 1.85F, 0.25F}}, 0.009F);
  const Field edge_length = make_edge_lengths(rig, bind);
  remesh(surface, distance, edge_length);
  paint(surface, make_coats(rig, bind));

  Model model{.materials = make_materials()};
  for (uint32_t j = 0; j < bind.joints.size(); ++j)
    model.skin.push_back({j, inverse(bind.joints[j])});
  Mesh& mesh = model.meshes.emplace_back(Mesh{.name = "body",
                                              .positions = surface.positions,
                                              .file_vertex_count = surface.positions.size()});
  for (const Vec3 position : mesh.positions) {
    mesh.normals.push_back(field_normal(distance, position, 0.6F * edge_length(position)));
  }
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
