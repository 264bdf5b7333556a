// Blinn-Phong materials and their maps, as the nearest metallic-roughness ones.

#include <algorithm>
#include <cmath>

#include "formats/gltf/output.hpp"
#include "formats/images.hpp"

namespace sinew::gltf {
namespace {

using detail::MapKind;

int to_gl(Wrap wrap) { return wrap == Wrap::repeat ? 10497 : wrap == Wrap::clamp ? 33071 : 33648; }

/// Returns the roughness whose lobe is about as wide as the Blinn-Phong one. With no highlight it
/// is matt.
float roughness_of(const Material& material) {
  const bool matt =
      std::max({material.specular.r, material.specular.g, material.specular.b}) <= 0.031F;
  return matt ? 1 : std::sqrt(std::sqrt(2 / (std::max(material.shininess, 0.0F) + 2)));
}

/// Where one channel of a new image comes from. With no image it is 255.
struct Channel {
  const Image* image = nullptr;
  size_t index = 0;
  bool inverted = false;
};

std::shared_ptr<const Image> pack(const std::array<Channel, 4>& channels) {
  Image packed;
  for (const Channel& channel : channels) {
    if (channel.image == nullptr) continue;
    packed.width = std::max(packed.width, channel.image->width);
    packed.height = std::max(packed.height, channel.image->height);
  }
  const auto width = static_cast<size_t>(packed.width);
  const auto height = static_cast<size_t>(packed.height);
  packed.pixels.assign(4 * width * height, 255);
  for (size_t c = 0; c < 4; ++c) {
    const auto [image, index, inverted] = channels[c];
    for (size_t p = 0; image != nullptr && p < width * height; ++p) {
      const size_t from =
          p / width * image->height / height * image->width + p % width * image->width / width;
      packed.pixels[4 * p + c] = image->pixels[4 * from + index] ^ (inverted ? 255 : 0);
    }
  }
  return std::make_shared<Image>(std::move(packed));
}

bool has_alpha(const Image& image) {
  for (size_t alpha = 3; alpha < image.pixels.size(); alpha += 4) {
    if (image.pixels[alpha] != 255) return true;
  }
  return false;
}

class MaterialWriter {
 public:
  MaterialWriter(const detail::MaterialMaps& maps, std::span<const std::string> uv_sets,
                 Output& out)
      : maps_(maps), uv_sets_(uv_sets), out_(out) {}

  Json write(const Material& material) && {
    json_ = {{"name", material.name},
             {"doubleSided", true},
             {"emissiveFactor", flatten<Vec3>({glm::clamp(material.emissive, 0.0F, 1.0F)})},
             {"pbrMetallicRoughness",
              {{"baseColorFactor", flatten<Vec4>({glm::clamp(material.color, 0.0F, 1.0F)})},
               {"metallicFactor", 0},
               {"roughnessFactor", roughness_of(material)}}}};
    if (material.alpha != AlphaMode::opaque)
      json_["alphaMode"] = material.alpha == AlphaMode::mask ? "MASK" : "BLEND";
    if (material.alpha == AlphaMode::mask) json_["alphaCutoff"] = material.alpha_cutoff;
    if (material.unlit) extension("KHR_materials_unlit") = Json::object();
    add_color(material.texture);
    add_roughness_and_metal();
    if (const Map* map = find(MapKind::normal)) json_["normalTexture"] = use(*map);
    if (const Map* map = find(MapKind::occlusion)) json_["occlusionTexture"] = use(*map);
    if (const Map* map = find(MapKind::specular))
      extension("KHR_materials_specular")["specularColorTexture"] = use(*map);
    if (const Map* map = find(MapKind::emissive)) {
      json_["emissiveTexture"] = use(*map);
      json_["emissiveFactor"] = {1, 1, 1};
    }
    return std::move(json_);
  }

 private:
  using Map = detail::MaterialMaps::Map;

  const Map* find(MapKind kind) const {
    return maps_.maps.contains(kind) ? &maps_.maps.at(kind) : nullptr;
  }
  static const Image* image_of(const Map* map) {
    return map != nullptr ? map->texture.image.get() : nullptr;
  }

  Json& extension(const char* name) {
    out_.use_extension(name);
    return json_["extensions"][name];
  }

  Json use(const Map& map) {
    Json info{{"index", out_.add_texture(map.texture)}};
    const auto set = std::find(uv_sets_.begin(), uv_sets_.end(), map.uv_set);
    if (set != uv_sets_.end() && set != uv_sets_.begin()) info["texCoord"] = set - uv_sets_.begin();
    return info;
  }

  /// glTF has opacity only in the colour texture's alpha.
  void add_color(const Texture& texture) {
    Map color{texture, maps_.color_uv_set};
    const Map* const opacity = find(MapKind::opacity);
    if (opacity != nullptr && opacity->texture.image != texture.image) {
      const Image* const rgb = texture.image.get();
      if (rgb == nullptr) color = *opacity;
      color.texture.image = pack({{{rgb, 0},
                                   {rgb, 1},
                                   {rgb, 2},
                                   {image_of(opacity), has_alpha(*image_of(opacity)) ? 3U : 1U}}});
      json_["alphaMode"] = "BLEND";
    }
    if (color.texture.image) json_["pbrMetallicRoughness"]["baseColorTexture"] = use(color);
  }

  void add_roughness_and_metal() {
    const bool glossy = find(MapKind::roughness) == nullptr;
    const Map* const rough = find(glossy ? MapKind::gloss : MapKind::roughness);
    const Map* const metal = find(MapKind::metal);
    if (rough == nullptr && metal == nullptr) return;
    Map both = rough != nullptr ? *rough : *metal;
    both.texture.image = pack({{{}, {image_of(rough), 1, glossy}, {image_of(metal), 2}, {}}});
    Json& pbr = json_["pbrMetallicRoughness"];
    pbr["metallicRoughnessTexture"] = use(both);
    if (rough != nullptr) pbr["roughnessFactor"] = 1;
    if (metal != nullptr) pbr["metallicFactor"] = 1;
  }

  const detail::MaterialMaps& maps_;
  std::span<const std::string> uv_sets_;
  Output& out_;
  Json json_;
};

}  // namespace

size_t Output::add_texture(const Texture& texture) {
  if (!images_.contains(texture.image)) {
    const std::string file = png_or_jpeg(*texture.image);
    images_[texture.image] =
        add("images", {{"bufferView", add_view(file)}, {"mimeType", mime_type(file)}});
  }
  const size_t sampler = add_once("samplers", {{"magFilter", texture.smooth ? 9729 : 9728},
                                               {"minFilter", 9987},
                                               {"wrapS", to_gl(texture.wrap_u)},
                                               {"wrapT", to_gl(texture.wrap_v)}});
  return add_once("textures", {{"source", images_[texture.image]}, {"sampler", sampler}});
}

size_t write_material(const Material& material, const detail::MaterialMaps& maps,
                      std::span<const std::string> uv_sets, Output& out) {
  return out.add_once("materials", MaterialWriter(maps, uv_sets, out).write(material));
}

}  // namespace sinew::gltf
