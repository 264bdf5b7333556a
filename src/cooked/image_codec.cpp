#include "cooked/image_codec.hpp"

#include <stb_image.h>
#include <stb_image_write.h>

#include "cooked/webp.hpp"
#include "runtime/limits.hpp"

namespace sinew {

Image decode_image(std::string_view bytes) {
  constexpr int max_side = 16384;
  const auto* const data = reinterpret_cast<const stbi_uc*>(bytes.data());
  const auto size = static_cast<int>(std::min(bytes.size(), max_file_size));
  Image image;
  if (bytes.starts_with("\xABKTX")) throw Error("is a KTX image, which Sinew cannot decode");
  const bool is_webp = webp::is_webp(bytes);
  if (is_webp && !webp::read_size(bytes, image)) throw Error("is a damaged image");
  if (!is_webp && stbi_info_from_memory(data, size, &image.width, &image.height, nullptr) == 0) {
    throw Error("is not a PNG, JPEG, WebP, TGA or BMP image");
  }
  if (image.width > max_side || image.height > max_side) {
    throw Error("is over the limit of " + std::to_string(max_side) + " pixels a side");
  }
  if (is_webp) {
    image.pixels.resize(size_t{4} * image.width * image.height);
    if (!webp::read_pixels(bytes, image)) throw Error("is a damaged image");
    image.file = bytes;
    return image;
  }
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_memory(data, size, &image.width, &image.height, nullptr, 4), stbi_image_free);
  if (!pixels || image.width <= 0 || image.height <= 0) throw Error("is a damaged image");
  image.pixels.assign(pixels.get(), pixels.get() + size_t{4} * image.width * image.height);
  if (bytes.starts_with("\x89PNG") || bytes.starts_with("\xFF\xD8\xFF")) image.file = bytes;
  return image;
}

std::string encode_png(const Image& image) {
  std::vector<uint8_t> rgb;
  rgb.reserve(image.pixels.size());
  bool opaque = true;
  for (size_t i = 0; i < image.pixels.size(); ++i) {
    if (i % 4 != 3) rgb.push_back(image.pixels[i]);
    if (i % 4 == 3 && image.pixels[i] < 255) opaque = false;
  }
  std::string bytes;
  const auto append = [](void* to, void* data, int size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(data),
                                          static_cast<size_t>(size));
  };
  if (stbi_write_png_to_func(append, &bytes, image.width, image.height, opaque ? 3 : 4,
                             (opaque ? rgb : image.pixels).data(), 0) == 0)
    throw std::bad_alloc();
  return bytes;
}

}  // namespace sinew
