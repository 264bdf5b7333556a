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

void check_fade(const LocalPose& pose, const LocalPose& to, size_t components) {
  check_alike(pose, to);
  require(components == 4 * PoseLayout::padded(pose.joint_count()),
          "the fade is of another skeleton");
}

detail::RotationLayer layer_of(LocalPose& pose, const LocalPose& over, const JointMask& mask,
                               float weight) {
  return {PoseLayout::channels(pose).data(), PoseLayout::channels(over).data(), pose.joint_count(),
          mask, weight};
}

size_t difference_count(const LocalPose& pose) {
  return PoseLayout::channels(pose).size() - PoseLayout::padded(pose.joint_count());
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
  exact().overlay_rotations(layer_of(pose, over, mask, weight), nullptr);
  exact().add_linear(pose, over, pose, mask, weight);
}

void add(const Skeleton& skeleton, LocalPose& pose, const LocalPose& difference,
         const JointMask& mask, float weight) {
  check_alike(pose, difference);
  check_alike(pose, skeleton.rest_pose());
  check_mask(pose, mask);
  exact().add_rotations(layer_of(pose, difference, mask, weight));
  exact().add_linear(pose, difference, skeleton.rest_pose(), mask, weight);
}

CrossFade::CrossFade(const Skeleton& skeleton)
    : last_(4 * PoseLayout::padded(skeleton.size())),
      joint_count_(static_cast<uint32_t>(skeleton.size())) {}

void CrossFade::apply(LocalPose& pose, const LocalPose& to, float weight) {
  check_fade(pose, to, last_.size());
  exact().cross_fade(pose, to, weight, std::exchange(started_, true) ? last_.data() : nullptr,
                     last_.data());
}

void CrossFade::replay(LocalPose& pose, const LocalPose& to, float weight) const {
  check_fade(pose, to, last_.size());
  exact().cross_fade(pose, to, weight, started_ ? last_.data() : nullptr, nullptr);
}

void CrossFade::transfer(detail::Archive& archive) {
  archive(started_);
  started_ ? archive.planes(std::span(last_), 4, joint_count_, 0)
           : archive.leave_room(last_.size());
}

void Inertia::transfer(detail::Archive& archive) {
  archive(seconds_, elapsed_);
  if (!(seconds_ > 0))
    return archive.leave_room(differences_.size() * (sizeof(float) + sizeof(uint16_t)));
  archive.planes(std::span(differences_), PoseLayout::planes - 1, joint_count_, morph_count_);
  archive.planes(std::span(rates_), PoseLayout::planes - 1, joint_count_, morph_count_);
}

Inertia::Inertia(const Skeleton& skeleton)
    : differences_(difference_count(skeleton.rest_pose())),
      rates_(differences_.size()),
      joint_count_(static_cast<uint32_t>(skeleton.size())),
      morph_count_(static_cast<uint32_t>(skeleton.morphs().size())) {}

void Inertia::start(const Switch& at, float seconds) {
  for (const LocalPose* pose : {&at.shown_before, &at.next, &at.next_after})
    check_alike(at.shown, *pose);
  require(differences_.size() == difference_count(at.shown), "the inertia is of another skeleton");
  require(std::abs(at.seconds_before) > 0 && at.seconds_after > 0,
          "a velocity needs some time between poses");
  exact().measure_switch(at, differences_.data(), rates_.data());
  seconds_ = seconds;
  elapsed_ = 0;
}

Inertia::Remainder Inertia::remainder() const {
  if (!active()) return {};
  // The old velocity is spent early, so that a fast limb does not swing far past its stop.
  const float coasting = std::max(1 - 1.5F * elapsed_ / seconds_, 0.0F);
  return {1 - smoothstep(0, seconds_, elapsed_), elapsed_ * coasting * coasting};
}

void Inertia::apply(LocalPose& pose, Remainder left) const {
  if (left == Remainder{}) return;
  require(differences_.size() == difference_count(pose), "the inertia is of another skeleton");
  exact().add_difference(pose, differences_.data(), rates_.data(), left);
}

}  // namespace sinew
