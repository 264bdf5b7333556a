#include "formats/bind_pose.hpp"

#include <algorithm>
#include <set>

#include "runtime/influences.hpp"
#include "runtime/sort.hpp"
#include "sinew/math/bounds.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew {
namespace {

/// Whether two matrices put every point of a box in the same place, but for rounding.
bool agree(const Affine& a, const Affine& b, const Bounds& box) {
  const float reach = a.largest_scale() * box.diagonal() + glm::length(a.translation());
  for (int corner = 0; corner < 8; ++corner) {
    if (!(glm::distance(a.point(box.corner(corner)), b.point(box.corner(corner))) <= 1e-4F * reach))
      return false;
  }
  return true;
}

}  // namespace

std::vector<uint16_t> entries_of(const Mesh& mesh) {
  std::set<uint16_t> entries;
  for (size_t v = 0; v < mesh.positions.size(); ++v)
    detail::for_each_influence(mesh, v,
                               [&](uint16_t entry, float /*weight*/) { entries.insert(entry); });
  return {entries.begin(), entries.end()};
}

bool is_rigid(const Skeleton& skeleton, const Model& model, std::span<const uint16_t> entries) {
  return entries.size() == 1 && !skeleton.joints()[model.skin[entries[0]].joint].bone;
}

BindPose find_bind_pose(const Skeleton& skeleton, const Model& model) {
  const ModelPose rest = to_model(skeleton, skeleton.rest_pose());
  BindPose pose;
  std::map<size_t, Affine> known;
  std::vector<std::pair<const Mesh*, std::vector<uint16_t>>> meshes;
  meshes.reserve(model.meshes.size());
  for (const Mesh& mesh : model.meshes) meshes.emplace_back(&mesh, entries_of(mesh));
  // The mesh with the most joints sets the pose, and the others are fitted to it.
  detail::stable_sort(
      meshes, [](const auto& a, const auto& b) { return a.second.size() > b.second.size(); });
  for (const auto& [mesh, entries] : meshes) {
    if (entries.empty() || is_rigid(skeleton, model, entries)) continue;
    const auto rank = [&](uint16_t entry) {
      return std::pair(!known.contains(model.skin[entry].joint), model.skin[entry].joint);
    };
    const SkinEntry& anchor = model.skin[*std::min_element(
        entries.begin(), entries.end(), [&](uint16_t a, uint16_t b) { return rank(a) < rank(b); })];
    const Affine space =
        (known.contains(anchor.joint) ? inverse(known[anchor.joint]) : rest.joints[anchor.joint]) *
        anchor.inverse_bind;
    Bounds box;
    for (const Vec3 position : mesh->positions) box.add(position);
    std::map<size_t, Affine> merged = known;
    bool fits = true;
    for (const uint16_t entry : entries) {
      const auto& [joint, inverse_bind] = model.skin[entry];
      fits = fits &&
             agree(inverse_bind,
                   merged.emplace(joint, inverse_bind * inverse(space)).first->second * space, box);
    }
    if (!fits) continue;
    known = std::move(merged);
    pose.spaces[mesh] = space;
  }
  for (size_t j = 0; j < skeleton.size(); ++j) {
    const Joint& joint = skeleton.joints()[j];
    if (joint.bone || known.contains(j)) pose.joints.push_back(j);
    // A joint that moves no skin keeps its place on its parent.
    pose.inverse_binds.push_back(
        known.contains(j)
            ? known[j]
            : inverse(to_affine(joint.rest)) *
                  (joint.parent == no_parent ? Affine{} : pose.inverse_binds[joint.parent]));
  }
  return pose;
}

}  // namespace sinew
