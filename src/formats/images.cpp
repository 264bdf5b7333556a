#include "formats/images.hpp"

#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include "cooked/webp.hpp"
#include "formats/files.hpp"
#include "formats/readers.hpp"
#include "runtime/utf8.hpp"
#include "sinew/result.hpp"

namespace sinew {
namespace {

namespace fs = std::filesystem;

#ifdef __EMSCRIPTEN__
constexpr bool in_browser = true;
#else
constexpr bool in_browser = false;
#endif

/// Whether a folder's name says that it is for textures, as in the projects of Maya and Unity.
bool is_for_textures(const fs::path& folder) {
  const std::string name = lower_case(utf8(folder));
  return name.find("texture") != std::string::npos || name == "tex" || name == "sourceimages";
}

}  // namespace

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

ImageCache::ImageCache(const Source& model, std::vector<std::string>& warnings)
    : model_file_(model.file), allowed_(model.options.texture_folders), warnings_(warnings) {}

/// A picture ends up in what is exported, so a model may not name just any.
bool ImageCache::may_read(const fs::path& image) const {
  // A page's disk has only the files that its user gave it.
  if constexpr (in_browser) return true;
  const auto holds = [&](const fs::path& folder) { return is_within(image, folder); };
  const fs::path own = model_file_.parent_path();
  if (holds(own) || std::any_of(allowed_.begin(), allowed_.end(), holds)) return true;
  const fs::path above = own / "..";
  return holds(above) && std::any_of(image.begin(), image.end(), [&](const fs::path& part) {
           return is_for_textures(part) && holds(above / part);
         });
}

fs::path ImageCache::find(const fs::path& stated) const {
  const fs::path name = stated.filename();
  const fs::path last_two = stated.parent_path().filename() / name;
  const fs::path unpacked = to_path(utf8(model_file_.stem()) + ".fbm");
  bool refused = false;
  for (const fs::path& relative :
       {stated, name, last_two, unpacked / name, "textures" / name, "../textures" / name}) {
    const std::optional<fs::path> found = find_beside(model_file_, utf8(relative));
    if (found && may_read(*found)) return *found;
    refused = refused || found;
  }
  for (const fs::path& folder : allowed_) {
    for (const fs::path& relative : {last_two, name}) {
      const std::optional<fs::path> found = find_beside(folder / name, utf8(relative));
      if (found && may_read(*found)) return *found;
    }
  }
  throw Error(refused
                  ? "is outside the model's folder, and was not read; --textures FOLDER allows it"
                  : "is missing");
}

std::shared_ptr<const Image> ImageCache::get(const std::string& path, std::string_view embedded) {
  const auto [entry, is_new] = images_.try_emplace(path);
  if (!is_new) return entry->second;
  std::string slashed = path;
  std::replace(slashed.begin(), slashed.end(), '\\', '/');
  try {
    entry->second =
        std::make_shared<Image>(embedded.empty() ? decode_image(read_file(find(to_path(slashed))))
                                                 : decode_image(embedded));
  } catch (const Error& error) {
    warnings_.push_back(
        fmt::format("texture \"{}\" {}", utf8(to_path(slashed).filename()), error.what()));
  }
  return entry->second;
}

}  // namespace sinew
