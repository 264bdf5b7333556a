// A glTF file that was read, as the start of the one that is written.

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "formats/gltf/output.hpp"
#include "formats/gltf/placeholder.hpp"
#include "formats/images.hpp"

namespace sinew::gltf {
namespace {

constexpr std::array meshopt_extensions{"EXT_meshopt_compression", "KHR_meshopt_compression"};

/// Calls `visit` with whatever is at the end of a path of keys, in which "*" is every member.
template <class Visit>
void visit_path(Json& json, std::span<const char* const> path, Visit& visit) {
  if (path.empty()) return visit(json);
  if (std::string_view(path[0]) != "*") {
    if (json.contains(path[0])) visit_path(json[path[0]], path.subspan(1), visit);
  } else if (json.is_structured()) {
    for (Json& member : json) visit_path(member, path.subspan(1), visit);
  }
}

template <class Visit>
void each(Json& json, std::initializer_list<const char*> path, Visit visit) {
  visit_path(json, {path.begin(), path.size()}, visit);
}

/// Calls `visit` with each object that has a "buffer", a "byteOffset" and a "byteLength".
template <class Visit>
void each_range(Json& root, Visit visit) {
  each(root, {"bufferViews", "*"}, visit);
  for (const char* extension : meshopt_extensions)
    each(root, {"bufferViews", "*", "extensions", extension}, visit);
}

template <class Visit>
void each_accessor_use(Json& root, Visit visit) {
  each(root, {"meshes", "*", "primitives", "*", "attributes", "*"}, visit);
  each(root, {"meshes", "*", "primitives", "*", "indices"}, visit);
  each(root, {"meshes", "*", "primitives", "*", "targets", "*", "*"}, visit);
  each(root, {"skins", "*", "inverseBindMatrices"}, visit);
  each(root, {"animations", "*", "samplers", "*", "input"}, visit);
  each(root, {"animations", "*", "samplers", "*", "output"}, visit);
}

template <class Visit>
void each_view_use(Json& root, Visit visit) {
  each(root, {"accessors", "*", "bufferView"}, visit);
  each(root, {"accessors", "*", "sparse", "*", "bufferView"}, visit);
  each(root, {"images", "*", "bufferView"}, visit);
  each(root,
       {"meshes", "*", "primitives", "*", "extensions", "KHR_draco_mesh_compression", "bufferView"},
       visit);
}

/// Removes from a top list what nothing uses, and renumbers the uses.
template <class EachUse>
void keep_used(Json& root, const char* list, EachUse each_use) {
  std::map<size_t, size_t> numbers;
  each_use([&](const Json& use) { numbers[use.get<size_t>()] = 0; });
  Json kept = Json::array();
  for (auto& [old, number] : numbers) {
    number = kept.size();
    kept.push_back(std::move(root[list].at(old)));
  }
  root[list] = std::move(kept);
  each_use([&](Json& use) { use = numbers[use.get<size_t>()]; });
}

bool is_about_looks(const std::string& extension) {
  constexpr std::array starts{"KHR_materials_", "KHR_texture_",    "EXT_texture_",
                              "MSFT_texture_",  "VRMC_materials_", "KHR_draco_"};
  return std::any_of(starts.begin(), starts.end(),
                     [&](const char* start) { return extension.starts_with(start); });
}

/// Any other extension might refer to accessors or views by their numbers.
bool is_understood(const std::string& extension) {
  const std::set<std::string> known{"KHR_lights_punctual", "KHR_mesh_quantization",
                                    "KHR_animation_pointer", "KHR_xmp_json_ld",
                                    "KHR_node_visibility"};
  return is_about_looks(extension) || extension.starts_with("VRM") ||
         extension.ends_with("_meshopt_compression") || known.contains(extension);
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
  each(root, {"buffers", "*"}, [&](Json& buffer) {
    if (is_placeholder(buffer, places.empty())) {
      places.emplace_back(buffers.size(), 0);
      buffers.push_back(buffer);
      return;
    }
    if (places.empty()) (buffers[0] = buffer).erase("uri");
    const size_t offset = append(source.buffers.at(places.size()));
    places.emplace_back(0, offset);
  });
  root["buffers"] = std::move(buffers);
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
    return is_about_looks(name.get<std::string>()) || name == "VRM" || name == "VRMC_vrm" ||
           name == "EXT_mesh_gpu_instancing";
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

void Output::remove_unused_data() {
  const Json used = root.value("extensionsUsed", Json::array());
  if (!std::all_of(used.begin(), used.end(),
                   [](const Json& name) { return is_understood(name.get<std::string>()); }))
    return;
  keep_used(root, "accessors", [&](auto visit) { each_accessor_use(root, visit); });
  keep_used(root, "bufferViews", [&](auto visit) { each_view_use(root, visit); });
  const std::string old = std::exchange(buffer_, {});
  each_range(root, [&](Json& range) {
    if (range.at("buffer") == 0)
      range["byteOffset"] = append(std::string_view(old).substr(
          range.value("byteOffset", size_t{0}), range.at("byteLength").get<size_t>()));
  });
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
