#pragma once

#include "sinew/runtime/model.hpp"
#include "sinew/runtime/skeleton.hpp"

/// Finds the joints that a level of detail can do without.
namespace sinew::detail {

/// Calls `visit(vertex, joint, weight)` for each influence of a mesh.
template <class Visit>
void for_each_bond(const Model& model, const Mesh& mesh, Visit visit) {
  for (uint32_t v = 0; v < mesh.positions.size(); ++v) {
    for (uint32_t g = mesh.first_group[v]; g < mesh.first_group[v + 1]; ++g) {
      for (size_t i = 0; i < 4; ++i) {
        if (mesh.groups[g].weights[i] > 0)
          visit(v, model.skin[mesh.groups[g].entries[i]].joint, mesh.groups[g].weights[i]);
      }
    }
  }
}

/// Returns, for each joint, how far from it the skin reaches that it moves. It is 0 if it moves
/// none.
std::vector<float> find_reach(const Skeleton& skeleton, const Model& model);

}  // namespace sinew::detail
