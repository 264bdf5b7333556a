#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "sinew/math/vector.hpp"

/// The seam to meshoptimizer, which is a library natively and a module of the page in a browser.
namespace sinew::meshopt {

/// A build without it leaves meshes as they are, and decodes nothing.
bool available();

struct Goal {
  size_t indices = 0;
  /// As a share of the mesh's size.
  float error = 1;
  bool keeps_rims = false;
};

std::vector<uint32_t> simplify(std::span<const uint32_t> indices, std::span<const Vec3> positions,
                               Goal goal);

/// A buffer view of EXT_meshopt_compression, whose mode and filter suit its stride.
struct Packed {
  std::span<const unsigned char> bytes;
  size_t count = 0;
  size_t stride = 0;
  std::string mode;
  std::string filter;
};

/// Writes `count * stride` bytes. False if the data is damaged.
bool decode(const Packed& packed, unsigned char* out);

}  // namespace sinew::meshopt
