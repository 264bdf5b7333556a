// A scene's own materials.

#include "scene/file/reader.hpp"

namespace sinew::detail {
namespace {

/// Any of these keys asks for metallic-roughness shading in place of Blinn-Phong.
bool is_physical(const Field& table) {
  return table["metallic"] || table["roughness"] || table["metallic_roughness_map"];
}

Material read_fixed_parts(Resources& resources, const Field& table) {
  Material material{.name = std::string(table.key()), .unlit = table["unlit"].flag(false)};
  const auto texture = [&](std::string_view key, uint32_t channel = 0) {
    return Texture{.image = table[key] ? resources.image(table[key]) : nullptr, .channel = channel};
  };
  material.texture = texture("texture");
  material.map(MapKind::normal) = texture("normal_map");
  material.map(MapKind::occlusion) = texture("occlusion_map");
  material.map(MapKind::emissive) = texture("emissive_map");
  material.map(MapKind::roughness) = texture("metallic_roughness_map", 1);
  material.map(MapKind::metallic) = texture("metallic_roughness_map", 2);
  material.double_sided = table["double_sided"].flag(true);
  if (is_physical(table)) material.shading = Shading::metallic_roughness;
  if (table["shader"]) material.shader = resources.shader(table["shader"]);
  if (table["alpha"])
    material.alpha = static_cast<AlphaMode>(table["alpha"].choice({"opaque", "mask", "blend"}));
  return material;
}

}  // namespace

void read_materials(Reader& reader, const Field& table) {
  NumberReader& numbers = reader.numbers;
  for (const Field& entry : table.entries()) {
    entry.only({"color", "opacity", "specular", "shininess", "emissive", "texture", "shader",
                "unlit", "alpha", "metallic", "roughness", "metallic_roughness_map", "normal_map",
                "occlusion_map", "emissive_map", "double_sided"});
    for (const char* key : {"specular", "shininess"}) {
      if (entry[key] && is_physical(entry))
        entry[key].fail("a material has either specular and shininess, or metallic and roughness");
    }
    const bool mapped = static_cast<bool>(entry["metallic_roughness_map"]);
    reader.materials[std::string(entry.key())] = append(
        reader.scene.materials,
        {std::string(entry.key()), read_fixed_parts(reader.resources, entry),
         numbers.color(entry["color"], Vec3{1}), numbers.number(entry["opacity"], 1),
         numbers.color(entry["specular"], Vec3{0.3F}), numbers.number(entry["shininess"], 30),
         numbers.color(entry["emissive"], Vec3{entry["emissive_map"] ? 1.0F : 0.0F}),
         numbers.number(entry["metallic"], mapped ? 1 : 0),
         numbers.number(entry["roughness"], mapped ? 1 : 0.5)});
  }
}

}  // namespace sinew::detail
