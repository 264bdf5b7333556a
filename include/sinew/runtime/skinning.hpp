#pragma once

#include <span>

#include "sinew/math/bounds.hpp"
#include "sinew/runtime/model.hpp"
#include "sinew/runtime/pose.hpp"
#include "sinew/runtime/simd.hpp"

/// Skinning on the CPU, in the way that each mesh says.
namespace SINEW_EXPORT sinew {

/// The input and the output of skinning one mesh in one pose.
struct SkinningJob {
  /// The matrices from `to_palette`. They must include every entry that the mesh names; that is not
  /// checked.
  std::span<const Affine> palette;
  /// The pose's morph weights. If the list is empty, morphs are left out.
  std::span<const float> morph_weights;
  /// The results, in the palette's space: one of each for each vertex. Normals are of unit length,
  /// and stay perpendicular to the surface under non-uniform scale.
  std::span<Vec3> positions;
  std::span<Vec3> normals;
};

/// Skins a mesh: it applies the morphs, and then every influence. It allocates nothing.
void skin(const Mesh& mesh, const SkinningJob& job, Flavour flavour = Flavour::exact);

/// Skins a mesh once for each of many characters that share it.
void skin(const Mesh& mesh, std::span<const SkinningJob> jobs, Flavour flavour = Flavour::exact);

/// The vertices of one mesh in one pose, in model space.
struct SkinnedMesh {
  std::vector<Vec3> positions;
  std::vector<Vec3> normals;
};

/// Returns every mesh of a model in a pose. It allocates the results.
std::vector<SkinnedMesh> skin(const Model& model, const ModelPose& pose);

/// Returns the tight box of those vertices that a face uses, in the meshes that are not hidden. A
/// mesh with no face counts whole.
Bounds skinned_bounds(const Model& model, const ModelPose& pose);

}  // namespace sinew
