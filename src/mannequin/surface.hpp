#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "sinew/math/bounds.hpp"

/// From a distance field to an even, closed mesh.
namespace sinew::mannequin {

/// A number for every point. A distance field is negative inside, and no steeper than 1.
using Field = std::function<float(Vec3)>;

struct Surface {
  struct Triangle {
    std::array<uint32_t, 3> corners;
    uint32_t paint = 0;
  };
  std::vector<Vec3> positions;
  std::vector<Triangle> triangles;
};

/// The field's zero level, as a closed surface of many small triangles (marching tetrahedra).
Surface extract_surface(const Field& distance, const Bounds& bounds, float cell);

/// The unit direction in which the field rises, with details smaller than `step` smoothed away.
Vec3 field_normal(const Field& distance, Vec3 point, float step);

/// Splits, merges and flips edges until the triangles are nearly equilateral, with sides of about
/// `edge_length`, and keeps the vertices on the field's zero level.
void remesh(Surface& surface, const Field& distance, const Field& edge_length);

struct Coat {
  /// Negative where the coat is.
  Field region;
  uint32_t paint;
};

/// Cuts the surface along the rim of each coat in turn, so that it is crisp, and paints the inside.
void paint(Surface& surface, const std::vector<Coat>& coats);

}  // namespace sinew::mannequin
