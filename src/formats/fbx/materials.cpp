// FBX's own Lambert and Phong materials, and the physical ones that Maya and 3ds Max store as
// properties with names such as "Maya|baseColor".

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "formats/fbx/read.hpp"
#include "formats/fbx/textures.hpp"
#include "formats/shading.hpp"
#include "runtime/text.hpp"

namespace sinew::fbx {
namespace {

/// The names that one input has in the various materials, in lower case and without their groups.
using Aliases = std::initializer_list<std::string_view>;

std::string short_name(std::string_view name) {
  return lower_case(std::string(name.substr(name.find_last_of('|') + 1)));
}

bool is_among(std::string_view name, Aliases aliases) {
  return std::find(aliases.begin(), aliases.end(), name) != aliases.end();
}

/// The inputs of one material. It keeps count of the textures that nothing has asked for.
class Inputs {
 public:
  Inputs(const Object& material, TextureReader& textures)
      : material_(material), textures_(textures) {
    for (const Record& property : material["Properties70"].children) {
      if (property.text().find('|') != std::string_view::npos && property.values.size() > 4)
        own_.emplace(short_name(property.text()), property.text());
    }
    for (const auto& [object, slot] : material.parts) {
      const std::string name = short_name(slot);
      // Stingray's are switched by "use_color_map" and the like, and Max's by "base_color_map_on".
      const bool off = name.starts_with("tex_") ? number({"use_" + name.substr(4)}, 0) == 0
                                                : number({name + "_on"}, 1) == 0;
      if (is_texture(*object) && !off) unused.emplace(name, object);
    }
  }

  bool has(Aliases aliases) const { return !find(aliases).empty(); }

  float number(Aliases aliases, float fallback) const {
    return has(aliases) ? static_cast<float>(material_.properties.number(find(aliases), fallback))
                        : fallback;
  }

  float share(Aliases aliases, float fallback) const {
    return std::clamp(number(aliases, fallback), 0.0F, 1.0F);
  }

  /// A single number is a grey.
  Vec3 color(Aliases aliases, float grey) const {
    if (!has(aliases)) return Vec3{grey};
    return glm::max(material_.properties.vector(find(aliases), Vec3{number(aliases, grey)}), 0.0F);
  }

  /// Exporters connect one texture under several names, so it uses up all of them.
  Texture texture(Aliases aliases) {
    const Object* first = nullptr;
    for (const std::string_view alias : aliases) {
      const auto found = unused.find(alias);
      if (found == unused.end()) continue;
      if (first == nullptr) first = found->second;
      unused.erase(found);
    }
    return first != nullptr ? textures_.read(*first) : Texture{};
  }

  std::map<std::string, const Object*, std::less<>> unused;

 private:
  std::string_view find(Aliases aliases) const {
    for (const std::string_view alias : aliases) {
      if (const auto found = own_.find(alias); found != own_.end()) return found->second;
    }
    return {};
  }

  const Object& material_;
  TextureReader& textures_;
  /// The full names of the properties that are not FBX's own, by their short ones.
  std::map<std::string, std::string_view, std::less<>> own_;
};

/// In FBX a texture takes the place of its input's value, where in Sinew it multiplies it.
template <class T>
T unless_mapped(const Texture& map, T value) {
  return map.image ? T{1} : value;
}

/// `map` holds gloss, and `value` is one too, if `glossy` says so.
void set_roughness(Material& material, const Texture& map, float value, bool glossy) {
  material.map(glossy ? MapKind::gloss : MapKind::roughness) = map;
  material.roughness = glossy ? 1 - unless_mapped(map, value) : unless_mapped(map, value);
}

void read_reflectance(Inputs& inputs, Material& material) {
  const Texture& map = material.map(MapKind::specular) =
      inputs.texture({"specular_map", "specularcolormap", "specular_color_map", "refl_color_map",
                      "specularcolor"});
  // The specular-glossiness material of Max states the reflectance itself.
  if (!inputs.has({"metalness", "base_metalness", "metallic"})) {
    material.reflectance = unless_mapped(map, glm::min(inputs.color({"specular"}, 0.04F), 1.0F));
    return;
  }
  const float ior =
      std::max(inputs.number({"specularior", "specular_ior", "trans_ior"}, 1.5F), 0.0F);
  const float head_on = (ior - 1) * (ior - 1) / ((ior + 1) * (ior + 1));
  if (inputs.number({"enablespecular"}, 1) == 0) return;
  material.grazing_reflectance = inputs.share({"specular", "specular_weight", "reflectivity"}, 1);
  const Vec3 tint = inputs.color({"specularcolor", "specular_color", "refl_color"}, 1);
  material.reflectance =
      glm::min(head_on * unless_mapped(map, tint), 1.0F) * material.grazing_reflectance;
}

void read_emission(Inputs& inputs, Material& material) {
  const Texture& map = material.map(MapKind::emissive) =
      inputs.texture({"emissioncolor", "tex_emissive_map", "emit_color_map", "emission_color_map",
                      "emissionmap", "emissivecolor"});
  material.emissive =
      unless_mapped(
          map, inputs.color({"emissioncolor", "emissive", "emit_color", "emission_color"}, 0)) *
      std::max(inputs.number({"emission", "emissive_intensity", "emission_weight"}, 1), 0.0F);
}

void read_physical(Inputs& inputs, Material& material) {
  material.shading = Shading::metallic_roughness;
  material.texture = inputs.texture(
      {"basecolor", "tex_color_map", "base_color_map", "basecolormap", "diffusecolor"});
  const Vec3 opacity = glm::min(inputs.color({"opacity", "geometry_opacity"}, 1), 1.0F);
  material.color = {
      unless_mapped(material.texture, inputs.color({"basecolor", "base_color"}, 0.8F)) *
          inputs.share({"base", "base_weight"}, 1),
      (opacity.r + opacity.g + opacity.b) / 3};
  const Texture& metal = material.map(MapKind::metallic) = inputs.texture(
      {"metalness", "tex_metallic_map", "metalness_map", "base_metalness_map", "metalnessmap"});
  material.metallic =
      unless_mapped(metal, inputs.share({"metalness", "metallic", "base_metalness"}, 0));
  set_roughness(
      material,
      inputs.texture({"specularroughness", "tex_roughness_map", "roughness_map", "glossiness_map",
                      "specular_roughness_map", "roughnessmap"}),
      inputs.share({"specularroughness", "specular_roughness", "roughness", "glossiness"}, 0.5F),
      inputs.number({"useglossiness", "roughness_inv"}, 0) == 1);
  material.map(MapKind::occlusion) =
      inputs.texture({"tex_ao_map", "ao_map", "ambientocclusionmap"});
  material.unlit = inputs.number({"unlit"}, 0) != 0;
  read_reflectance(inputs, material);
  read_emission(inputs, material);
  approximate_highlight(material);
}

void read_phong(const Object& object, bool from_blender, Inputs& inputs, Material& material) {
  const Properties& properties = object.properties;
  const auto color = [&](const std::string& name, const Texture& map, Vec3 fallback) {
    return unless_mapped(map, properties.vector(name + "Color", fallback)) *
           static_cast<float>(properties.number(name + "Factor", 1));
  };
  material.texture = inputs.texture({"diffusecolor"});
  // Exporters disagree on what the transparency factor and colour mean; all write Opacity when
  // they mean anything by them.
  const double opacity = Properties{properties.own}.number("Opacity", 1);
  material.color = {unless_mapped(material.texture, color("Diffuse", {}, Vec3{0.8F})),
                    opacity > 0 ? std::min(opacity, 1.0) : 1};
  const Texture& glow = material.map(MapKind::emissive) = inputs.texture({"emissivecolor"});
  material.emissive = color("Emissive", glow, Vec3{0});
  if (!object["ShadingModel"].text().ends_with("hong")) return;

  const Texture& specular = material.map(MapKind::specular) =
      inputs.texture({"specularcolor", "specularfactor"});
  // Phong's white highlight is meant for a renderer that does not work in linear light.
  material.specular = 0.25F * glm::clamp(color("Specular", specular, Vec3{0.2F}), 0.0F, 1.0F);
  const double exponent = properties.number("ShininessExponent", 30);
  material.shininess = static_cast<float>(std::clamp(exponent, 8.0, 500.0));

  // Mixamo puts a gloss map in the exponent's slot. Blender puts roughness there, and metal in that
  // of reflection.
  const Texture gloss = inputs.texture({"shininessexponent", "shininess"});
  const Texture& metal = material.map(MapKind::metallic) =
      from_blender ? inputs.texture({"reflectionfactor"}) : Texture{};
  if (!gloss.image && !metal.image) return;
  material.shading = Shading::metallic_roughness;
  material.metallic = metal.image ? 1 : 0;
  set_roughness(material, gloss,
                1 - static_cast<float>(std::sqrt(std::clamp(exponent, 0.0, 100.0))) / 10,
                !from_blender);
  if (specular.image) material.reflectance = Vec3{from_blender ? 0.08F : 1};
}

void read_opacity(Inputs& inputs, Material& material) {
  if (material.color.a < 1) material.alpha = AlphaMode::blend;
  const Aliases slots{"opacity",  "opacity_map",      "cutout_map",        "geometry_opacity_map",
                      "alphamap", "transparentcolor", "transparencyfactor"};
  const bool cut_out = inputs.number({"use_opacity_map"}, 0) != 0 ||
                       std::any_of(inputs.unused.begin(), inputs.unused.end(),
                                   [&](const auto& slot) { return is_among(slot.first, slots); });
  if (cut_out && material.texture.image) material.alpha = AlphaMode::blend;
  set_opacity_map(material, inputs.texture(slots));
  // The glTF material of Max counts glTF's modes from 1.
  if (!inputs.has({"alphamode"})) return;
  material.alpha = static_cast<AlphaMode>(
      static_cast<int>(std::clamp(inputs.number({"alphamode"}, 1), 1.0F, 3.0F)) - 1);
  material.alpha_cutoff = inputs.share({"alphacutoff"}, 0.5F);
  material.double_sided = inputs.number({"doublesided"}, 1) != 0;
}

/// Stingray's one transform is for all of a material's textures.
void place_textures(const Object& object, Material& material) {
  if (object.properties.find("Maya|uv_scale") == nullptr) return;
  const UvTransform transform = flip_v({Vec2{object.properties.vector("Maya|uv_scale", Vec3{1})}, 0,
                                        Vec2{object.properties.vector("Maya|uv_offset")}},
                                       true);
  material.texture.transform = transform;
  for (Texture& map : material.maps) map.transform = transform;
}

Material read_material(const Object& object, bool from_blender, TextureReader& textures,
                       std::set<std::string>& unshown) {
  Inputs inputs(object, textures);
  Material material{.name = object.name};
  inputs.has({"basecolor", "base_color"}) ? read_physical(inputs, material)
                                          : read_phong(object, from_blender, inputs, material);
  read_opacity(inputs, material);
  const Texture normal = inputs.texture({"normalmap", "normalcamera", "tex_normal_map", "norm_map",
                                         "geometry_normal_map", "bump_map", "bump"});
  if (normal.image && is_height_map(*normal.image)) {
    unshown.insert("height maps");
  } else {
    material.map(MapKind::normal) = normal;
  }
  place_textures(object, material);
  if (inputs.number({"coat", "coating", "coat_weight"}, 0) > 0) unshown.insert("coats");
  if (inputs.number({"transmission", "transparency", "transmission_weight"}, 0) > 0)
    unshown.insert("transmission");
  for (const auto& slot : inputs.unused) unshown.insert("the texture " + slot.first);
  return material;
}

}  // namespace

Materials read_materials(const Document& document, const std::vector<Object>& objects,
                         const Source& source, std::vector<std::string>& warnings) {
  const bool from_blender =
      document.root["FBXHeaderExtension"]["Creator"].text().starts_with("Blender");
  TextureReader textures(objects, source, warnings);
  std::set<std::string> unshown;
  std::vector<Material> materials;
  for (const Object& object : objects) {
    if (object.kind == "Material")
      materials.push_back(read_material(object, from_blender, textures, unshown));
  }
  materials.emplace_back();
  if (textures.dropped_layers)
    unshown.insert("textures that are computed or mixed, beyond their first image");
  if (!unshown.empty())
    warnings.push_back(fmt::format("its materials are read without {}", fmt::join(unshown, ", ")));
  return {std::move(materials), std::move(textures.uv_names)};
}

}  // namespace sinew::fbx
