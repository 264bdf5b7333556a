#include "cooked/webp.hpp"

#if defined(SINEW_WEBP)
#include <webp/decode.h>
#elif defined(__EMSCRIPTEN__)
#include <emscripten.h>
#else
#include "sinew/result.hpp"
#endif

namespace sinew::webp {

#if defined(SINEW_WEBP)

bool read_size(std::string_view bytes, Image& image) {
  return WebPGetInfo(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size(), &image.width,
                     &image.height) != 0;
}

bool read_pixels(std::string_view bytes, Image& image) {
  return WebPDecodeRGBAInto(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size(),
                            image.pixels.data(), image.pixels.size(), 4 * image.width) != nullptr;
}

#elif defined(__EMSCRIPTEN__)

// Its other side is web/src/webp.ts. With null pixels it gives only the size.
EM_JS(bool, page_webp, (const char* bytes, size_t length, int* width, int* height, uint8_t* pixels),
      {
        const image = Module.webp.find(HEAPU8.subarray(bytes, bytes + length));
        if (!image) return false;
        HEAP32[width >> 2] = image.width;
        HEAP32[height >> 2] = image.height;
        if (pixels) HEAPU8.set(image.pixels, pixels);
        return true;
      });

bool read_size(std::string_view bytes, Image& image) {
  return page_webp(bytes.data(), bytes.size(), &image.width, &image.height, nullptr);
}

bool read_pixels(std::string_view bytes, Image& image) {
  return page_webp(bytes.data(), bytes.size(), &image.width, &image.height, image.pixels.data());
}

#else

bool read_size(std::string_view /*bytes*/, Image& /*image*/) {
  throw Error("is a WebP image, and this build has no libwebp");
}

bool read_pixels(std::string_view /*bytes*/, Image& /*image*/) { return false; }

#endif

}  // namespace sinew::webp
