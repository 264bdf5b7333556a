#pragma once

#include <map>

#include "formats/fbx/objects.hpp"
#include "formats/images.hpp"

namespace sinew::fbx {

/// Reads Texture objects, with their images from inside the file or from beside it.
class TextureReader {
 public:
  TextureReader(const std::vector<Object>& objects, const Source& source,
                std::vector<std::string>& warnings);

  /// Of a layered texture or a graph of them, it reads the first that has an image. The result has
  /// no image if that is missing, which is a warning.
  Texture read(const Object& texture);

  /// The name of the UV set for each `Texture::uv_set` that it has returned. The first is empty.
  std::vector<std::string> uv_names{""};
  /// Whether it has had to take one image for a mix of several.
  bool dropped_layers = false;

 private:
  std::shared_ptr<const Image> read_image(const Object& texture);

  ImageCache images_;
  std::map<std::string, const Record*> embedded_;
};

inline bool is_texture(const Object& object) {
  return object.kind == "Texture" || object.kind == "LayeredTexture";
}

/// FBX's V points up, and Sinew's down. This turns a transform of either into the other's.
UvTransform flip_v(UvTransform transform, bool from_fbx);

}  // namespace sinew::fbx
