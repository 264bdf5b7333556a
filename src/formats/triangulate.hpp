#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sinew/math/vector.hpp"

namespace sinew {

/// Appends the triangles of a polygon, which may be concave, to `indices`. They keep its winding.
void triangulate(std::span<const Vec3> positions, std::span<const uint32_t> polygon,
                 std::vector<uint32_t>& indices);

}  // namespace sinew
