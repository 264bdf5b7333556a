#pragma once

#include <algorithm>
#include <cstddef>
#include <string>

#include "sinew/result.hpp"

/// The limits that several formats share. docs/limits.md lists them all.
namespace sinew {

/// In bytes. It is also the limit on what one array inflates to.
inline constexpr size_t max_file_size = size_t{2000} << 20;

/// Checks a model, with each instance of a mesh counted. Call it before the meshes are made.
inline void check_mesh_limits(double vertices, double triangles) {
  constexpr int max_vertices = 20'000'000;
  if (vertices > max_vertices)
    throw Error("is over the limit of " + std::to_string(max_vertices) + " vertices");
  if (triangles > 2 * max_vertices)
    throw Error("is over the limit of " + std::to_string(2 * max_vertices) + " triangles");
}

/// The keys that one clip may have. Each takes a whole pose while it is compiled.
inline size_t max_keys(size_t joints) { return 100'000'000 / std::max<size_t>(joints, 100); }

/// The limit is far past where a float can tell frames apart.
inline void check_length_limit(float seconds) {
  constexpr int max_seconds = 1'000'000;
  if (seconds > max_seconds)
    throw Error("is over the limit of " + std::to_string(max_seconds) + " seconds for a clip");
}

/// Call it before the keys are made.
inline void check_key_limit(size_t keys, size_t joints) {
  if (keys > max_keys(joints))
    throw Error("is over the limit of " + std::to_string(max_keys(joints)) +
                " keys for a clip of " + std::to_string(joints) + " joints");
}

}  // namespace sinew
