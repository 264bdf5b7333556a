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
    if (side == 1) return add_quads(low);
    const float half = static_cast<float>(side) * cell_ / 2;
    if (std::abs(distance_(point(low) + half)) > 1.8F * half) return;
    for (int corner = 0; corner < 8; ++corner)
      visit(low + corner_offset(corner) * (side / 2), side / 2);
  }

  /// At the mean of the points where the cell's edges cross the surface.
  uint32_t vertex(Index cell) {
    const auto [entry, is_new] = vertices_.try_emplace(flat(cell), surface_.positions.size());
    if (!is_new) return entry->second;
    Vec4 sum{0};
    for (int corner = 0; corner < 8; ++corner) {
      for (const int bit : {1, 2, 4}) {
        const Index a = cell + corner_offset(corner);
        const Index b = cell + corner_offset(corner | bit);
        if ((value(a) < 0) == (value(b) < 0)) continue;
        sum += Vec4{glm::mix(point(a), point(b), value(a) / (value(a) - value(b))), 1};
      }
    }
    surface_.positions.push_back(Vec3{sum} / sum.w);
    return entry->second;
  }

  /// Joins the four cells around each edge from this corner that crosses the surface.
  void add_quads(Index at) {
    for (int axis = 0; axis < 3; ++axis) {
      const bool inside = value(at) < 0;
      if (inside == (value(at + corner_offset(1 << axis)) < 0)) continue;
      const Index u = corner_offset(1 << (axis + (inside ? 1 : 2)) % 3);
      const Index v = corner_offset(1 << (axis + (inside ? 2 : 1)) % 3);
      const std::array quad{vertex(at), vertex(at - u), vertex(at - u - v), vertex(at - v)};
      surface_.triangles.push_back({{quad[0], quad[1], quad[2]}});
      surface_.triangles.push_back({{quad[0], quad[2], quad[3]}});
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

Vec3 field_normal(const Field& distance, Vec3 point) {
  constexpr float step = 0.001F;
  Vec3 rise{0};
  for (const Vec3 corner : {Vec3{1, 1, 1}, Vec3{1, -1, -1}, Vec3{-1, 1, -1}, Vec3{-1, -1, 1}}) {
    rise += corner * distance(point + corner * step);
  }
  return normalize_or(rise, y_axis);
}

}  // namespace sinew::mannequin
