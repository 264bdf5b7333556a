#include "sinew/runtime/model.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/require.hpp"

namespace sinew {

void set_influences(Mesh& mesh, std::span<const Influence> influences, uint16_t fallback) {
  struct Tally {
    uint32_t count = 0;
    double total = 0;
  };
  const auto counts = [](const Influence& i) { return i.weight > 0 && std::isfinite(i.weight); };
  std::vector<Tally> tallies(mesh.positions.size());
  for (const Influence& influence : influences) {
    require(influence.vertex < tallies.size(), "an influence names a vertex that the mesh lacks");
    if (!counts(influence)) continue;
    ++tallies[influence.vertex].count;
    tallies[influence.vertex].total += influence.weight;
  }

  mesh.first_group.assign(1, 0);
  for (Tally& tally : tallies) {
    mesh.first_group.push_back(mesh.first_group.back() + std::max(1U, (tally.count + 3) / 4));
    tally.count = 0;
  }
  mesh.groups.assign(mesh.first_group.back(), {{fallback, fallback, fallback, fallback}, {1}});
  for (const Influence& influence : influences) {
    if (!counts(influence)) continue;
    Tally& tally = tallies[influence.vertex];
    InfluenceGroup& group = mesh.groups[mesh.first_group[influence.vertex] + tally.count / 4];
    group.entries[tally.count % 4] = influence.entry;
    group.weights[tally.count % 4] = static_cast<float>(influence.weight / tally.total);
    ++tally.count;
  }
}

std::vector<Vec3> smooth_normals(std::span<const Vec3> positions,
                                 std::span<const uint32_t> indices) {
  std::vector<Vec3> normals(positions.size(), Vec3{0});
  for (size_t i = 0; i + 2 < indices.size(); i += 3) {
    const Vec3 a = positions[indices[i]];
    const Vec3 area = glm::cross(positions[indices[i + 1]] - a, positions[indices[i + 2]] - a);
    for (const uint32_t vertex : indices.subspan(i, 3)) normals[vertex] += area;
  }
  for (Vec3& normal : normals) normal = normalize_or(normal, y_axis);
  return normals;
}

}  // namespace sinew
