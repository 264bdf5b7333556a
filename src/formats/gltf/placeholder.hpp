#pragma once

#include <nlohmann/json.hpp>

namespace sinew::gltf {

/// Whether a buffer has no bytes, and only stands for what meshopt data unpacks to. It need not be
/// tagged as that, unless it is the first, which is otherwise a GLB file's own.
inline bool is_placeholder(const nlohmann::json& buffer, bool first) {
  return buffer.contains(
             nlohmann::json::json_pointer("/extensions/EXT_meshopt_compression/fallback")) ||
         (!first && !buffer.contains("uri"));
}

}  // namespace sinew::gltf
