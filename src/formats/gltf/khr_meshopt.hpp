#pragma once

#include <span>
#include <vector>

#include "asset/meshopt.hpp"

/// What KHR_meshopt_compression adds to the older extension, and packaged versions of meshoptimizer
/// do not have yet.
namespace sinew::gltf {

bool is_version_1(const meshopt::Packed& packed);

/// Returns attributes of version 1 as a stream of version 0, which is not compressed at all. Throws
/// `Error` if they are damaged.
std::vector<unsigned char> to_version_0(const meshopt::Packed& packed);

/// Turns YCoCg colours of 4 or 8 bytes into RGBA.
void apply_color_filter(std::span<unsigned char> colors, size_t stride);

}  // namespace sinew::gltf
