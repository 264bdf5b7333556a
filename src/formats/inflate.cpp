#include "formats/inflate.hpp"

// libdeflate is several times as fast, but is packaged only as a native library.
#ifdef SINEW_HEADERS_ONLY
#include <stb_image.h>
#else
#include <memory>

#include <libdeflate.h>
#endif

namespace sinew {

bool inflate(std::string_view packed, std::span<char> out) {
#ifdef SINEW_HEADERS_ONLY
  const int size = static_cast<int>(out.size());
  return stbi_zlib_decode_buffer(out.data(), size, packed.data(),
                                 static_cast<int>(packed.size())) == size;
#else
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> state(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  return state && libdeflate_zlib_decompress(state.get(), packed.data(), packed.size(), out.data(),
                                             out.size(), nullptr) == LIBDEFLATE_SUCCESS;
#endif
}

}  // namespace sinew
