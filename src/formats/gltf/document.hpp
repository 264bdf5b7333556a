#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

/// Ways through a glTF file's JSON.
namespace sinew::gltf {

using Json = nlohmann::json;

inline constexpr std::array meshopt_extensions{"EXT_meshopt_compression",
                                               "KHR_meshopt_compression"};

/// Returns what the take of an animation with this name and index is called.
inline std::string take_name(const std::string& name, size_t index) {
  return name.empty() ? "animation " + std::to_string(index) : name;
}

/// Whether a buffer has no bytes, and only stands for what meshopt data unpacks to. It need not be
/// tagged as that, unless it is the first, which is otherwise a GLB file's own.
inline bool is_placeholder(const Json& buffer, bool first) {
  const auto is_tagged = [&](const std::string& extension) {
    const Json::json_pointer tag("/extensions/" + extension + "/fallback");
    return buffer.contains(tag) && buffer[tag] == true;
  };
  return std::any_of(meshopt_extensions.begin(), meshopt_extensions.end(), is_tagged) ||
         (!first && !buffer.contains("uri"));
}

/// Whether an extension concerns only meshes, materials or textures.
inline bool is_about_looks(const std::string& extension) {
  constexpr std::array starts{"KHR_materials_",  "KHR_texture_", "EXT_texture_", "MSFT_texture_",
                              "VRMC_materials_", "KHR_draco_",   "EXT_mesh_gpu_"};
  return std::any_of(starts.begin(), starts.end(),
                     [&](const char* start) { return extension.starts_with(start); });
}

template <class Visit>
void visit_path(Json& json, std::span<const char* const> path, Visit& visit) {
  if (path.empty()) return visit(json);
  if (std::string_view(path[0]) != "*") {
    if (json.contains(path[0])) visit_path(json[path[0]], path.subspan(1), visit);
  } else if (json.is_structured()) {
    for (Json& member : json) visit_path(member, path.subspan(1), visit);
  }
}

/// Calls `visit` with whatever is at the end of a path of keys, in which "*" is every member.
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

}  // namespace sinew::gltf
