#include "sinew/runtime/skinning.hpp"

#include <algorithm>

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

}  // namespace

void skin(const Mesh& mesh, const SkinningJob& job, Flavour flavour) {
  const size_t count = mesh.positions.size();
  require(mesh.normals.size() == count && mesh.first_group.size() == count + 1,
          "a mesh needs a normal and influences for each vertex");
  require(job.positions.size() == count && job.normals.size() == count,
          "skinning needs room for one position and one normal a vertex");
  const bool morphed = apply_morphs(mesh, job);
  detail::kernels(flavour).skin(mesh, morphed ? job.positions.data() : mesh.positions.data(),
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
  for (const SkinnedMesh& mesh : skin(model, pose)) {
    for (const Vec3 position : mesh.positions) bounds.add(position);
  }
  return bounds;
}

}  // namespace sinew
