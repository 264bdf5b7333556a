#include "asset/simplify.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#ifdef SINEW_MESHOPT
#include <meshoptimizer.h>
#endif

#include "sinew/math/bounds.hpp"

namespace sinew {
namespace {

/// The indices of each part.
using Parts = std::vector<std::vector<uint32_t>>;

#ifdef SINEW_MESHOPT
/// Keeps the rims between the parts, which show from near by.
Parts simplify_apart(const Mesh& mesh, float share) {
  Parts parts;
  for (const MeshPart& part : mesh.parts) {
    std::vector<uint32_t>& indices = parts.emplace_back(part.index_count);
    indices.resize(
        meshopt_simplify(indices.data(), mesh.indices.data() + part.first_index, part.index_count,
                         &mesh.positions[0].x, mesh.positions.size(), sizeof(Vec3),
                         static_cast<size_t>(static_cast<float>(part.index_count) * share), 0.004F,
                         meshopt_SimplifyLockBorder, nullptr));
  }
  return parts;
}

std::vector<uint32_t> fewer_triangles(const Mesh& mesh, size_t wanted) {
  std::vector<uint32_t> indices(mesh.indices.size());
  const float* const positions = &mesh.positions[0].x;
  size_t count =
      meshopt_simplify(indices.data(), mesh.indices.data(), mesh.indices.size(), positions,
                       mesh.positions.size(), sizeof(Vec3), wanted, 1, 0, nullptr);
  // Seams and loose parts can stop it early.
  if (count > 2 * wanted)
    count =
        meshopt_simplifySloppy(indices.data(), mesh.indices.data(), mesh.indices.size(), positions,
                               mesh.positions.size(), sizeof(Vec3), wanted, 1, nullptr);
  indices.resize(count);
  return indices;
}
#else
Parts simplify_apart(const Mesh& /*mesh*/, float /*share*/) { return {}; }

/// With no meshoptimizer, as in the browser: all vertices in a cell of a grid become its first.
std::vector<uint32_t> fewer_triangles(const Mesh& mesh, size_t wanted) {
  Bounds box;
  for (const Vec3 position : mesh.positions) box.add(position);
  std::vector<uint32_t> indices = mesh.indices;
  for (int cells = 128; indices.size() > 2 * wanted && cells > 12 && box.diagonal() > 0;
       cells = cells * 4 / 5) {
    std::map<std::array<int, 4>, uint32_t> firsts;
    indices.clear();
    for (size_t i = 0; i < mesh.indices.size(); i += 3) {
      std::array<uint32_t, 3> corners{};
      for (size_t c = 0; c < 3; ++c) {
        const uint32_t v = mesh.indices[i + c];
        const glm::ivec3 cell{(mesh.positions[v] - box.min) / box.diagonal() *
                              static_cast<float>(cells)};
        // The two sides of a thin limb stay apart.
        const int side =
            (mesh.normals[v].z > 0 ? 1 : 0) + (mesh.normals[v].x + mesh.normals[v].y > 0 ? 2 : 0);
        corners[c] = firsts.try_emplace({cell.x, cell.y, cell.z, side}, v).first->second;
      }
      if (corners[0] != corners[1] && corners[1] != corners[2] && corners[0] != corners[2])
        indices.insert(indices.end(), corners.begin(), corners.end());
    }
  }
  return indices;
}
#endif

/// No crack opens between the parts. Each triangle goes to the one that most of its corners were
/// in.
Parts simplify_whole(const Mesh& mesh, float share) {
  std::vector<size_t> part_of(mesh.positions.size());
  for (size_t p = 0; p < mesh.parts.size(); ++p) {
    for (const uint32_t v :
         std::span(mesh.indices).subspan(mesh.parts[p].first_index, mesh.parts[p].index_count))
      part_of[v] = p;
  }
  constexpr size_t least = 36;
  const std::vector<uint32_t> all = fewer_triangles(
      mesh, std::max(static_cast<size_t>(static_cast<float>(mesh.indices.size()) * share), least));
  Parts parts(mesh.parts.size());
  for (size_t i = 0; i < all.size(); i += 3) {
    std::vector<uint32_t>& part =
        parts[part_of[all[part_of[all[i + 1]] == part_of[all[i + 2]] ? i + 1 : i]]];
    part.insert(part.end(), {all[i], all[i + 1], all[i + 2]});
  }
  return parts;
}

void simplify(Mesh& mesh, float share) {
  Parts parts = share >= 0.1F ? simplify_apart(mesh, share) : Parts{};
  if (parts.empty()) parts = simplify_whole(mesh, share);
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
