#include "runtime/scratch.hpp"

#include "runtime/pose_layout.hpp"

namespace sinew::detail {

Scratch& Scratch::of_this_thread() {
  thread_local Scratch scratch;
  return scratch;
}

LocalPose& Scratch::pose(Use use, const Skeleton& skeleton) {
  LocalPose& pose = poses_[static_cast<size_t>(use)];
  if (!PoseLayout::alike(pose, skeleton.rest_pose())) {
    const DefaultAllocation scope;
    pose = skeleton.rest_pose();
  }
  return pose;
}

const SkinPlan& Scratch::plan(const Skeleton& skeleton, std::span<const SkinEntry> skin) {
  reserve_group(skeleton, skin.size());
  plan_.plan(skeleton, skin);
  return plan_;
}

void Scratch::reserve_poses(const Skeleton& skeleton) {
  for (size_t use = 0; use < poses_.size(); ++use) pose(static_cast<Use>(use), skeleton);
}

void Scratch::grow(const Skeleton& skeleton, size_t skin_length) {
  const DefaultAllocation scope;
  joints_ = std::max(joints_, skeleton.size());
  morphs_ = std::max(morphs_, skeleton.morphs().size());
  entries_ = std::max(entries_, skin_length);
  model_.joints.resize(joints_);
  model_.morph_weights.reserve(morphs_);
  group_.resize(joints_, morphs_, entries_);
  plan_.reserve(joints_, entries_);
}

}  // namespace sinew::detail
