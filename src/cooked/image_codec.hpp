#pragma once

#include <string_view>

#include "sinew/runtime/material.hpp"

namespace sinew {

/// Decodes PNG, JPEG, WebP, TGA, BMP and the like. Throws `Error` with the cause.
Image decode_image(std::string_view bytes);

/// The PNG has no alpha channel if the image is all opaque.
std::string encode_png(const Image& image);

}  // namespace sinew
