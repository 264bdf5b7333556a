#include "scene/outermost.hpp"

#include <algorithm>
#include <map>

#include "runtime/influences.hpp"
#include "sinew/math/bounds.hpp"

namespace sinew::detail {
namespace {

struct Point {
  uint32_t vertex = 0;
  Vec3 position{0};
};

/// Adds to `kept` a few of the points that, in each of many directions, reach to within `slack` of
/// the farthest.
void keep_outermost(std::span<const Point> points, float slack, std::vector<uint32_t>& kept) {
  std::vector<Point> chosen;
  // The directions are from the middle of a cubic lattice to its other points.
  constexpr int side = 5;
  for (int d = 0; d < side * side * side; ++d) {
    const glm::ivec3 step = glm::ivec3(d % side, d / side % side, d / side / side) - side / 2;
    if (step == glm::ivec3(0)) continue;
    const Vec3 direction = glm::normalize(Vec3(step));
    const auto reach = [&](const Point& point) { return glm::dot(point.position, direction); };
    const Point& farthest =
        *std::max_element(points.begin(), points.end(),
                          [&](const Point& a, const Point& b) { return reach(a) < reach(b); });
    const auto will_do = [&](const Point& point) {
      return reach(point) >= reach(farthest) - slack;
    };
    if (std::any_of(chosen.begin(), chosen.end(), will_do)) continue;
    chosen.push_back(farthest);
    kept.push_back(farthest.vertex);
  }
}

/// Returns, in order, those that are outermost with no morph, or with any one morph fully on.
std::vector<uint32_t> find_outermost(const Mesh& mesh) {
  std::vector<bool> used(mesh.positions.size(), mesh.indices.empty());
  for (const uint32_t vertex : mesh.indices) used.at(vertex) = true;
  // By the morph's target, and the entry of the skin.
  std::map<std::pair<const MorphTarget*, uint16_t>, std::vector<Point>> clusters;
  Bounds bounds;
  const auto add = [&](const MorphTarget* target, uint32_t vertex, Vec3 offset) {
    if (!used[vertex]) return;
    clusters[{target, heaviest_entry(mesh, vertex)}].push_back(
        {vertex, mesh.positions[vertex] + offset});
    bounds.add(mesh.positions[vertex]);
  };
  for (uint32_t v = 0; v < used.size(); ++v) add(nullptr, v, Vec3{0});
  for (const MorphTarget& target : mesh.targets) {
    for (size_t i = 0; i < target.vertices.size(); ++i)
      add(&target, target.vertices[i], target.positions[i]);
  }
  std::vector<uint32_t> kept;
  for (const auto& [key, points] : clusters)
    keep_outermost(points, 0.003F * bounds.diagonal(), kept);
  std::sort(kept.begin(), kept.end());
  kept.erase(std::unique(kept.begin(), kept.end()), kept.end());
  return kept;
}

/// `kept` is in order.
Mesh with_only(const Mesh& mesh, std::span<const uint32_t> kept) {
  Mesh part{.first_group = {0}, .skinning = mesh.skinning};
  for (const uint32_t vertex : kept) {
    part.positions.push_back(mesh.positions[vertex]);
    part.normals.push_back(mesh.normals[vertex]);
    for (const InfluenceGroup& group : groups_of(mesh, vertex)) part.groups.push_back(group);
    part.first_group.push_back(static_cast<uint32_t>(part.groups.size()));
  }
  for (const MorphTarget& target : mesh.targets) {
    MorphTarget& moved = part.targets.emplace_back(MorphTarget{target.morph});
    for (size_t i = 0; i < target.vertices.size(); ++i) {
      const auto found = std::lower_bound(kept.begin(), kept.end(), target.vertices[i]);
      if (found == kept.end() || *found != target.vertices[i]) continue;
      moved.vertices.push_back(static_cast<uint32_t>(found - kept.begin()));
      moved.positions.push_back(target.positions[i]);
      moved.normals.push_back(target.normals[i]);
    }
  }
  return part;
}

}  // namespace

Model outermost_vertices(const Model& model) {
  Model outermost{.skin = model.skin};
  for (const Mesh& mesh : model.meshes) {
    if (!mesh.hidden) outermost.meshes.push_back(with_only(mesh, find_outermost(mesh)));
  }
  return outermost;
}

}  // namespace sinew::detail
