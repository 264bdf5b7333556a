#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace sinew {

/// Unpacks a zlib stream. False unless it is sound and fills `out` exactly.
bool inflate(std::string_view packed, std::span<char> out);
/// The same for a bare deflate stream, as in a zip archive.
bool inflate_raw(std::string_view packed, std::span<char> out);

/// Returns the checksum that a zip archive keeps of a file.
uint32_t crc32_of(std::string_view bytes);

}  // namespace sinew
