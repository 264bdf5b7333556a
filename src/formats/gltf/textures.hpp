#pragma once

#include "formats/gltf/member.hpp"
#include "formats/images.hpp"

namespace sinew::gltf {

/// Makes a `Texture` of what a material refers to.
class TextureReader {
 public:
  TextureReader(const tinygltf::Model& file, const Source& source,
                std::vector<std::string>& warnings)
      : file_(file), images_(source, warnings) {}

  /// With a negative index it has no image. `transform` is the extension KHR_texture_transform.
  Texture read(int index, int uv_set = 0, const Member& transform = {});
  Texture read(const Member& info) {
    return read(info["index"].index(), info["texCoord"].index(),
                info["extensions"]["KHR_texture_transform"]);
  }
  /// For tinygltf's three kinds of reference.
  template <class Info>
  Texture read_core(const Info& info) {
    return read(info.index, info.texCoord, {info.extensions, "KHR_texture_transform"});
  }

 private:
  const tinygltf::Model& file_;
  ImageCache images_;
};

/// Makes a material a toon one if it has the extension of VRM 1.0, or if `legacy`, its entry in the
/// extension of VRM 0.x, says so. `unplayed` gets what is left out.
void read_toon(const tinygltf::Material& source, const Member& legacy, TextureReader& textures,
               Material& material, std::vector<std::string>& unplayed);

}  // namespace sinew::gltf
