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

void Scratch::run(const BatchJob& job, Flavour flavour) {
  const DefaultAllocation scope;
  batch_.run(job, flavour);
}

void Scratch::reserve_poses(const Skeleton& skeleton) {
  for (size_t use = 0; use < poses_.size(); ++use) pose(static_cast<Use>(use), skeleton);
}

void Scratch::reserve_batch(const Skeleton& skeleton, size_t skin_length) {
  const DefaultAllocation scope;
  model_.joints.reserve(skeleton.size());
  model_.morph_weights.reserve(skeleton.morphs().size());
  batch_.reserve(skeleton, skin_length);
}

}  // namespace sinew::detail
