#include "formats/images.hpp"

#include <algorithm>
#include <optional>

#include <fmt/core.h>
#include <stb_image.h>

#include "asset/text.hpp"
#include "formats/files.hpp"
#include "sinew/result.hpp"

namespace sinew {
namespace {

namespace fs = std::filesystem;

constexpr int largest_side = 16384;

/// Follows `relative` from `folder`, taking each name in whatever letter case it has on the disk.
std::optional<fs::path> find_in_any_case(fs::path folder, const fs::path& relative) {
  std::error_code fault;
  for (const fs::path& part : relative) {
    if (fs::exists(folder / part, fault)) {
      folder /= part;
      continue;
    }
    const std::vector<fs::path> entries = list_folder(folder);
    const auto found = std::find_if(entries.begin(), entries.end(), [&](const fs::path& entry) {
      return lower_case(entry.filename().string()) == lower_case(part.string());
    });
    if (found == entries.end()) return std::nullopt;
    folder = *found;
  }
  return fs::is_regular_file(folder, fault) ? std::optional(folder) : std::nullopt;
}

fs::path find_texture(const fs::path& model_file, const fs::path& stated) {
  const fs::path name = stated.filename();
  const fs::path unpacked = model_file.stem().string() + ".fbm";
  for (const fs::path& relative : {stated, name, stated.parent_path().filename() / name,
                                   unpacked / name, "textures" / name, "../textures" / name}) {
    if (const auto found = find_in_any_case(model_file.parent_path(), relative)) return *found;
  }
  throw Error("is missing");
}

}  // namespace

Image decode_image(std::string_view bytes) {
  const auto* const data = reinterpret_cast<const stbi_uc*>(bytes.data());
  const auto size = static_cast<int>(std::min(bytes.size(), largest_file));
  Image image;
  if (stbi_info_from_memory(data, size, &image.width, &image.height, nullptr) == 0) {
    throw Error("is not a PNG, JPEG, TGA or BMP image");
  }
  if (image.width > largest_side || image.height > largest_side) {
    throw Error(fmt::format("is over the limit of {} pixels a side", largest_side));
  }
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_memory(data, size, &image.width, &image.height, nullptr, 4), stbi_image_free);
  if (!pixels || image.width <= 0 || image.height <= 0) throw Error("is a damaged image");
  image.pixels.assign(pixels.get(), pixels.get() + size_t{4} * image.width * image.height);
  return image;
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
