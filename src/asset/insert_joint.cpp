#include "asset/insert_joint.hpp"

#include "asset/source_file.hpp"

namespace sinew {

void insert_joint(Asset& asset, const Joint& joint, const std::function<bool(size_t)>& adopts) {
  std::vector<Joint> joints(asset.skeleton.joints().begin(), asset.skeleton.joints().end());
  const auto place = static_cast<size_t>(joint.parent) + 1;
  const auto renumber = [&](auto& index) { index += index >= place ? 1 : 0; };
  for (size_t j = 0; j < joints.size(); ++j) {
    int& parent = joints[j].parent;
    parent += parent > joint.parent || (parent == joint.parent && adopts(j)) ? 1 : 0;
  }
  joints.insert(joints.begin() + joint.parent + 1, joint);
  asset.skeleton =
      Skeleton(std::move(joints), {asset.skeleton.morphs().begin(), asset.skeleton.morphs().end()});

  for (SkinEntry& entry : asset.model.skin) renumber(entry.joint);
  for (Take& take : asset.takes) {
    for (JointTracks& tracks : take.joints) renumber(tracks.joint);
  }
  for (BoneCollider& collider : asset.avatar.colliders) renumber(collider.joint);
  for (SpringJoint& spring : asset.avatar.springs) {
    renumber(spring.joint);
    if (spring.centre) renumber(*spring.centre);
  }
  if (asset.gaze_joint) renumber(*asset.gaze_joint);
  for (size_t r = 0; r < role_count; ++r) {
    std::optional<size_t> holder = asset.humanoid.joint(static_cast<Role>(r));
    if (holder) renumber(*holder);
    asset.humanoid.set(static_cast<Role>(r), holder);
  }
  if (!asset.source || asset.source->nodes.empty()) return;
  auto source = std::make_shared<detail::SourceFile>(*asset.source);
  source->nodes.emplace(source->nodes.begin() + joint.parent + 1);
  asset.source = std::move(source);
}

}  // namespace sinew
