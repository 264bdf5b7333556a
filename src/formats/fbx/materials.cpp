#include <algorithm>

#include <fmt/core.h>

#include "formats/fbx/read.hpp"
#include "formats/images.hpp"
#include "runtime/text.hpp"

namespace sinew::fbx {
namespace {

/// ASCII files hold embedded content as pieces of base64.
std::string decode_base64(const Record& content) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string bytes;
  uint32_t bits = 0;
  int held = 0;
  for (size_t piece = 0; piece < content.values.size(); ++piece) {
    for (const char c : content.text(piece)) {
      if (c == '=') held = 0;
      const size_t digit = digits.find(c);
      if (digit == std::string_view::npos) continue;
      bits = bits << 6 | static_cast<uint32_t>(digit);
      held += 6;
      if (held < 8) continue;
      held -= 8;
      bytes.push_back(static_cast<char>(bits >> held));
    }
  }
  return bytes;
}

std::string stated_path(const Object& object) {
  for (const std::string_view field : {"RelativeFilename", "FileName", "Filename"}) {
    if (!object[field].text().empty()) return std::string(object[field].text());
  }
  return {};
}

/// By the name of the material's property, in FBX's own materials and in Maya's and 3ds Max's.
std::optional<detail::MapKind> kind_of_slot(std::string_view slot) {
  using enum detail::MapKind;
  const std::string name = lower_case(std::string(slot.substr(slot.find_last_of('|') + 1)));
  for (const auto& [part, kind] : std::initializer_list<std::pair<const char*, detail::MapKind>>{
           {"normalmap", normal},
           {"normalcamera", normal},
           {"tex_normal", normal},
           {"norm_map", normal},
           {"emissivecolor", emissive},
           {"emissioncolor", emissive},
           {"tex_emissive", emissive},
           {"emit_color", emissive},
           {"specularcolor", specular},
           {"specularfactor", specular},
           {"shininess", gloss},
           {"glossiness", gloss},
           {"specularroughness", roughness},
           {"tex_roughness", roughness},
           {"roughness_map", roughness},
           {"metalness", metal},
           {"tex_metallic", metal},
           {"tex_ao", occlusion},
           {"ao_map", occlusion},
           {"transparen", opacity},
           {"opacity", opacity},
           {"cutout", opacity}}) {
    if (name.starts_with(part)) return kind;
  }
  return std::nullopt;
}

class MaterialReader {
 public:
  MaterialReader(const std::vector<Object>& objects, const std::filesystem::path& file,
                 std::vector<std::string>& warnings)
      : images_(file, warnings) {
    // A picture that is used twice is embedded once, in the first Video that names it.
    for (const Object& video : objects) {
      if (video.kind == "Video" && !video["Content"].text().empty()) {
        embedded_.emplace(stated_path(video), &video["Content"]);
      }
    }
  }

  Material read(const Object& object) {
    const Properties& properties = object.properties;
    const auto color = [&](const std::string& name, Vec3 fallback) {
      return properties.vector(name + "Color", fallback) *
             static_cast<float>(properties.number(name + "Factor", 1));
    };
    Material material{.name = object.name, .texture = read_texture(color_texture(object))};
    // A texture takes the colour's place, where glTF's multiplies it.
    const Vec3 diffuse = material.texture.image ? Vec3{1} : color("Diffuse", Vec3{0.8F});
    material.color = {diffuse, opacity(properties)};
    material.emissive = color("Emissive", Vec3{0});
    if (object["ShadingModel"].text().ends_with("hong")) {
      // Phong's white highlight is meant for a renderer that does not work in linear light.
      material.specular = 0.25F * glm::clamp(color("Specular", Vec3{0.2F}), 0.0F, 1.0F);
      material.shininess =
          static_cast<float>(std::clamp(properties.number("ShininessExponent", 30), 8.0, 500.0));
    }
    const bool cut_out = object.first("Texture", "TransparentColor") != nullptr ||
                         object.first("Texture", "TransparencyFactor") != nullptr;
    if (material.color.a < 1 || (cut_out && material.texture.image))
      material.alpha = AlphaMode::blend;
    return material;
  }

  /// Lists in `unread` the textures that it has no use for.
  detail::MaterialMaps read_maps(const Object& material, std::vector<std::string>& unread) {
    const auto uv_set = [](const Object* texture) {
      const Record* const property =
          texture != nullptr ? texture->properties.find("UVSet") : nullptr;
      return std::string(property != nullptr ? property->text(4) : "");
    };
    const Object* const color = color_texture(material);
    detail::MaterialMaps maps{.color_uv_set = uv_set(color)};
    for (const auto& [texture, slot] : material.parts) {
      if (texture->kind != "Texture" && texture->kind != "LayeredTexture") continue;
      const Properties& properties = texture->properties;
      if (properties.vector("Translation") != Vec3{0} || properties.vector("Rotation") != Vec3{0} ||
          properties.vector("Scaling", Vec3{1}) != Vec3{1})
        unread.push_back("the placement of texture \"" + texture->name + '"');
      const std::optional<detail::MapKind> kind =
          texture->kind == "Texture" ? kind_of_slot(slot) : std::nullopt;
      if (kind && !maps.maps.contains(*kind)) {
        if (Texture read = read_texture(texture); read.image)
          maps.maps[*kind] = {std::move(read), uv_set(texture)};
      } else if (texture != color) {
        unread.push_back(fmt::format(
            "{} for {} of material \"{}\"",
            texture->kind == "Texture" ? "the texture" : "layered textures", slot, material.name));
      }
    }
    return maps;
  }

 private:
  /// Exporters disagree on what the transparency factor and colour mean; all write Opacity when
  /// they mean anything by them.
  static float opacity(const Properties& properties) {
    const Properties own{properties.own};
    const double stated = own.number("Opacity", 1);
    return stated > 0 ? static_cast<float>(std::min(stated, 1.0)) : 1;
  }

  static const Object* color_texture(const Object& material) {
    const Object* object = nullptr;
    for (const std::string_view slot : {"DiffuseColor", "Maya|baseColor", "Maya|TEX_color_map",
                                        "3dsMax|Parameters|base_color_map"}) {
      if (object == nullptr) object = material.first("Texture", slot);
    }
    if (const Object* layered = material.first("LayeredTexture", "DiffuseColor")) {
      object = layered->first("Texture");
    }
    return object;
  }

  Texture read_texture(const Object* object) {
    if (object == nullptr) return {};
    const Object* const video = object->first("Video");
    std::string path = video != nullptr ? stated_path(*video) : "";
    if (!embedded_.contains(path) && !stated_path(*object).empty()) path = stated_path(*object);
    const auto wrap = [&](std::string_view name) {
      return object->properties.integer(name) == 1 ? Wrap::clamp : Wrap::repeat;
    };
    Texture texture{.wrap_u = wrap("WrapModeU"), .wrap_v = wrap("WrapModeV")};
    if (const auto found = embedded_.find(path); found != embedded_.end()) {
      const Record& content = *found->second;
      texture.image = content.ascii ? images_.get(path, decode_base64(content))
                                    : images_.get(path, content.text());
    } else if (!path.empty()) {
      texture.image = images_.get(path);
    }
    return texture;
  }

  ImageCache images_;
  std::map<std::string, const Record*> embedded_;
};

}  // namespace

std::vector<Material> read_materials(const std::vector<Object>& objects,
                                     const std::filesystem::path& file,
                                     std::vector<std::string>& warnings,
                                     detail::SourceFile* source) {
  MaterialReader reader(objects, file, warnings);
  std::vector<Material> materials;
  for (const Object& object : objects) {
    if (object.kind != "Material") continue;
    materials.push_back(reader.read(object));
    if (source != nullptr) source->materials.push_back(reader.read_maps(object, source->unread));
  }
  materials.emplace_back();
  return materials;
}

}  // namespace sinew::fbx
