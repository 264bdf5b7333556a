#include <algorithm>

#include "formats/gltf/read.hpp"
#include "formats/gltf/textures.hpp"
#include "formats/shading.hpp"

namespace sinew::gltf {
namespace {

float fraction(double number) { return static_cast<float>(std::clamp(number, 0.0, 1.0)); }

Vec4 to_color(const std::vector<double>& numbers, Vec4 color) {
  for (size_t c = 0; c < std::min<size_t>(numbers.size(), 4); ++c) {
    color[static_cast<int>(c)] = fraction(numbers[c]);
  }
  return color;
}

Texture in_channel(Texture texture, uint32_t channel) {
  texture.channel = channel;
  return texture;
}

/// The older way to give a material, which Sketchfab's files use, is a surface that is no metal and
/// has a reflectance of its own.
void read_specular_glossiness(const Member& older, TextureReader& textures, Material& material) {
  material.color = older["diffuseFactor"].color(Vec4{1});
  material.texture = textures.read(older["diffuseTexture"]);
  material.metallic = 0;
  material.roughness = 1 - older["glossinessFactor"].fraction(1);
  material.reflectance = older["specularFactor"].color(Vec3{1});
  material.map(MapKind::specular) = textures.read(older["specularGlossinessTexture"]);
  material.map(MapKind::gloss) = in_channel(material.map(MapKind::specular), 3);
}

void read_metallic_roughness(const tinygltf::Material& source, TextureReader& textures,
                             Material& material) {
  const tinygltf::PbrMetallicRoughness& pbr = source.pbrMetallicRoughness;
  material.color = to_color(pbr.baseColorFactor, Vec4{1});
  material.texture = textures.read_core(pbr.baseColorTexture);
  material.metallic = fraction(pbr.metallicFactor);
  material.roughness = fraction(pbr.roughnessFactor);
  const Texture both = textures.read_core(pbr.metallicRoughnessTexture);
  material.map(MapKind::roughness) = in_channel(both, 1);
  material.map(MapKind::metallic) = in_channel(both, 2);

  const float ior = Member(source.extensions, "KHR_materials_ior")["ior"].number(1.5F, 0);
  const Member specular(source.extensions, "KHR_materials_specular");
  const float head_on = (ior - 1) * (ior - 1) / ((ior + 1) * (ior + 1));
  material.grazing_reflectance = specular["specularFactor"].fraction(1);
  material.reflectance =
      material.grazing_reflectance *
      glm::clamp(head_on * specular["specularColorFactor"].vector(Vec3{1}), 0.0F, 1.0F);
  material.map(MapKind::specular) = textures.read(specular["specularColorTexture"]);
}

void list_undrawn(const tinygltf::Material& source, std::vector<std::string>& unplayed) {
  for (const auto& [layer, key] :
       {std::pair<std::string, const char*>("clearcoat", "clearcoatFactor"),
        {"sheen", "sheenColorFactor"},
        {"transmission", "transmissionFactor"},
        {"iridescence", "iridescenceFactor"},
        {"anisotropy", "anisotropyStrength"}}) {
    const Member factor = Member(source.extensions, "KHR_materials_" + layer)[key];
    if (factor.number(0) > 0 || factor.vector(Vec3{0}) != Vec3{0}) unplayed.push_back(layer);
  }
  if (Member(source.extensions, "KHR_materials_specular")["specularTexture"])
    unplayed.emplace_back("maps of specular strength");
}

Material read_material(const tinygltf::Material& source, TextureReader& textures) {
  Material material{
      .name = source.name,
      .alpha_cutoff = fraction(source.alphaCutoff),
      .unlit = source.extensions.contains("KHR_materials_unlit"),
      .shading = Shading::metallic_roughness,
      .double_sided = source.doubleSided,
      .normal_scale = static_cast<float>(std::clamp(source.normalTexture.scale, -1e3, 1e3)),
      .occlusion_strength = fraction(source.occlusionTexture.strength)};
  if (source.alphaMode == "MASK") material.alpha = AlphaMode::mask;
  if (source.alphaMode == "BLEND") material.alpha = AlphaMode::blend;
  const Member older(source.extensions, "KHR_materials_pbrSpecularGlossiness");
  older ? read_specular_glossiness(older, textures, material)
        : read_metallic_roughness(source, textures, material);
  material.map(MapKind::normal) = textures.read_core(source.normalTexture);
  material.map(MapKind::occlusion) = textures.read_core(source.occlusionTexture);
  material.map(MapKind::emissive) = textures.read_core(source.emissiveTexture);
  // Without the map that it names, the whole surface would glow.
  if (source.emissiveTexture.index < 0 || material.map(MapKind::emissive).image)
    material.emissive =
        Vec3{to_color(source.emissiveFactor, Vec4{0})} *
        Member(source.extensions, "KHR_materials_emissive_strength")["emissiveStrength"].number(1,
                                                                                                0);
  approximate_highlight(material);
  return material;
}

/// Puts the colour texture's placement into the first UV set of the material's primitives, so that
/// a program that draws only that texture needs only `Mesh::uvs`.
ColorPlacement take_placement(Material& material, std::vector<std::string>& unplayed) {
  const ColorPlacement placement{std::exchange(material.texture.uv_set, 0),
                                 std::exchange(material.texture.transform, {})};
  for (Texture& map : material.maps) {
    if (!map.image || ColorPlacement{map.uv_set, map.transform} == placement) {
      map.uv_set = 0;
      map.transform = {};
    } else if (placement != ColorPlacement{}) {
      ++map.uv_set;
    }
    if (map.uv_set < max_uv_sets) continue;
    unplayed.push_back(fmt::format("maps on UV sets past the first {}", max_uv_sets - 1));
    map = {};
  }
  return placement;
}

}  // namespace

std::vector<Material> read_materials(const tinygltf::Model& file, const Source& source,
                                     std::vector<ColorPlacement>& placements, Remarks& remarks) {
  TextureReader textures(file, source, remarks.warnings);
  const std::vector<Member> legacy = Member(file.extensions, "VRM")["materialProperties"].items();
  std::vector<Material> materials;
  for (size_t m = 0; m < file.materials.size(); ++m) {
    Material& material = materials.emplace_back(read_material(file.materials[m], textures));
    read_toon(file.materials[m], m < legacy.size() ? legacy[m] : Member{}, textures, material,
              remarks.unplayed);
    list_undrawn(file.materials[m], remarks.unplayed);
    placements.push_back(take_placement(material, remarks.unplayed));
  }
  materials.emplace_back();
  placements.emplace_back();
  return materials;
}

}  // namespace sinew::gltf
