#include <algorithm>
#include <charconv>

#include "formats/gltf/read.hpp"
#include "formats/images.hpp"

namespace sinew::gltf {
namespace {

/// The older way to give a material, which Sketchfab's files use. Null if it is not used.
const tinygltf::Value* specular_glossiness(const tinygltf::Material& material) {
  const auto found = material.extensions.find("KHR_materials_pbrSpecularGlossiness");
  return found != material.extensions.end() && found->second.IsObject() ? &found->second : nullptr;
}

float fraction(double number) { return static_cast<float>(std::clamp(number, 0.0, 1.0)); }

Vec4 to_color(const std::vector<double>& numbers, Vec4 color) {
  for (size_t c = 0; c < std::min<size_t>(numbers.size(), 4); ++c) {
    color[static_cast<int>(c)] = fraction(numbers[c]);
  }
  return color;
}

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

Texture read_texture(const tinygltf::Model& file, int index, ImageCache& images) {
  Texture texture;
  if (index < 0) return texture;
  const tinygltf::Texture& source = element(file.textures, index, "texture");
  if (source.sampler >= 0) {
    const tinygltf::Sampler& sampler = element(file.samplers, source.sampler, "sampler");
    texture.wrap_u = to_wrap(sampler.wrapS);
    texture.wrap_v = to_wrap(sampler.wrapT);
    texture.smooth = sampler.magFilter != TINYGLTF_TEXTURE_FILTER_NEAREST;
  }
  const int number = choose_image(source);
  if (number < 0) return texture;
  const tinygltf::Image& image = element(file.images, number, "image");
  const std::string_view bytes =
      image.bufferView >= 0
          ? view_bytes(file, image.bufferView)
          : std::string_view(reinterpret_cast<const char*>(image.image.data()), image.image.size());
  texture.image = images.get(
      image.uri.empty() ? fmt::format("image {}", number) : decode_uri(image.uri), bytes);
  return texture;
}

Material read_material(const tinygltf::Model& file, const tinygltf::Material& source,
                       ImageCache& images) {
  const tinygltf::PbrMetallicRoughness& pbr = source.pbrMetallicRoughness;
  Material material{.name = source.name,
                    .color = to_color(pbr.baseColorFactor, Vec4{1}),
                    .texture = read_texture(file, color_texture(source).index, images),
                    .alpha_cutoff = fraction(source.alphaCutoff),
                    .unlit = source.extensions.contains("KHR_materials_unlit")};
  if (source.alphaMode == "MASK") material.alpha = AlphaMode::mask;
  if (source.alphaMode == "BLEND") material.alpha = AlphaMode::blend;
  // Without its texture, which is not read, the whole surface would glow.
  if (source.emissiveTexture.index < 0)
    material.emissive = to_color(source.emissiveFactor, Vec4{0});

  // The Blinn-Phong lobe that is about as wide as the microfacet one.
  const float roughness = std::max(fraction(pbr.roughnessFactor), 0.25F);
  material.shininess = std::max(2 / (roughness * roughness * roughness * roughness) - 2, 8.0F);
  material.specular = Vec3{0.03F + 0.3F * (1 - roughness) * (1 - roughness)};

  if (const tinygltf::Value* older = specular_glossiness(source)) {
    const tinygltf::Value& diffuse = older->Get("diffuseFactor");
    for (int c = 0; c < 4 && diffuse.ArrayLen() == 4; ++c) {
      material.color[c] = fraction(diffuse.Get(c).GetNumberAsDouble());
    }
  }
  return material;
}

}  // namespace

ColorTexture color_texture(const tinygltf::Material& material) {
  const auto member = [](const tinygltf::Value& object, const char* key) {
    return object.Has(key) ? object.Get(key) : tinygltf::Value();
  };
  const auto number = [](const tinygltf::Value& value, double fallback) {
    return static_cast<float>(value.IsNumber() ? std::clamp(value.GetNumberAsDouble(), -1e9, 1e9)
                                               : fallback);
  };
  const auto pair = [&](const tinygltf::Value& list, double fallback) {
    return list.ArrayLen() == 2 ? Vec2{number(list.Get(0), fallback), number(list.Get(1), fallback)}
                                : Vec2(static_cast<float>(fallback));
  };
  const tinygltf::TextureInfo& base = material.pbrMetallicRoughness.baseColorTexture;
  ColorTexture texture{base.index, base.texCoord};
  tinygltf::Value extensions(base.extensions);
  const tinygltf::Value* older = specular_glossiness(material);
  if (older != nullptr && older->Get("diffuseTexture").Has("index")) {
    const tinygltf::Value& diffuse = older->Get("diffuseTexture");
    texture = {static_cast<int>(number(diffuse.Get("index"), 0)),
               static_cast<int>(number(diffuse.Get("texCoord"), 0))};
    extensions = diffuse.Get("extensions");
  }
  const tinygltf::Value transform = member(extensions, "KHR_texture_transform");
  return {texture.index, static_cast<int>(number(member(transform, "texCoord"), texture.uv_set)),
          pair(member(transform, "scale"), 1), number(member(transform, "rotation"), 0),
          pair(member(transform, "offset"), 0)};
}

std::map<size_t, std::string> read_image_files(const tinygltf::Model& file,
                                               const std::filesystem::path& path) {
  std::vector<std::string> ignored;
  ImageCache elsewhere(path, ignored);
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

std::vector<Material> read_materials(const tinygltf::Model& file, const std::filesystem::path& path,
                                     std::vector<std::string>& warnings) {
  ImageCache images(path, warnings);
  std::vector<Material> materials;
  for (const tinygltf::Material& source : file.materials) {
    materials.push_back(read_material(file, source, images));
  }
  materials.emplace_back();
  return materials;
}

}  // namespace sinew::gltf
