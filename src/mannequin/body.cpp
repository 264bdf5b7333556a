#include "mannequin/body.hpp"

#include <algorithm>
#include <numeric>

#include "mannequin/sculpt.hpp"

namespace sinew::mannequin {
namespace {

#if __has_include("baked_surface.inc")
#include "baked_surface.inc"

Surface body_surface(const Rig& /*rig*/, const Flesh& /*flesh*/) {
  Surface surface;
  for (size_t i = 0; i < baked_positions.size(); i += 3)
    surface.positions.emplace_back(baked_positions[i], baked_positions[i + 1],
                                   baked_positions[i + 2]);
  for (size_t i = 0; i < baked_triangles.size(); i += 4)
    surface.triangles.push_back(
        {{baked_triangles[i], baked_triangles[i + 1], baked_triangles[i + 2]},
         baked_triangles[i + 3]});
  return surface;
}
#else
Surface body_surface(const Rig& rig, const Flesh& flesh) { return sculpt(rig, flesh); }
#endif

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

/// The four strongest joints of each vertex, after averaging with its neighbours.
std::vector<Influence> make_influences(const Flesh& flesh, const Surface& surface) {
  std::vector<std::vector<float>> weights;
  weights.reserve(surface.positions.size());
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
  const Surface surface = body_surface(rig, flesh);
  const Field edge_length = make_edge_lengths(rig, bind);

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
