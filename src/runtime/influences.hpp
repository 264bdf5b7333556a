#pragma once

#include "sinew/runtime/model.hpp"

namespace sinew::detail {

inline std::span<const InfluenceGroup> groups_of(const Mesh& mesh, size_t vertex) {
  return {mesh.groups.data() + mesh.first_group[vertex],
          mesh.groups.data() + mesh.first_group[vertex + 1]};
}

/// Calls `visit(entry, weight)` for each entry of the skin that has weight on a vertex.
template <class Visit>
void for_each_influence(const Mesh& mesh, size_t vertex, Visit visit) {
  for (const auto& [entries, weights] : groups_of(mesh, vertex)) {
    for (size_t k = 0; k < entries.size(); ++k) {
      if (weights[k] > 0) visit(entries[k], weights[k]);
    }
  }
}

/// Returns the entry of the skin with the most weight on a vertex; of equals, the first.
inline uint16_t heaviest_entry(const Mesh& mesh, size_t vertex) {
  uint16_t heaviest = 0;
  float max_weight = 0;
  for_each_influence(mesh, vertex, [&](uint16_t entry, float weight) {
    if (weight <= max_weight) return;
    heaviest = entry;
    max_weight = weight;
  });
  return heaviest;
}

}  // namespace sinew::detail
