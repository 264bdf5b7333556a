#include "formats/triangulate.hpp"

#include <algorithm>

namespace sinew {
namespace {

/// Whether both halves of a quad face the same way when it is cut from its first corner.
bool is_cut_from_first_corner(std::span<const Vec3> positions, std::span<const uint32_t> quad) {
  const Vec3 first = positions[quad[0]];
  const Vec3 diagonal = positions[quad[2]] - first;
  return glm::dot(glm::cross(positions[quad[1]] - first, diagonal),
                  glm::cross(diagonal, positions[quad[3]] - first)) > 0;
}

}  // namespace

void triangulate(std::span<const Vec3> positions, std::span<const uint32_t> polygon,
                 std::vector<uint32_t>& indices) {
  if (polygon.size() < 3) return;
  if (polygon.size() == 3)
    return void(indices.insert(indices.end(), polygon.begin(), polygon.end()));
  if (polygon.size() == 4 && is_cut_from_first_corner(positions, polygon)) {
    return void(indices.insert(
        indices.end(), {polygon[0], polygon[1], polygon[2], polygon[0], polygon[2], polygon[3]}));
  }
  std::vector<uint32_t> ring(polygon.begin(), polygon.end());
  const Vec3 origin = positions[ring[0]];
  Vec3 normal{0};
  for (size_t i = 2; i < ring.size(); ++i) {
    normal += glm::cross(positions[ring[i - 1]] - origin, positions[ring[i]] - origin);
  }
  const auto turns_left = [&](uint32_t a, uint32_t b, uint32_t c) {
    return glm::dot(glm::cross(positions[b] - positions[a], positions[c] - positions[a]), normal);
  };

  // Cuts off ears: convex corners with no other corner inside. That can take the cube of the
  // corner count, so a huge polygon, like whatever has no ear left, becomes a fan.
  constexpr size_t max_corners = 512;
  size_t tip = 1;
  for (size_t misses = 0; ring.size() > 3 && ring.size() <= max_corners && misses < ring.size();) {
    tip %= ring.size();
    const uint32_t a = ring[(tip + ring.size() - 1) % ring.size()];
    const uint32_t b = ring[tip];
    const uint32_t c = ring[(tip + 1) % ring.size()];
    const auto inside = [&](uint32_t p) {
      const Vec3 at = positions[p];
      return at != positions[a] && at != positions[b] && at != positions[c] &&
             turns_left(a, b, p) >= 0 && turns_left(b, c, p) >= 0 && turns_left(c, a, p) >= 0;
    };
    if (turns_left(a, b, c) > 0 && std::none_of(ring.begin(), ring.end(), inside)) {
      indices.insert(indices.end(), {a, b, c});
      ring.erase(ring.begin() + static_cast<std::ptrdiff_t>(tip));
      misses = 0;
    } else {
      ++tip;
      ++misses;
    }
  }
  for (size_t i = 2; i < ring.size(); ++i)
    indices.insert(indices.end(), {ring[0], ring[i - 1], ring[i]});
}

}  // namespace sinew
