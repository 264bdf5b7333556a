// Local surgery on a closed mesh: isotropic remeshing, and cuts for paint.

#include <algorithm>
#include <cmath>

#include "mannequin/surface.hpp"

namespace sinew::mannequin {
namespace {

using Corners = std::array<uint32_t, 3>;

class Editor {
 public:
  explicit Editor(Surface& surface)
      : positions_(surface.positions), triangles_(surface.triangles), fans_(positions_.size()) {
    for (uint32_t t = 0; t < triangles_.size(); ++t) link(t);
  }

  /// Calls `visit` once for each edge. It may change the mesh; new triangles are not visited.
  template <class Visit>
  void for_each_edge(Visit visit) {
    const size_t count = triangles_.size();
    for (size_t t = 0; t < count; ++t) {
      for (size_t c = 0; c < 3; ++c) {
        const Corners& corners = triangles_[t].corners;
        if (corners[c] < corners[(c + 1) % 3]) visit(corners[c], corners[(c + 1) % 3]);
      }
    }
  }

  void split(uint32_t a, uint32_t b, Vec3 at) {
    const auto middle = static_cast<uint32_t>(positions_.size());
    positions_.push_back(at);
    fans_.emplace_back();
    for (const auto& [from, to] : {std::pair(a, b), std::pair(b, a)}) {
      const uint32_t t = left_of(from, to);
      const uint32_t apex = next(t, to);
      replace(t, {from, middle, apex});
      triangles_.push_back({{middle, to, apex}, triangles_[t].paint});
      link(static_cast<uint32_t>(triangles_.size() - 1));
    }
  }

  /// Merges b into a, unless that would pinch the surface, fold it, or leave an edge over
  /// `max_edge`.
  bool collapse(uint32_t a, uint32_t b, float max_edge) {
    const Vec3 middle = (positions_[a] + positions_[b]) / 2.0F;
    int shared = 0;
    for (const uint32_t t : fans_[a]) shared += joined(b, next(t, a)) ? 1 : 0;
    if (shared != 2 || !can_move(a, b, middle, max_edge) || !can_move(b, a, middle, max_edge))
      return false;
    positions_[a] = middle;
    while (!fans_[b].empty()) {
      const uint32_t t = fans_[b].back();
      const uint32_t second = next(t, b);
      const uint32_t third = next(t, second);
      replace(t, second == a || third == a ? removed : Corners{a, second, third});
    }
    return true;
  }

  /// Turns the edge to join the other two corners, if that brings the four nearer to six edges
  /// each.
  void flip_if_better(uint32_t a, uint32_t b) {
    const uint32_t left = left_of(a, b);
    const uint32_t right = left_of(b, a);
    const uint32_t c = next(left, b);
    const uint32_t d = next(right, a);
    if (fans_[a].size() + fans_[b].size() <= fans_[c].size() + fans_[d].size() + 2 ||
        joined(c, d) || glm::dot(normal({a, d, c}), normal({d, b, c})) < 0.7F) {
      return;
    }
    replace(left, {a, d, c});
    replace(right, {d, b, c});
  }

  /// Slides each vertex toward the middle of its neighbours, and back onto the surface.
  void relax(const Field& distance) {
    for (uint32_t v = 0; v < positions_.size(); ++v) {
      if (fans_[v].empty()) continue;
      Vec3 pull{0};
      Vec3 up{0};
      for (const uint32_t t : fans_[v]) {
        pull += (positions_[next(t, v)] - positions_[v]) / static_cast<float>(fans_[v].size());
        up += normal(triangles_[t].corners);
      }
      up = normalize_or(up, y_axis);
      const Vec3 slid = positions_[v] + (pull - up * glm::dot(pull, up)) * 0.7F;
      positions_[v] = slid - up * distance(slid);
    }
  }

  /// Drops what was merged away. The editor is spent.
  void compact() {
    std::vector<uint32_t> moved_to(positions_.size());
    uint32_t kept = 0;
    for (uint32_t v = 0; v < positions_.size(); ++v) {
      if (fans_[v].empty()) continue;
      positions_[kept] = positions_[v];
      moved_to[v] = kept++;
    }
    positions_.resize(kept);
    std::erase_if(triangles_, [](const Surface::Triangle& t) { return t.corners == removed; });
    for (Surface::Triangle& triangle : triangles_) {
      for (uint32_t& corner : triangle.corners) corner = moved_to[corner];
    }
  }

 private:
  static constexpr Corners removed{0, 0, 0};

  uint32_t next(uint32_t t, uint32_t v) const {
    const Corners& corners = triangles_[t].corners;
    return corners[0] == v ? corners[1] : corners[1] == v ? corners[2] : corners[0];
  }
  auto find_left(uint32_t a, uint32_t b) const {
    return std::find_if(fans_[a].begin(), fans_[a].end(),
                        [&](uint32_t t) { return next(t, a) == b; });
  }
  uint32_t left_of(uint32_t a, uint32_t b) const { return *find_left(a, b); }
  bool joined(uint32_t a, uint32_t b) const { return find_left(a, b) != fans_[a].end(); }

  Vec3 normal(Corners c) const {
    const Vec3 a = positions_[c[0]];
    return normalize_or(glm::cross(positions_[c[1]] - a, positions_[c[2]] - a), Vec3{0});
  }

  bool can_move(uint32_t v, uint32_t partner, Vec3 to, float max_edge) const {
    return std::all_of(fans_[v].begin(), fans_[v].end(), [&](uint32_t t) {
      const uint32_t second = next(t, v);
      const uint32_t third = next(t, second);
      if (second == partner || third == partner) return true;
      const Vec3 after = glm::cross(positions_[second] - to, positions_[third] - to);
      return glm::distance(positions_[second], to) < max_edge &&
             glm::dot(normal(triangles_[t].corners), after) > 0.4F * glm::length(after);
    });
  }

  void link(uint32_t t) {
    for (const uint32_t v : triangles_[t].corners) fans_[v].push_back(t);
  }
  void replace(uint32_t t, Corners corners) {
    for (const uint32_t v : triangles_[t].corners) std::erase(fans_[v], t);
    triangles_[t].corners = corners;
    if (corners != removed) link(t);
  }

  std::vector<Vec3>& positions_;
  std::vector<Surface::Triangle>& triangles_;
  /// The triangles around each vertex.
  std::vector<std::vector<uint32_t>> fans_;
};

/// How far along the way from a point inside a region to one outside, or back, its rim lies.
float find_rim(const Field& region, Vec3 from, Vec3 to) {
  const bool starts_inside = region(from) < 0;
  float low = 0;
  float high = 1;
  for (int halving = 0; halving < 12; ++halving) {
    const float middle = (low + high) / 2;
    ((region(glm::mix(from, to, middle)) < 0) == starts_inside ? low : high) = middle;
  }
  return low;
}

}  // namespace

void remesh(Surface& surface, const Field& distance, const Field& edge_length) {
  Editor editor(surface);
  const std::vector<Vec3>& positions = surface.positions;
  // The goal grows by steps, so that the shortest edges go first everywhere.
  for (const float progress :
       {0.3F, 0.4F, 0.55F, 0.7F, 0.85F, 1.0F, 1.0F, 1.0F, 1.0F, 1.0F, 1.0F}) {
    editor.for_each_edge([&](uint32_t a, uint32_t b) {
      const Vec3 middle = (positions[a] + positions[b]) / 2.0F;
      const float goal = edge_length(middle);
      const float length = glm::distance(positions[a], positions[b]);
      if (length > 1.45F * goal) {
        editor.split(a, b, middle);
      } else if (length < 0.8F * progress * goal) {
        editor.collapse(a, b, 1.4F * goal);
      }
    });
    editor.for_each_edge([&](uint32_t a, uint32_t b) { editor.flip_if_better(a, b); });
    editor.relax(distance);
  }
  editor.compact();
}

void paint(Surface& surface, const std::vector<Coat>& coats) {
  Editor editor(surface);
  std::vector<Vec3>& positions = surface.positions;
  std::vector<bool> on_a_rim;
  for (const Coat& coat : coats) {
    std::vector<float> sides(positions.size());
    std::transform(positions.begin(), positions.end(), sides.begin(), coat.region);
    on_a_rim.resize(positions.size());
    // A vertex close to the rim moves onto it, where a cut would leave slivers.
    editor.for_each_edge([&](uint32_t a, uint32_t b) {
      if (sides[a] * sides[b] >= 0) return;
      const float along = find_rim(coat.region, positions[a], positions[b]);
      const uint32_t nearer = along < 0.5F ? a : b;
      if (std::abs(along - 0.5F) < 0.28F || on_a_rim[nearer]) return;
      positions[nearer] = glm::mix(positions[a], positions[b], along);
      sides[nearer] = 0;
    });
    for (size_t before = 0; before != positions.size();) {
      before = positions.size();
      editor.for_each_edge([&](uint32_t a, uint32_t b) {
        if (sides[a] * sides[b] >= 0) return;
        const float along = find_rim(coat.region, positions[a], positions[b]);
        editor.split(a, b, glm::mix(positions[a], positions[b], std::clamp(along, 0.01F, 0.99F)));
        sides.push_back(0);
      });
    }
    on_a_rim.resize(positions.size());
    for (size_t v = 0; v < sides.size(); ++v) on_a_rim[v] = on_a_rim[v] || sides[v] == 0;
    for (auto& [corners, colour] : surface.triangles) {
      const auto [a, b, c] = corners;
      const float side = sides[a] + sides[b] + sides[c];
      if ((side != 0 ? side : coat.region((positions[a] + positions[b] + positions[c]) / 3.0F)) <
          0) {
        colour = coat.paint;
      }
    }
  }
}

}  // namespace sinew::mannequin
