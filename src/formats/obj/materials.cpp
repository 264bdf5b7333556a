#include "formats/obj/materials.hpp"

#include "formats/shading.hpp"
#include "runtime/text.hpp"

namespace sinew::obj {

Material to_material(const tinyobj::material_t& source, ImageCache& images,
                     std::vector<std::string>& unread) {
  const auto color = [](const auto& rgb) {
    return glm::clamp(Vec3{rgb[0], rgb[1], rgb[2]}, 0.0F, 1.0F);
  };
  const auto texture = [&](const std::string& name) {
    return Texture{name.empty() ? nullptr : images.get(trimmed(name))};
  };
  Material material{.texture = texture(source.diffuse_texname),
                    .specular = color(source.specular) * 0.3F,
                    .shininess = std::clamp<float>(source.shininess, 4, 1000),
                    .emissive = color(source.emission)};
  material.color = {material.texture.image ? Vec3{1} : color(source.diffuse),
                    std::clamp<float>(source.dissolve, 0, 1)};
  if (material.color.a < 1) material.alpha = AlphaMode::blend;
  set_opacity_map(material, texture(source.alpha_texname));
  material.map(MapKind::emissive) = texture(source.emissive_texname);
  material.map(MapKind::specular) = texture(source.specular_texname);
  if (material.map(MapKind::emissive).image) material.emissive = Vec3{1};

  std::vector<std::string> unused{source.displacement_texname, source.reflection_texname,
                                  source.sheen_texname};
  const Texture bump =
      texture(source.normal_texname.empty() ? source.bump_texname : source.normal_texname);
  if (bump.image && source.normal_texname.empty() && is_height_map(*bump.image)) {
    unused.push_back(source.bump_texname);
  } else {
    material.map(MapKind::normal) = bump;
  }
  for (const std::string& name : unused) {
    if (!name.empty()) unread.push_back("texture \"" + trimmed(name) + '"');
  }

  const bool rough =
      (material.map(MapKind::roughness) = texture(source.roughness_texname)).image != nullptr;
  const bool glossy =
      !rough && (material.map(MapKind::gloss) = texture(source.specular_highlight_texname)).image;
  const bool metal =
      (material.map(MapKind::metallic) = texture(source.metallic_texname)).image != nullptr;
  if (rough || glossy || metal || source.roughness > 0 || source.metallic > 0) {
    material.shading = Shading::metallic_roughness;
    material.metallic = metal ? 1 : std::clamp<float>(source.metallic, 0, 1);
    material.roughness = rough                  ? 1
                         : glossy               ? 0
                         : source.roughness > 0 ? std::min<float>(source.roughness, 1)
                                                : approximate_roughness(material);
  }
  return material;
}

}  // namespace sinew::obj
