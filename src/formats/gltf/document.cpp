// A glTF file that was read, as the start of the one that is written.

#include <algorithm>

#include <fmt/format.h>

#include "formats/gltf/output.hpp"
#include "formats/images.hpp"

namespace sinew::gltf {
namespace {

bool lists(const Json& names, const char* name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

template <class Unwanted>
void erase_items(Json& list, Unwanted unwanted) {
  for (size_t i = list.size(); i-- > 0;) {
    if (unwanted(list[i])) list.erase(i);
  }
}

}  // namespace

Output::Output(const detail::GltfSource& source, std::vector<std::string>& warnings)
    : root(Json::parse(source.json)) {
  // All the data goes into the first buffer. One that only stands for compressed data stays empty.
  Json buffers = Json::array({Json::object()});
  std::vector<std::pair<size_t, size_t>> places;
  bool lost_fallback = false;
  each(root, {"buffers", "*"}, [&](Json& buffer) {
    if (is_placeholder(buffer, places.empty())) {
      places.emplace_back(buffers.size(), 0);
      buffers.push_back(buffer);
      lost_fallback = buffers.back().erase("uri") > 0 || lost_fallback;
      return;
    }
    if (places.empty()) (buffers[0] = buffer).erase("uri");
    const size_t offset = append(source.buffers.at(places.size()));
    places.emplace_back(0, offset);
  });
  root["buffers"] = std::move(buffers);
  for (const char* extension : meshopt_extensions) {
    if (lost_fallback && lists(root["extensionsUsed"], extension) &&
        !lists(root["extensionsRequired"], extension))
      root["extensionsRequired"].push_back(extension);
  }
  each_range(root, [&](Json& range) {
    const auto [buffer, offset] = places.at(range.at("buffer").get<size_t>());
    range["buffer"] = buffer;
    if (offset > 0) range["byteOffset"] = offset + range.value("byteOffset", size_t{0});
  });

  size_t index = 0;
  each(root, {"images", "*"}, [&](Json& image) {
    const auto found = source.images.find(index++);
    if (found != source.images.end()) {
      image.erase("uri");
      image["mimeType"] = mime_type(found->second);
      image["bufferView"] = add_view(found->second);
    } else if (const std::string uri = image.value("uri", "data:"); !uri.starts_with("data:")) {
      warnings.push_back(
          fmt::format("the image \"{}\" was not found, so the file only names it", uri));
    }
  });
}

void Output::remove_meshes() {
  for (const char* list : {"meshes", "materials", "textures", "images", "samplers"})
    root.erase(list);
  each(root, {"nodes", "*"}, [](Json& node) {
    for (const char* key : {"mesh", "skin", "weights"}) node.erase(key);
  });
  // These refer to meshes or materials.
  const auto unwanted = [](const Json& name) {
    return is_about_looks(name.get<std::string>()) || name == "VRM" || name == "VRMC_vrm";
  };
  for (const Json& name : root.value("extensionsUsed", Json::array())) {
    const auto erase = [&](Json& extensions) { extensions.erase(name.get<std::string>()); };
    if (!unwanted(name)) continue;
    each(root, {"extensions"}, erase);
    each(root, {"nodes", "*", "extensions"}, erase);
  }
  for (const char* list : {"extensionsUsed", "extensionsRequired"})
    erase_items(root[list], unwanted);
}

void list_beyond_playback(const detail::GltfSource& source, std::vector<std::string>& left_out) {
  Json root = Json::parse(source.json, nullptr, false);
  const auto note = [&](std::initializer_list<const char*> path, const char* what) {
    each(root, path, [&](const Json& /*found*/) { left_out.emplace_back(what); });
  };
  note({"asset", "copyright"}, "the copyright");
  note({"cameras", "*"}, "cameras");
  for (const char* list : {"nodes", "materials", "scenes", "animations"})
    note({list, "*", "extras", "*"}, "extras");
  each(root, {"extensionsUsed", "*"}, [&](const Json& name) {
    const std::string text = name.is_string() ? name.get<std::string>() : "";
    // These say only how the data is stored, or else are in the character.
    constexpr std::array played{"KHR_materials_unlit",
                                "KHR_materials_specular",
                                "KHR_materials_ior",
                                "KHR_materials_emissive_strength",
                                "KHR_materials_pbrSpecularGlossiness",
                                "KHR_node_visibility",
                                "VRMC_materials_mtoon",
                                "VRMC_springBone"};
    if (text == "VRM" || text == "VRMC_vrm")
      return void(left_out.emplace_back("the VRM's author and terms of use"));
    if (!text.ends_with("_compression") && !text.ends_with("_quantization") &&
        text.find("_texture_") == std::string::npos &&
        std::find(played.begin(), played.end(), text) == played.end())
      left_out.push_back("the extension " + text);
  });
}

}  // namespace sinew::gltf
