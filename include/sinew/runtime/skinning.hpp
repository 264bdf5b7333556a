#pragma once

#include <span>

#include "sinew/math/bounds.hpp"
#include "sinew/runtime/model.hpp"
#include "sinew/runtime/pose.hpp"
#include "sinew/runtime/simd.hpp"

/// Skinning on the CPU, in the way that each mesh says.
namespace sinew {

struct SkinningJob {
  /// From `to_palette`. It must have every entry that the mesh names; that is not checked.
  std::span<const Affine> palette;
  /// The pose's. Empty leaves the morphs out.
  std::span<const float> morph_weights;
  /// The results, in the palette's space: one of each for each vertex. Normals are of unit length,
  /// and stay square to the surface under non-uniform scale.
  std::span<Vec3> positions;
  std::span<Vec3> normals;
};

/// Applies the morphs, then every influence. Allocates nothing.
void skin(const Mesh& mesh, const SkinningJob& job, Flavour flavour = Flavour::exact);

/// The same for a batch of characters that share a mesh.
void skin(const Mesh& mesh, std::span<const SkinningJob> jobs, Flavour flavour = Flavour::exact);

struct SkinnedMesh {
  std::vector<Vec3> positions;
  std::vector<Vec3> normals;
};

/// Every mesh of a model, in model space. This one allocates.
std::vector<SkinnedMesh> skin(const Model& model, const ModelPose& pose);

/// The tight box of those vertices that a face uses, in the meshes that are not hidden. A mesh with
/// no face counts whole.
Bounds skinned_bounds(const Model& model, const ModelPose& pose);

}  // namespace sinew
