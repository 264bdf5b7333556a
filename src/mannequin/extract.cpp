#include <algorithm>
#include <cmath>
#include <unordered_map>

#include <glm/ext/vector_int3.hpp>

#include "mannequin/surface.hpp"

namespace sinew::mannequin {
namespace {

using Index = glm::ivec3;

Index corner_offset(int corner) { return {corner & 1, corner >> 1 & 1, corner >> 2}; }

class Extractor {
 public:
  Extractor(const Field& distance, const Bounds& bounds, float cell)
      : distance_(distance),
        origin_(bounds.min),
        cell_(cell),
        size_(bounds.extent() / cell + 3.0F) {
    values_.resize(flat(size_ - 1) + 1, NAN);
  }

  Surface run() && {
    int side = 1;
    while (side < size_.x || side < size_.y || side < size_.z) side *= 2;
    visit(Index{0}, side);
    return std::move(surface_);
  }

 private:
  size_t flat(Index i) const {
    return (static_cast<size_t>(i.z) * size_.y + static_cast<size_t>(i.y)) * size_.x + i.x;
  }
  Vec3 point(Index i) const { return origin_ + Vec3(i) * cell_; }

  float value(Index i) {
    float& known = values_[flat(i)];
    if (std::isnan(known)) known = distance_(point(i));
    return known;
  }

  /// Halves a cube of cells until it is one cell, or too far from the surface to hold any of it.
  void visit(Index low, int side) {
    if (low.x >= size_.x - 1 || low.y >= size_.y - 1 || low.z >= size_.z - 1) return;
    if (side == 1) return add_cell(low);
    const float half = static_cast<float>(side) * cell_ / 2;
    if (std::abs(distance_(point(low) + half)) > 1.8F * half) return;
    for (int corner = 0; corner < 8; ++corner)
      visit(low + corner_offset(corner) * (side / 2), side / 2);
  }

  /// Where the surface crosses the edge between two corners of a cell.
  uint32_t vertex(Index cell, int from_corner, int to_corner) {
    const Index a = cell + corner_offset(std::min(from_corner, to_corner));
    const Index b = cell + corner_offset(std::max(from_corner, to_corner));
    const size_t edge = 8 * flat(a) + static_cast<size_t>(from_corner ^ to_corner);
    const auto [entry, is_new] = vertices_.try_emplace(edge, surface_.positions.size());
    if (is_new) {
      // Keeping off the corners keeps every triangle's area, and so its normal.
      const float along = std::clamp(value(a) / (value(a) - value(b)), 0.1F, 0.9F);
      surface_.positions.push_back(glm::mix(point(a), point(b), along));
    }
    return entry->second;
  }

  /// A cube can be crossed in ways that pinch the surface; its six tetrahedra cannot.
  void add_cell(Index cell) {
    constexpr std::array<int, 7> around_diagonal{1, 3, 2, 6, 4, 5, 1};
    for (size_t t = 0; t < 6; ++t) {
      std::array<int, 4> corners{0, around_diagonal[t], around_diagonal[t + 1], 7};
      // Brings those inside to the front. Each swap turns the tetrahedron inside out.
      size_t inside = 0;
      bool inverted = false;
      for (size_t c = 0; c < 4; ++c) {
        if (value(cell + corner_offset(corners[c])) >= 0) continue;
        inverted = inverted != (c != inside);
        std::swap(corners[c], corners[inside++]);
      }
      const auto cut = [&](size_t from, size_t to) {
        return vertex(cell, corners[from], corners[to]);
      };
      const auto add = [&](std::array<uint32_t, 3> triangle) {
        if (inverted) std::swap(triangle[1], triangle[2]);
        surface_.triangles.push_back({triangle});
      };
      if (inside == 1) add({cut(0, 1), cut(0, 2), cut(0, 3)});
      if (inside == 3) add({cut(0, 3), cut(1, 3), cut(2, 3)});
      if (inside != 2) continue;
      add({cut(0, 2), cut(0, 3), cut(1, 3)});
      add({cut(0, 2), cut(1, 3), cut(1, 2)});
    }
  }

  const Field& distance_;
  Vec3 origin_;
  float cell_;
  Index size_;
  std::vector<float> values_;
  std::unordered_map<size_t, uint32_t> vertices_;
  Surface surface_;
};

}  // namespace

Surface extract_surface(const Field& distance, const Bounds& bounds, float cell) {
  return Extractor(distance, bounds, cell).run();
}

Vec3 field_normal(const Field& distance, Vec3 point, float step) {
  Vec3 rise{0};
  for (const Vec3 axis : {x_axis, y_axis, z_axis}) {
    rise += axis * (distance(point + axis * step) - distance(point - axis * step));
  }
  return normalize_or(rise, y_axis);
}

}  // namespace sinew::mannequin
