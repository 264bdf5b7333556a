#pragma once

#include "sinew/runtime/model.hpp"

namespace sinew::detail {

inline std::span<const InfluenceGroup> groups_of(const Mesh& mesh, size_t vertex) {
  return {mesh.groups.data() + mesh.first_group[vertex],
          mesh.groups.data() + mesh.first_group[vertex + 1]};
}

/// Returns the entry of the skin with the most weight on a vertex; of equals, the first.
inline uint16_t heaviest_entry(const Mesh& mesh, size_t vertex) {
  uint16_t heaviest = 0;
  float max_weight = -1;
  for (const auto& [entries, weights] : groups_of(mesh, vertex)) {
    for (size_t k = 0; k < entries.size(); ++k) {
      if (weights[k] <= max_weight) continue;
      heaviest = entries[k];
      max_weight = weights[k];
    }
  }
  return heaviest;
}

}  // namespace sinew::detail
