#include "asset/simplify.hpp"

#include <algorithm>

#include "asset/meshopt.hpp"

namespace sinew {
namespace {

/// The indices of each part.
using Parts = std::vector<std::vector<uint32_t>>;

/// Of so many indices, in whole triangles.
size_t share_of(size_t indices, float share) {
  return static_cast<size_t>(static_cast<float>(indices) * share) / 3 * 3;
}

/// Keeps the rims between the parts, which show from near by.
Parts simplify_apart(const Mesh& mesh, float share) {
  Parts parts;
  for (const MeshPart& part : mesh.parts) {
    parts.push_back(meshopt::simplify(
        std::span(mesh.indices).subspan(part.first_index, part.index_count), mesh.positions,
        {.indices = share_of(part.index_count, share), .error = 0.004F, .keeps_rims = true}));
  }
  return parts;
}

/// No crack opens between the parts. Each triangle goes to the one that most of its corners were
/// in.
Parts simplify_whole(const Mesh& mesh, float share) {
  std::vector<size_t> part_of(mesh.positions.size());
  for (size_t p = 0; p < mesh.parts.size(); ++p) {
    for (const uint32_t v :
         std::span(mesh.indices).subspan(mesh.parts[p].first_index, mesh.parts[p].index_count))
      part_of[v] = p;
  }
  constexpr size_t min_indices = 36;
  const std::vector<uint32_t> all = meshopt::simplify(
      mesh.indices, mesh.positions, {std::max(share_of(mesh.indices.size(), share), min_indices)});
  Parts parts(mesh.parts.size());
  for (size_t i = 0; i < all.size(); i += 3) {
    std::vector<uint32_t>& part =
        parts[part_of[all[part_of[all[i + 1]] == part_of[all[i + 2]] ? i + 1 : i]]];
    part.insert(part.end(), {all[i], all[i + 1], all[i + 2]});
  }
  return parts;
}

void simplify(Mesh& mesh, float share) {
  const Parts parts = share >= 0.1F ? simplify_apart(mesh, share) : simplify_whole(mesh, share);
  mesh.indices.clear();
  for (size_t p = 0; p < parts.size(); ++p) {
    mesh.parts[p].first_index = static_cast<uint32_t>(mesh.indices.size());
    mesh.parts[p].index_count = static_cast<uint32_t>(parts[p].size());
    mesh.indices.insert(mesh.indices.end(), parts[p].begin(), parts[p].end());
  }
}

}  // namespace

Model simplify(Model model, float share) {
  for (Mesh& mesh : model.meshes) {
    if (share > 0 && share < 1 && mesh.indices.size() > 72 && !mesh.parts.empty())
      simplify(mesh, share);
  }
  return model;
}

}  // namespace sinew
