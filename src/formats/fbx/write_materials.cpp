// Phong materials, with their textures inside the file.

#include <fmt/format.h>

#include "formats/fbx/output.hpp"
#include "formats/fbx/textures.hpp"
#include "formats/shading.hpp"

namespace sinew::fbx {
namespace {

/// Null for a map that a Phong material has no place for.
const char* slot_of(MapKind kind) {
  switch (kind) {
    case MapKind::normal: return "NormalMap";
    case MapKind::emissive: return "EmissiveColor";
    case MapKind::specular: return "SpecularColor";
    case MapKind::gloss: return "ShininessExponent";
    case MapKind::opacity: return "TransparentColor";
    default: return nullptr;
  }
}

class MaterialWriter {
 public:
  MaterialWriter(const Shipment& shipment, Output& out) : shipment_(shipment), out_(out) {}

  int64_t add(size_t index, std::span<const std::string> uv_names) {
    const Material& material = shipment_.character.model->materials[index];
    const Output::Made made =
        out_.add("Material", material.name.empty() ? "Material" : material.name, "Material");
    made.entry.add("Version", 102);
    made.entry.add("ShadingModel", "phong");
    made.entry.add("MultiLayer", 0);
    Entry& list = made.entry.add("Properties70");
    list.vector_property("DiffuseColor", "Color", material.color);
    list.vector_property("EmissiveColor", "Color", material.emissive);
    list.vector_property("SpecularColor", "Color", glm::min(4.0F * material.specular, 1.0F));
    for (const char* factor : {"DiffuseFactor", "EmissiveFactor", "SpecularFactor"})
      list.property(factor, "Number", "", "A", 1.0);
    for (const char* name : {"Shininess", "ShininessExponent"})
      list.property(name, "Number", "", "A", double{material.shininess});
    // What a mask lets through is opaque.
    const bool solid =
        material.alpha == AlphaMode::opaque ||
        (material.alpha == AlphaMode::mask && material.color.a >= material.alpha_cutoff);
    const double opacity = solid ? 1 : material.color.a;
    list.vector_property("TransparentColor", "Color", Vec3{1});
    list.property("TransparencyFactor", "Number", "", "A", 1 - opacity);
    list.property("Opacity", "Number", "", "A", opacity);
    list.property("ReflectionFactor", "Number", "", "A", 0.0);

    add_textures(material, uv_names, made.id);
    return made.id;
  }

 private:
  struct Video {
    int64_t id = 0;
    std::string name;
  };

  void add_textures(const Material& material, std::span<const std::string> uv_names, int64_t id) {
    if (material.texture.image) {
      add_texture(material.texture, uv_names, id, "DiffuseColor");
      if (material.alpha != AlphaMode::opaque && !material.map(MapKind::opacity).image &&
          has_alpha(*material.texture.image))
        add_texture(alpha_of(material.texture), uv_names, id, "TransparentColor");
      if (Vec3(material.color) != Vec3{1})
        shipment_.left_out.emplace_back("the tint of colour textures");
    }
    if (material.shading == Shading::metallic_roughness && material.metallic > 0)
      shipment_.left_out.emplace_back("the metal of materials");
    for (size_t k = 0; k < map_kind_count; ++k) {
      const auto kind = static_cast<MapKind>(k);
      if (!material.map(kind).image) continue;
      if (const char* const slot = slot_of(kind)) {
        add_texture(material.map(kind), uv_names, id, slot);
      } else if (material.shading != Shading::toon) {
        shipment_.left_out.emplace_back("roughness, metal and occlusion maps");
      }
    }
  }

  /// Most readers take opacity from a map's alpha. three.js multiplies the colour's own alpha by
  /// the map's green. A white image with the same alpha is right for both.
  Texture alpha_of(Texture texture) {
    std::shared_ptr<const Image>& white = alphas_[texture.image.get()];
    if (!white) white = pack_channels({{{}, {}, {}, {texture.image.get(), 3}}});
    texture.image = white;
    return texture;
  }

  const Video& video_of(const Image& image) {
    if (videos_.contains(&image)) return videos_[&image];
    const std::string bytes = png_or_jpeg(image);
    const std::string name = fmt::format("texture{}.{}", videos_.size(),
                                         mime_type(bytes) == "image/png" ? "png" : "jpg");
    const Output::Made video = out_.add("Video", name, "Video", "Clip");
    video.entry.add("Type", "Clip");
    video.entry.add("Properties70").property("Path", "KString", "XRefUrl", "", name);
    video.entry.add("UseMipMap", 0);
    video.entry.add("Filename", name);
    video.entry.add("RelativeFilename", name);
    video.entry.add("Content", Raw{bytes});
    return videos_[&image] = {video.id, name};
  }

  void add_texture(const Texture& map, std::span<const std::string> uv_names, int64_t material,
                   const char* slot) {
    const Video& video = video_of(*map.image);
    const Output::Made texture = out_.add("Texture", video.name, "Texture");
    texture.entry.add("Type", "TextureVideoClip");
    texture.entry.add("Version", 202);
    Entry& list = texture.entry.add("Properties70");
    if (map.uv_set < uv_names.size())
      list.property("UVSet", "KString", "", "", uv_names[map.uv_set]);
    if (map.transform != UvTransform{}) {
      const auto [scale, rotation, offset] = flip_v(map.transform, false);
      list.vector_property("Translation", "Vector", Vec3{offset, 0});
      list.vector_property("Rotation", "Vector", Vec3{0, 0, rotation / radians(1)});
      list.vector_property("Scaling", "Vector", Vec3{scale, 1});
    }
    list.property("WrapModeU", "enum", "", "", map.wrap_u == Wrap::clamp ? 1 : 0);
    list.property("WrapModeV", "enum", "", "", map.wrap_v == Wrap::clamp ? 1 : 0);
    list.property("UseMaterial", "bool", "", "", 1);
    if (map.wrap_u == Wrap::mirror || map.wrap_v == Wrap::mirror)
      shipment_.left_out.emplace_back("the mirrored repeat of textures");
    texture.entry.add("FileName", video.name);
    texture.entry.add("RelativeFilename", video.name);
    out_.connect(video.id, texture.id);
    out_.connect(texture.id, material, slot);
  }

  const Shipment& shipment_;
  Output& out_;
  std::map<const Image*, Video> videos_;
  std::map<const Image*, std::shared_ptr<const Image>> alphas_;
};

}  // namespace

std::vector<std::string> uv_names_of(const Mesh& mesh) {
  std::vector<std::string> names;
  for (size_t set = 0; !mesh.uvs.empty() && set <= mesh.more_uvs.size(); ++set) {
    const bool named = set < mesh.uv_names.size() && !mesh.uv_names[set].empty();
    names.push_back(free_name(named ? mesh.uv_names[set] : "UVMap", names, '_'));
  }
  return names;
}

std::map<uint32_t, int64_t> write_materials(const Shipment& shipment, Output& out) {
  list_avatar_parts(shipment);
  MaterialWriter writer(shipment, out);
  std::map<uint32_t, int64_t> ids;
  for (const Mesh& mesh : shipment.character.model->meshes) {
    for (const MeshPart& part : mesh.parts) {
      if (!ids.contains(part.material))
        ids[part.material] = writer.add(part.material, uv_names_of(mesh));
    }
  }
  return ids;
}

}  // namespace sinew::fbx
