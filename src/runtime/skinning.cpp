#include "sinew/runtime/skinning.hpp"

#include <algorithm>
#include <utility>

#include "runtime/dual_quaternion.hpp"
#include "runtime/influences.hpp"
#include "runtime/kernels/kernels.hpp"
#include "runtime/require.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew {
namespace {

/// Writes the morphed vertices to the job's output, unless no morph has any weight.
bool apply_morphs(const Mesh& mesh, const SkinningJob& job) {
  if (job.morph_weights.empty()) return false;
  bool morphed = false;
  for (const MorphTarget& target : mesh.targets) {
    require(target.morph < job.morph_weights.size(), "the morph weights are of another skeleton");
    const float weight = job.morph_weights[target.morph];
    if (weight == 0) continue;
    if (!morphed) {
      std::copy(mesh.positions.begin(), mesh.positions.end(), job.positions.begin());
      std::copy(mesh.normals.begin(), mesh.normals.end(), job.normals.begin());
      morphed = true;
    }
    for (size_t i = 0; i < target.vertices.size(); ++i) {
      job.positions[target.vertices[i]] += target.positions[i] * weight;
      job.normals[target.vertices[i]] += target.normals[i] * weight;
    }
  }
  return morphed;
}

void skin_dual(const Mesh& mesh, const Vec3* positions, const Vec3* normals,
               const SkinningJob& job) {
  // Splitting a matrix costs far more than blending it, and neighbours share their joints.
  constexpr size_t slots = 128;
  std::array<detail::DualMatrix, slots> split;
  std::array<int, slots> held{};
  held.fill(-1);
  for (size_t v = 0; v < mesh.positions.size(); ++v) {
    detail::DualMatrix sum;
    detail::for_each_influence(mesh, v, [&](uint16_t entry, float weight) {
      const size_t slot = entry % slots;
      if (std::exchange(held[slot], entry) != entry)
        split[slot] = detail::DualMatrix(job.palette[entry]);
      sum.add(split[slot], weight);
    });
    const Affine matrix = sum.matrix();
    job.positions[v] = matrix.point(positions[v]);
    job.normals[v] = detail::turn_normal(matrix, normals[v]);
  }
}

}  // namespace

void skin(const Mesh& mesh, const SkinningJob& job, Flavour flavour) {
  const size_t count = mesh.positions.size();
  require(mesh.normals.size() == count && mesh.first_group.size() == count + 1,
          "a mesh needs a normal and influences for each vertex");
  require(job.positions.size() == count && job.normals.size() == count,
          "skinning needs room for one position and one normal a vertex");
  const bool morphed = apply_morphs(mesh, job);
  const auto kernel = mesh.skinning == Skinning::linear ? detail::kernels(flavour).skin : skin_dual;
  kernel(mesh, morphed ? job.positions.data() : mesh.positions.data(),
         morphed ? job.normals.data() : mesh.normals.data(), job);
}

void skin(const Mesh& mesh, std::span<const SkinningJob> jobs, Flavour flavour) {
  for (const SkinningJob& job : jobs) skin(mesh, job, flavour);
}

std::vector<SkinnedMesh> skin(const Model& model, const ModelPose& pose) {
  std::vector<Affine> palette(model.skin.size());
  to_palette(model.skin, pose, palette);
  std::vector<SkinnedMesh> meshes;
  for (const Mesh& mesh : model.meshes) {
    SkinnedMesh& out = meshes.emplace_back();
    out.positions.resize(mesh.positions.size());
    out.normals.resize(mesh.positions.size());
    skin(mesh, {palette, pose.morph_weights, out.positions, out.normals});
  }
  return meshes;
}

Bounds skinned_bounds(const Model& model, const ModelPose& pose) {
  Bounds bounds;
  const std::vector<SkinnedMesh> posed = skin(model, pose);
  for (size_t m = 0; m < posed.size(); ++m) {
    const Mesh& mesh = model.meshes[m];
    if (mesh.hidden) continue;
    std::vector<uint8_t> used(mesh.positions.size(), mesh.indices.empty() ? 1 : 0);
    for (const uint32_t vertex : mesh.indices) used.at(vertex) = 1;
    for (size_t v = 0; v < used.size(); ++v) {
      if (used[v] != 0) bounds.add(posed[m].positions[v]);
    }
  }
  return bounds;
}

}  // namespace sinew
