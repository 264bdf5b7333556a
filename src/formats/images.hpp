#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "cooked/image_codec.hpp"

namespace sinew {

struct Source;

/// Of an image file, such as "image/png". Empty for one that glTF cannot hold.
std::string_view mime_type(std::string_view bytes);

/// The file that it came from if that is one of these, and otherwise a new PNG.
std::string png_or_jpeg(const Image& image);

/// Where one channel of a new image comes from. With no image it is 255.
struct ChannelSource {
  const Image* image = nullptr;
  size_t index = 0;
  /// Multiplies it. A negative one counts down from 255.
  float factor = 1;

  bool operator<(const ChannelSource& other) const {
    return std::tie(image, index, factor) < std::tie(other.image, other.index, other.factor);
  }
  bool operator==(const ChannelSource&) const = default;
};
using Channels = std::array<ChannelSource, 4>;

/// Makes an image that is as large as the largest of its sources.
std::shared_ptr<const Image> pack_channels(const Channels& channels);

/// Finds and decodes the textures of one model file, each once.
class ImageCache {
 public:
  ImageCache(const Source& model, std::vector<std::string>& warnings);

  /// `path` is as the model states it, perhaps from another machine. With no `embedded` bytes, the
  /// file is looked for there, then beside the model and in the usual folders, in any letter case.
  /// Null, with a warning, if it is missing or damaged, or is where the model may not read.
  std::shared_ptr<const Image> get(const std::string& path, std::string_view embedded = {});

 private:
  std::filesystem::path find(const std::filesystem::path& stated) const;
  bool may_read(const std::filesystem::path& image) const;

  std::filesystem::path model_file_;
  std::vector<std::filesystem::path> allowed_;
  std::vector<std::string>& warnings_;
  std::map<std::string, std::shared_ptr<const Image>> images_;
};

}  // namespace sinew
