#include "formats/gltf/textures.hpp"

#include <charconv>

#include "formats/gltf/read.hpp"

namespace sinew::gltf {
namespace {

std::string decode_uri(std::string_view uri) {
  std::string path;
  for (size_t i = 0; i < uri.size(); ++i) {
    uint8_t byte = 0;
    const bool escape =
        uri[i] == '%' && i + 2 < uri.size() &&
        std::from_chars(&uri[i + 1], &uri[i + 1] + 2, byte, 16).ptr == &uri[i + 1] + 2;
    path += escape ? static_cast<char>(byte) : uri[i];
    if (escape) i += 2;
  }
  return path;
}

Wrap to_wrap(int mode) {
  if (mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return Wrap::clamp;
  return mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Wrap::mirror : Wrap::repeat;
}

/// The plain image, or else one that an extension offers: WebP first, since the others are only
/// named in a warning.
int choose_image(const tinygltf::Texture& texture) {
  int image = texture.source;
  for (const auto& [name, extension] : texture.extensions) {
    if (texture.source < 0 && extension.Has("source") && extension.Get("source").IsInt() &&
        (image < 0 || name == "EXT_texture_webp"))
      image = extension.Get("source").GetNumberAsInt();
  }
  return image;
}

void read_sampler(const tinygltf::Sampler& sampler, Texture& texture) {
  texture.wrap_u = to_wrap(sampler.wrapS);
  texture.wrap_v = to_wrap(sampler.wrapT);
  texture.smooth = sampler.magFilter != TINYGLTF_TEXTURE_FILTER_NEAREST;
  const int filter = sampler.minFilter;
  if (filter < TINYGLTF_TEXTURE_FILTER_NEAREST) return;
  // OpenGL numbers the filters that take the nearest pixel evenly.
  texture.smooth_minified = filter % 2 != 0;
  texture.mipmaps = filter <= TINYGLTF_TEXTURE_FILTER_LINEAR                  ? Mipmaps::none
                    : filter <= TINYGLTF_TEXTURE_FILTER_LINEAR_MIPMAP_NEAREST ? Mipmaps::nearest
                                                                              : Mipmaps::linear;
}

}  // namespace

Texture TextureReader::read(int index, int uv_set, const Member& transform) {
  if (index < 0) return {};
  Texture texture{.uv_set = static_cast<uint32_t>(
                      std::max(transform["texCoord"] ? transform["texCoord"].index() : uv_set, 0)),
                  .transform = {transform["scale"].vector(Vec2{1}), transform["rotation"].number(0),
                                transform["offset"].vector(Vec2{0})}};
  const tinygltf::Texture& source = element(file_.textures, index, "texture");
  if (source.sampler >= 0)
    read_sampler(element(file_.samplers, source.sampler, "sampler"), texture);
  const int number = choose_image(source);
  if (number < 0) return texture;
  const tinygltf::Image& image = element(file_.images, number, "image");
  const std::string_view bytes =
      image.bufferView >= 0
          ? view_bytes(file_, image.bufferView)
          : std::string_view(reinterpret_cast<const char*>(image.image.data()), image.image.size());
  texture.image = images_.get(
      image.uri.empty() ? fmt::format("image {}", number) : decode_uri(image.uri), bytes);
  return texture;
}

std::map<size_t, std::string> read_image_files(const tinygltf::Model& file, const Source& source) {
  std::vector<std::string> ignored;
  ImageCache elsewhere(source, ignored);
  std::map<size_t, std::string> files;
  for (size_t i = 0; i < file.images.size(); ++i) {
    const tinygltf::Image& image = file.images[i];
    if (image.bufferView >= 0) continue;
    std::string bytes(image.image.begin(), image.image.end());
    // A file outside the model's folder must prove to be an image by decoding.
    if (mime_type(bytes).empty()) {
      const std::shared_ptr<const Image> found = elsewhere.get(decode_uri(image.uri), bytes);
      bytes = !found ? "" : found->file.empty() ? encode_png(*found) : found->file;
    }
    if (!bytes.empty()) files[i] = std::move(bytes);
  }
  return files;
}

}  // namespace sinew::gltf
