#pragma once

#include <map>
#include <optional>

#include "sinew/runtime/model.hpp"
#include "sinew/runtime/skeleton.hpp"

namespace sinew {

/// Returns the palette entries that have weight in a mesh, in rising order.
std::vector<uint16_t> entries_of(const Mesh& mesh);

/// Whether a mesh is carried whole by a node that is no bone, and so needs no skin.
bool is_rigid(const Skeleton& skeleton, const Model& model, std::span<const uint16_t> entries);

/// A model binds each mesh in a space of its own. Other programs expect one pose in which all of a
/// skeleton's meshes were bound.
struct BindPose {
  /// For each joint, from model space in that pose to the joint's own.
  std::vector<Affine> inverse_binds;
  /// From a mesh's space to model space in that pose. A mesh is missing if it is rigid, or if it
  /// was bound in another pose than the meshes before it.
  std::map<const Mesh*, Affine> spaces;
  /// The bones, and any other joint that those meshes follow, in rising order.
  std::vector<size_t> joints;
};

BindPose find_bind_pose(const Skeleton& skeleton, const Model& model);

}  // namespace sinew
