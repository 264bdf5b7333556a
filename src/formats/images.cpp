#include "formats/images.hpp"

#include <algorithm>
#include <optional>

#include <fmt/core.h>
#include <stb_image.h>
#include <stb_image_write.h>

#include "formats/files.hpp"
#include "formats/limits.hpp"
#include "formats/webp.hpp"
#include "sinew/result.hpp"

namespace sinew {
namespace {

namespace fs = std::filesystem;

constexpr int largest_side = 16384;

fs::path find_texture(const fs::path& model_file, const fs::path& stated) {
  const fs::path name = stated.filename();
  const fs::path unpacked = model_file.stem().string() + ".fbm";
  for (const fs::path& relative : {stated, name, stated.parent_path().filename() / name,
                                   unpacked / name, "textures" / name, "../textures" / name}) {
    if (const auto found = find_beside(model_file, relative.string())) return *found;
  }
  throw Error("is missing");
}

}  // namespace

Image decode_image(std::string_view bytes) {
  const auto* const data = reinterpret_cast<const stbi_uc*>(bytes.data());
  const auto size = static_cast<int>(std::min(bytes.size(), largest_file));
  Image image;
  if (bytes.starts_with("\xABKTX")) throw Error("is a KTX image, which Sinew cannot decode");
  const bool is_webp = webp::is_webp(bytes);
  if (is_webp && !webp::read_size(bytes, image)) throw Error("is a damaged image");
  if (!is_webp && stbi_info_from_memory(data, size, &image.width, &image.height, nullptr) == 0) {
    throw Error("is not a PNG, JPEG, WebP, TGA or BMP image");
  }
  if (image.width > largest_side || image.height > largest_side) {
    throw Error(fmt::format("is over the limit of {} pixels a side", largest_side));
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

std::string_view mime_type(std::string_view bytes) {
  if (bytes.starts_with("\x89PNG")) return "image/png";
  if (bytes.starts_with("\xFF\xD8\xFF")) return "image/jpeg";
  if (bytes.starts_with("\xABKTX 20")) return "image/ktx2";
  if (bytes.starts_with("DDS ")) return "image/vnd-ms.dds";
  if (bytes.size() > 12 && bytes.substr(4, 8) == "ftypavif") return "image/avif";
  return webp::is_webp(bytes) ? "image/webp" : "";
}

std::string png_or_jpeg(const Image& image) {
  return image.file.empty() || webp::is_webp(image.file) ? encode_png(image) : image.file;
}

std::shared_ptr<const Image> pack_channels(const Channels& channels) {
  Image packed;
  for (const ChannelSource& channel : channels) {
    if (channel.image == nullptr) continue;
    packed.width = std::max(packed.width, channel.image->width);
    packed.height = std::max(packed.height, channel.image->height);
  }
  const auto width = static_cast<size_t>(packed.width);
  const auto height = static_cast<size_t>(packed.height);
  packed.pixels.assign(4 * width * height, 255);
  for (size_t c = 0; c < 4; ++c) {
    const auto [image, index, factor] = channels[c];
    for (size_t p = 0; image != nullptr && p < width * height; ++p) {
      const size_t from =
          p / width * image->height / height * image->width + p % width * image->width / width;
      const float value = factor * static_cast<float>(image->pixels[4 * from + index % 4]);
      packed.pixels[4 * p + c] = static_cast<uint8_t>((factor > 0 ? 0.5F : 255.5F) + value);
    }
  }
  return std::make_shared<Image>(std::move(packed));
}

std::shared_ptr<const Image> ImageCache::get(const std::string& path, std::string_view embedded) {
  const auto [entry, is_new] = images_.try_emplace(path);
  if (!is_new) return entry->second;
  std::string slashed = path;
  std::replace(slashed.begin(), slashed.end(), '\\', '/');
  try {
    entry->second = std::make_shared<Image>(
        embedded.empty() ? decode_image(read_file(find_texture(model_file_, slashed)))
                         : decode_image(embedded));
  } catch (const Error& error) {
    warnings_.push_back(
        fmt::format("texture \"{}\" {}", fs::path(slashed).filename().string(), error.what()));
  }
  return entry->second;
}

}  // namespace sinew
