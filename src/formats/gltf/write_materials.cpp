// Materials and their maps. A Blinn-Phong one becomes the nearest metallic-roughness one.

#include <algorithm>
#include <cmath>

#include "formats/gltf/output.hpp"
#include "formats/shading.hpp"

namespace sinew::gltf {
namespace {

int to_gl(Wrap wrap) { return wrap == Wrap::repeat ? 10497 : wrap == Wrap::clamp ? 33071 : 33648; }

int minifying_filter(const Texture& texture) {
  constexpr std::array nearest{9728, 9984, 9986};
  return nearest.at(static_cast<size_t>(texture.mipmaps)) + (texture.smooth_minified ? 1 : 0);
}

class MaterialWriter {
 public:
  MaterialWriter(const Material& material, Output& out) : material_(material), out_(out) {}

  Json write() && {
    const Material& m = material_;
    const bool physical = m.shading == Shading::metallic_roughness;
    const float brightest = std::max({m.emissive.r, m.emissive.g, m.emissive.b, 1.0F});
    json_ = {{"name", m.name},
             {"doubleSided", m.double_sided},
             {"emissiveFactor", flatten<Vec3>({glm::max(m.emissive / brightest, 0.0F)})},
             {"pbrMetallicRoughness",
              {{"baseColorFactor", flatten<Vec4>({glm::clamp(m.color, 0.0F, 1.0F)})},
               {"metallicFactor", physical ? m.metallic : 0},
               {"roughnessFactor", physical ? m.roughness : approximate_roughness(m)}}}};
    if (brightest > 1) extension("KHR_materials_emissive_strength")["emissiveStrength"] = brightest;
    if (m.alpha != AlphaMode::opaque)
      json_["alphaMode"] = m.alpha == AlphaMode::mask ? "MASK" : "BLEND";
    if (m.alpha == AlphaMode::mask) json_["alphaCutoff"] = m.alpha_cutoff;
    if (m.unlit || m.shading == Shading::toon) extension("KHR_materials_unlit") = Json::object();
    add_color();
    if (physical) add_roughness_and_metal();
    if (physical) add_reflectance();
    if (has(MapKind::normal))
      (json_["normalTexture"] = use(m.map(MapKind::normal)))["scale"] = m.normal_scale;
    if (has(MapKind::occlusion))
      (json_["occlusionTexture"] = use(m.map(MapKind::occlusion)))["strength"] =
          m.occlusion_strength;
    if (has(MapKind::specular))
      extension("KHR_materials_specular")["specularColorTexture"] = use(m.map(MapKind::specular));
    if (has(MapKind::emissive)) json_["emissiveTexture"] = use(m.map(MapKind::emissive));
    return std::move(json_);
  }

 private:
  bool has(MapKind kind) const { return material_.map(kind).image != nullptr; }

  Json& extension(const char* name) {
    out_.use_extension(name);
    return json_["extensions"][name];
  }

  Json use(const Texture& texture) {
    Json info{{"index", out_.add_texture(texture)}};
    if (texture.uv_set > 0) info["texCoord"] = texture.uv_set;
    if (const auto [scale, rotation, offset] = texture.transform;
        texture.transform != UvTransform{}) {
      out_.use_extension("KHR_texture_transform");
      info["extensions"]["KHR_texture_transform"] = {{"scale", flatten<Vec2>({scale})},
                                                     {"rotation", rotation},
                                                     {"offset", flatten<Vec2>({offset})}};
    }
    return info;
  }

  /// glTF has opacity only in the colour texture's alpha.
  void add_color() {
    Texture color = material_.texture;
    if (const Texture& opacity = material_.map(MapKind::opacity); opacity.image) {
      const Image* const rgb = color.image.get();
      if (rgb == nullptr) color = opacity;
      color.image =
          out_.pack({{{rgb, 0}, {rgb, 1}, {rgb, 2}, {opacity.image.get(), opacity.channel}}});
    }
    if (color.image) json_["pbrMetallicRoughness"]["baseColorTexture"] = use(color);
  }

  void add_roughness_and_metal() {
    const bool glossy = has(MapKind::gloss) && !has(MapKind::roughness);
    const Texture& rough = material_.map(glossy ? MapKind::gloss : MapKind::roughness);
    const Texture& metal = material_.map(MapKind::metallic);
    if (!rough.image && !metal.image) return;
    Texture both = rough.image ? rough : metal;
    if (glossy || rough.image != metal.image || rough.channel != 1 || metal.channel != 2)
      both.image =
          out_.pack({{{},
                      {rough.image.get(), rough.channel, glossy ? material_.roughness - 1 : 1},
                      {metal.image.get(), metal.channel},
                      {}}});
    json_["pbrMetallicRoughness"]["metallicRoughnessTexture"] = use(both);
    if (glossy) json_["pbrMetallicRoughness"]["roughnessFactor"] = 1;
  }

  void add_reflectance() {
    const float strength = material_.grazing_reflectance;
    const Vec3 usual = strength * Material{}.reflectance;
    const bool tinted = strength > 0 && glm::distance(material_.reflectance, usual) > 1e-4F;
    if (strength != 1) extension("KHR_materials_specular")["specularFactor"] = strength;
    if (tinted)
      extension("KHR_materials_specular")["specularColorFactor"] =
          flatten<Vec3>({material_.reflectance / usual});
  }

  const Material& material_;
  Output& out_;
  Json json_;
};

}  // namespace

std::shared_ptr<const Image> Output::pack(const Channels& channels) {
  std::shared_ptr<const Image>& packed = packed_[channels];
  if (!packed) packed = pack_channels(channels);
  return packed;
}

size_t Output::add_texture(const Texture& texture) {
  if (!images_.contains(texture.image)) {
    const std::string file = png_or_jpeg(*texture.image);
    images_[texture.image] =
        add("images", {{"bufferView", add_view(file)}, {"mimeType", mime_type(file)}});
  }
  const size_t sampler = add_once("samplers", {{"magFilter", texture.smooth ? 9729 : 9728},
                                               {"minFilter", minifying_filter(texture)},
                                               {"wrapS", to_gl(texture.wrap_u)},
                                               {"wrapT", to_gl(texture.wrap_v)}});
  return add_once("textures", {{"source", images_[texture.image]}, {"sampler", sampler}});
}

size_t write_material(const Material& material, Output& out) {
  return out.add_once("materials", MaterialWriter(material, out).write());
}

}  // namespace sinew::gltf
