#pragma once

#include <string_view>

#include "sinew/runtime/material.hpp"

/// WebP images: through libwebp or, in the browser, its own decoder.
namespace sinew::webp {

inline bool is_webp(std::string_view bytes) {
  return bytes.starts_with("RIFF") && bytes.size() >= 12 && bytes.substr(8, 4) == "WEBP";
}

/// Sets the image's width and height. False if the bytes are damaged. In a build with no decoder it
/// throws `Error`.
bool read_size(std::string_view bytes, Image& image);

/// Fills in the pixels, which must be of that size already. False if the bytes are damaged.
bool read_pixels(std::string_view bytes, Image& image);

}  // namespace sinew::webp
