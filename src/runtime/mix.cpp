#include "sinew/runtime/mix.hpp"

#include <algorithm>
#include <utility>

#include "runtime/archive.hpp"
#include "runtime/kernels/kernels.hpp"
#include "runtime/pose_layout.hpp"
#include "runtime/require.hpp"
#include "sinew/math/curve.hpp"

namespace sinew {
namespace {

using detail::PoseLayout;

const detail::Kernels& exact() { return detail::kernels(Flavour::exact); }

void check_alike(const LocalPose& a, const LocalPose& b) {
  require(PoseLayout::alike(a, b), "the poses are of different skeletons");
}

void check_mask(const LocalPose& pose, const JointMask& mask) {
  require(mask.joints().size() == PoseLayout::padded(pose.joint_count()),
          "the mask is of another skeleton");
}

}  // namespace

JointMask::JointMask(const Skeleton& skeleton, float share)
    : joints_(PoseLayout::padded(skeleton.size()), share), morphs_(share) {}

void JointMask::set_branch(const Skeleton& skeleton, size_t joint, float share) {
  check_mask(skeleton.rest_pose(), *this);
  require(joint < skeleton.size(), "the skeleton has no such joint");
  for (size_t j = joint; j < skeleton.size(); ++j) {
    if (skeleton.carries(joint, j)) joints_[j] = share;
  }
}

void overlay(LocalPose& pose, const LocalPose& over, const JointMask& mask, float weight) {
  check_alike(pose, over);
  check_mask(pose, mask);
  exact().overlay(pose, over, mask, weight);
}

void add(const Skeleton& skeleton, LocalPose& pose, const LocalPose& difference,
         const JointMask& mask, float weight) {
  check_alike(pose, difference);
  check_alike(pose, skeleton.rest_pose());
  check_mask(pose, mask);
  exact().add(pose, difference, skeleton.rest_pose(), mask, weight);
}

CrossFade::CrossFade(const Skeleton& skeleton)
    : last_(8 * PoseLayout::padded(skeleton.size())), joint_count_(skeleton.size()) {}

void CrossFade::apply(LocalPose& pose, const LocalPose& to, float weight) {
  check_alike(pose, to);
  const size_t rotations = 4 * PoseLayout::padded(pose.joint_count());
  require(last_.size() == 2 * rotations, "the fade is of another skeleton");
  if (!std::exchange(started_, true)) {
    std::copy_n(PoseLayout::channels(pose).data(), rotations, last_.data());
    std::copy_n(PoseLayout::channels(pose).data(), rotations, last_.data() + rotations);
  }
  exact().cross_fade(pose, to, weight, last_.data());
}

void CrossFade::transfer(detail::Archive& archive) {
  archive(started_);
  started_ ? archive.planes(last_, 8, joint_count_, 0)
           : archive.leave_room(last_.size() * sizeof(float));
}

void Inertia::transfer(detail::Archive& archive) {
  archive(seconds_, elapsed_);
  if (!active()) return archive.leave_room(difference_.size() * sizeof(float));
  const std::span<float> both(difference_);
  for (const auto half : {both.first(both.size() / 2), both.last(both.size() / 2)})
    archive.planes(half, PoseLayout::planes, joint_count_, morph_count_);
}

Inertia::Inertia(const Skeleton& skeleton)
    : difference_(2 * PoseLayout::channels(skeleton.rest_pose()).size()),
      joint_count_(skeleton.size()),
      morph_count_(skeleton.morphs().size()) {}

void Inertia::start(const Switch& at, float seconds) {
  for (const LocalPose* pose : {&at.shown_before, &at.next, &at.next_after})
    check_alike(at.shown, *pose);
  require(difference_.size() == 2 * PoseLayout::channels(at.shown).size(),
          "the inertia is of another skeleton");
  require(at.seconds_before > 0 && at.seconds_after > 0,
          "a velocity needs some time between poses");
  exact().measure_switch(at, difference_.data());
  seconds_ = seconds;
  elapsed_ = 0;
}

void Inertia::apply(LocalPose& pose) const {
  if (!active()) return;
  require(difference_.size() == 2 * PoseLayout::channels(pose).size(),
          "the inertia is of another skeleton");
  // The old velocity is spent early, so that a fast limb does not swing far past its
  // stop.
  const float coasting = std::max(1 - 1.5F * elapsed_ / seconds_, 0.0F);
  exact().add_difference(pose, difference_.data(), 1 - smoothstep(0, seconds_, elapsed_),
                         elapsed_ * coasting * coasting);
}

}  // namespace sinew
