#pragma once

#include <span>

namespace sinew {

/// The TrueType font that is built in.
std::span<const unsigned char> font_file();

}  // namespace sinew
