#include "formats/fbx/textures.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <tiny_gltf.h>

namespace sinew::fbx {
namespace {

/// ASCII files hold embedded content as pieces of base64.
std::string decode_base64(const Record& content) {
  std::string bytes;
  std::vector<unsigned char> decoded;
  std::string type;
  // A piece need not end on a whole byte, unless it ends with padding.
  std::string uri;
  for (size_t piece = 0; piece < content.values.size(); ++piece) {
    if (uri.empty()) uri = "data:application/octet-stream;base64,";
    uri += content.text(piece);
    if (!uri.ends_with('=') && piece + 1 < content.values.size()) continue;
    if (tinygltf::DecodeDataURI(&decoded, type, std::exchange(uri, {}), 0, false))
      bytes.append(decoded.begin(), decoded.end());
  }
  return bytes;
}

std::string stated_path(const Object& object) {
  for (const std::string_view field : {"RelativeFilename", "FileName", "Filename"}) {
    if (!object[field].text().empty()) return std::string(object[field].text());
  }
  // The OSL bitmaps of 3ds Max have it among their own parameters.
  for (const Record& property : object["Properties70"].children) {
    if (property.text().ends_with("|Filename")) return std::string(property.text(4));
  }
  return {};
}

/// The textures with files that `root` is made from, the nearest first.
std::vector<const Object*> find_bitmaps(const Object& root) {
  constexpr size_t max_graph = 256;
  std::vector<const Object*> graph{&root};
  for (size_t i = 0; i < graph.size() && i < max_graph; ++i) {
    for (const Link& link : graph[i]->parts) {
      if (is_texture(*link.object) &&
          std::find(graph.begin(), graph.end(), link.object) == graph.end())
        graph.push_back(link.object);
    }
  }
  std::erase_if(graph, [](const Object* texture) {
    const Object* const video = texture->first("Video");
    return stated_path(*texture).empty() && (video == nullptr || stated_path(*video).empty());
  });
  return graph;
}

}  // namespace

UvTransform flip_v(UvTransform transform, bool from_fbx) {
  transform.offset.x +=
      (from_fbx ? -1.0F : 1.0F) * std::sin(transform.rotation) * transform.scale.y;
  transform.offset.y = 1 - std::cos(transform.rotation) * transform.scale.y - transform.offset.y;
  return transform;
}

TextureReader::TextureReader(const std::vector<Object>& objects, const Source& source,
                             std::vector<std::string>& warnings)
    : images_(source, warnings) {
  // A picture that is used twice is embedded once, in the first Video that names it.
  for (const Object& video : objects) {
    if (video.kind == "Video" && !video["Content"].text().empty())
      embedded_.emplace(stated_path(video), &video["Content"]);
  }
}

std::shared_ptr<const Image> TextureReader::read_image(const Object& texture) {
  const Object* const video = texture.first("Video");
  std::string path = video != nullptr ? stated_path(*video) : "";
  if (!embedded_.contains(path) && !stated_path(texture).empty()) path = stated_path(texture);
  const auto found = embedded_.find(path);
  if (found == embedded_.end()) return images_.get(path);
  const Record& content = *found->second;
  return content.ascii ? images_.get(path, decode_base64(content))
                       : images_.get(path, content.text());
}

Texture TextureReader::read(const Object& texture) {
  const std::vector<const Object*> bitmaps = find_bitmaps(texture);
  dropped_layers = dropped_layers || bitmaps.size() != 1;
  if (bitmaps.empty()) return {};
  const Properties& properties = bitmaps[0]->properties;
  const auto wrap = [&](std::string_view name) {
    return properties.integer(name) == 1 ? Wrap::clamp : Wrap::repeat;
  };
  const Record* const set = properties.find("UVSet");
  const std::string_view name = set != nullptr ? set->text(4) : "";
  const auto index =
      static_cast<uint32_t>(std::find(uv_names.begin(), uv_names.end(), name) - uv_names.begin());
  if (index == uv_names.size()) uv_names.emplace_back(name);
  return {.image = read_image(*bitmaps[0]),
          .wrap_u = wrap("WrapModeU"),
          .wrap_v = wrap("WrapModeV"),
          .uv_set = index,
          .transform = flip_v(
              {Vec2{properties.vector("Scaling", Vec3{1})},
               radians(properties.vector("Rotation").z), Vec2{properties.vector("Translation")}},
              true)};
}

}  // namespace sinew::fbx
