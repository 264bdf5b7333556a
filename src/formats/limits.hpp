#pragma once

#include <cstddef>

#include <fmt/core.h>

#include "sinew/result.hpp"

/// Those that several formats share. docs/limits.md lists them all.
namespace sinew {

/// Also of what one array inflates to.
inline constexpr size_t largest_file = size_t{2000} << 20;

/// Of a model, with each instance of a mesh counted. Check them before the meshes are made.
inline void check_mesh_limits(double vertices, double triangles) {
  constexpr double most = 20'000'000;
  if (vertices > most) throw Error(fmt::format("is over the limit of {} vertices", most));
  if (triangles > 2 * most) throw Error(fmt::format("is over the limit of {} triangles", 2 * most));
}

}  // namespace sinew
