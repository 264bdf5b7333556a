#pragma once

#include <span>
#include <string_view>

namespace sinew {

/// Unpacks a zlib stream. False unless it is sound and fills `out` exactly.
bool inflate(std::string_view packed, std::span<char> out);

}  // namespace sinew
