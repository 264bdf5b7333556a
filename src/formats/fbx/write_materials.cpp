// Phong materials, with their textures inside the file.

#include <fmt/core.h>

#include "formats/fbx/output.hpp"
#include "formats/images.hpp"

namespace sinew::fbx {
namespace {

/// Null for a map that a Phong material has no place for.
const char* slot_of(detail::MapKind kind) {
  switch (kind) {
    case detail::MapKind::normal: return "NormalMap";
    case detail::MapKind::emissive: return "EmissiveColor";
    case detail::MapKind::specular: return "SpecularColor";
    case detail::MapKind::gloss: return "ShininessExponent";
    case detail::MapKind::opacity: return "TransparentColor";
    default: return nullptr;
  }
}

class MaterialWriter {
 public:
  MaterialWriter(const Shipment& shipment, Output& out) : shipment_(shipment), out_(out) {}

  int64_t add(size_t index) {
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
    const double opacity = material.alpha == AlphaMode::opaque ? 1 : material.color.a;
    list.vector_property("TransparentColor", "Color", Vec3{1});
    list.property("TransparencyFactor", "Number", "", "A", 1 - opacity);
    list.property("Opacity", "Number", "", "A", opacity);
    list.property("ReflectionFactor", "Number", "", "A", 0.0);

    detail::MaterialMaps more = index < shipment_.source.materials.size()
                                    ? shipment_.source.materials[index]
                                    : detail::MaterialMaps{};
    if (material.texture.image) {
      add_texture({material.texture, more.color_uv_set}, made.id, "DiffuseColor");
      if (material.alpha != AlphaMode::opaque)
        more.maps.insert({detail::MapKind::opacity, {material.texture, more.color_uv_set}});
      if (Vec3(material.color) != Vec3{1})
        shipment_.left_out.emplace_back("the tint of colour textures");
    }
    for (const auto& [kind, map] : more.maps) {
      const char* const slot = slot_of(kind);
      slot != nullptr
          ? add_texture(map, made.id, slot)
          : void(shipment_.left_out.emplace_back("roughness, metal and occlusion maps"));
    }
    return made.id;
  }

 private:
  struct Video {
    int64_t id = 0;
    std::string name;
  };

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

  void add_texture(const detail::MaterialMaps::Map& map, int64_t material, const char* slot) {
    const Video& video = video_of(*map.texture.image);
    const Output::Made texture = out_.add("Texture", video.name, "Texture");
    texture.entry.add("Type", "TextureVideoClip");
    texture.entry.add("Version", 202);
    Entry& list = texture.entry.add("Properties70");
    if (!map.uv_set.empty()) list.property("UVSet", "KString", "", "", map.uv_set);
    list.property("WrapModeU", "enum", "", "", map.texture.wrap_u == Wrap::clamp ? 1 : 0);
    list.property("WrapModeV", "enum", "", "", map.texture.wrap_v == Wrap::clamp ? 1 : 0);
    list.property("UseMaterial", "bool", "", "", 1);
    if (map.texture.wrap_u == Wrap::mirror || map.texture.wrap_v == Wrap::mirror)
      shipment_.left_out.emplace_back("the mirrored repeat of textures");
    texture.entry.add("FileName", video.name);
    texture.entry.add("RelativeFilename", video.name);
    out_.connect(video.id, texture.id);
    out_.connect(texture.id, material, slot);
  }

  const Shipment& shipment_;
  Output& out_;
  std::map<const Image*, Video> videos_;
};

}  // namespace

std::map<uint32_t, int64_t> write_materials(const Shipment& shipment, Output& out) {
  MaterialWriter writer(shipment, out);
  std::map<uint32_t, int64_t> ids;
  for (const Mesh& mesh : shipment.character.model->meshes) {
    for (const MeshPart& part : mesh.parts) {
      if (!ids.contains(part.material)) ids[part.material] = writer.add(part.material);
    }
  }
  return ids;
}

}  // namespace sinew::fbx
