#include "sinew/runtime/skeleton.hpp"

#include <algorithm>

#include "runtime/require.hpp"

namespace sinew {

Skeleton::Skeleton(std::vector<Joint> joints, std::vector<Morph> morphs)
    : joints_(std::move(joints)),
      morphs_(std::move(morphs)),
      rest_pose_(joints_.size(), morphs_.size()) {
  std::vector<Affine> rest;
  for (size_t j = 0; j < joints_.size(); ++j) {
    const int parent = joints_[j].parent;
    require(parent >= no_parent && parent < static_cast<int>(j),
            "a joint must come after its parent");
    parents_.push_back(parent);
    branch_ends_.push_back(static_cast<uint32_t>(j + 1));
    rest_pose_.set_joint(j, joints_[j].rest);
    const Affine own = to_affine(joints_[j].rest);
    rest.push_back(parent == no_parent ? own : rest[parent] * own);
    rest_in_model_.push_back(to_transform(rest.back()));
  }
  for (size_t j = joints_.size(); j-- > 0;) {
    if (parents_[j] != no_parent)
      branch_ends_[parents_[j]] = std::max(branch_ends_[parents_[j]], branch_ends_[j]);
  }
  for (size_t m = 0; m < morphs_.size(); ++m) {
    rest_pose_.morph_weights()[m] = morphs_[m].rest_weight;
  }
}

std::optional<size_t> Skeleton::find(std::string_view name) const {
  for (size_t j = 0; j < joints_.size(); ++j) {
    if (joints_[j].name == name) return j;
  }
  return std::nullopt;
}

bool Skeleton::carries(size_t top, size_t joint) const {
  auto above = static_cast<int>(joint);
  while (above > static_cast<int>(top)) above = parents_[static_cast<size_t>(above)];
  return above == static_cast<int>(top);
}

}  // namespace sinew
