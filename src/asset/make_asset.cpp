#include "sinew/asset/make_asset.hpp"

#include <algorithm>

#include "runtime/text.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew {

Result<Mesh> make_mesh(std::string name, std::vector<Vec3> positions, std::vector<uint32_t> indices,
                       std::span<const Influence> influences) {
  const auto is_vertex = [&](uint32_t index) { return index < positions.size(); };
  const auto is_sound = [&](const Influence& one) {
    return is_vertex(one.vertex) && std::isfinite(one.weight);
  };
  if (indices.size() % 3 != 0 || !std::all_of(indices.begin(), indices.end(), is_vertex))
    return Error(
        one_line("mesh \"" + name + "\": each triangle needs three indices of its vertices"));
  if (!std::all_of(influences.begin(), influences.end(), is_sound))
    return Error(one_line("mesh \"" + name + "\": a weight is not finite, or is of no vertex"));
  Mesh mesh{
      .name = std::move(name), .positions = std::move(positions), .indices = std::move(indices)};
  mesh.normals = smooth_normals(mesh.positions, mesh.indices);
  mesh.file_vertex_count = mesh.positions.size();
  mesh.parts = {{.index_count = static_cast<uint32_t>(mesh.indices.size())}};
  set_influences(mesh, influences, 0);
  return mesh;
}

Result<Asset> make_asset(CharacterParts parts) try {
  parts.clips.clear();
  if (parts.model.skin.empty()) {
    const Skeleton skeleton = make_character({parts.name, parts.joints}).value().skeleton;
    const ModelPose pose = to_model(skeleton, skeleton.rest_pose());
    for (const Affine& rest : pose.joints)
      parts.model.skin.push_back({static_cast<uint32_t>(parts.model.skin.size()), inverse(rest)});
  }
  if (parts.model.materials.empty()) parts.model.materials.emplace_back();
  const Character character = make_character(std::move(parts)).value();
  return Asset{.name = character.name,
               .format = "arrays",
               .skeleton = character.skeleton,
               .model = *character.model,
               .humanoid = character.humanoid};
} catch (const Error& error) {
  return error;
}

}  // namespace sinew
