#include "formats/inflate.hpp"

// libdeflate is several times as fast, but is packaged only as a native library.
#ifdef SINEW_HEADERS_ONLY
#include <string>

#include <stb_image.h>
#else
#include <memory>

#include <libdeflate.h>
#endif

namespace sinew {

#ifdef SINEW_HEADERS_ONLY

namespace {

template <class Decode>
bool inflate_with(Decode decode, std::string_view packed, std::span<char> out) {
  const int size = static_cast<int>(out.size());
  return decode(out.data(), size, packed.data(), static_cast<int>(packed.size())) == size;
}

}  // namespace

bool inflate(std::string_view packed, std::span<char> out) {
  return inflate_with(stbi_zlib_decode_buffer, packed, out);
}

bool inflate_raw(std::string_view packed, std::span<char> out) {
  // stb reads ahead, and takes the end of its input for a fault.
  return inflate_with(stbi_zlib_decode_noheader_buffer, std::string(packed).append(8, '\0'), out);
}

uint32_t crc32_of(std::string_view bytes) {
  uint32_t sum = ~0U;
  for (const char byte : bytes) {
    sum ^= static_cast<unsigned char>(byte);
    for (int bit = 0; bit < 8; ++bit) sum = (sum >> 1) ^ ((sum & 1) * 0xEDB88320U);
  }
  return ~sum;
}

#else

namespace {

template <class Decode>
bool inflate_with(Decode decode, std::string_view packed, std::span<char> out) {
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> state(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  return state && decode(state.get(), packed.data(), packed.size(), out.data(), out.size(),
                         nullptr) == LIBDEFLATE_SUCCESS;
}

}  // namespace

bool inflate(std::string_view packed, std::span<char> out) {
  return inflate_with(libdeflate_zlib_decompress, packed, out);
}

bool inflate_raw(std::string_view packed, std::span<char> out) {
  return inflate_with(libdeflate_deflate_decompress, packed, out);
}

uint32_t crc32_of(std::string_view bytes) {
  return libdeflate_crc32(0, bytes.data(), bytes.size());
}

#endif

}  // namespace sinew
