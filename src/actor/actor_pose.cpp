#include "sinew/actor/actor_pose.hpp"

#include <algorithm>

#include "motion/pose_recipe.hpp"
#include "runtime/archive.hpp"
#include "runtime/inside.hpp"
#include "runtime/prefetch.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/sample.hpp"

namespace sinew::detail {

ActorPose::ActorPose(Animator& animator)
    : data_(&data_of(animator.repertoire())), model_(to_model(data_->skeleton, animator.pose())) {
  for (Step& step : steps_) step.pose = Cached(data_->skeleton.rest_pose());
  animator.pose_ = {};
  advance(animator, 0);
}

void ActorPose::advance(Animator& animator, float seconds) {
  animator.play_on(seconds);
  present_ = 1 - present_;
  Step& step = steps_[present_];
  model_.invalidate();
  const auto blend = as_one_blend(animator.state_.shown);
  step.kept = !blend || blend->size() > step.samples.size();
  if (step.kept) return make_shown_pose(*data_, animator.state_, step.pose.overwrite());
  step.count = 0;
  for (const ClipSample& sample : *blend) step.samples[step.count++] = sample;
  step.pose.invalidate();
}

const LocalPose& ActorPose::pose_of(const Step& step) const {
  return step.pose.get([&](LocalPose& pose) {
    sample(data_->skeleton, data_->clips, {step.samples.data(), step.count}, pose);
  });
}

const LocalPose& ActorPose::local() const { return pose_of(steps_[present_]); }
const LocalPose& ActorPose::previous() const { return pose_of(steps_[1 - present_]); }

const ModelPose& ActorPose::model() const {
  const LocalPose& pose = local();
  return model_.get([&](ModelPose& model) { to_model(data_->skeleton, pose, model); });
}

std::optional<std::span<const ClipSample>> ActorPose::unsampled_blend() const {
  const Step& step = steps_[present_];
  if (step.kept || model_.fresh()) return std::nullopt;
  return std::span(step.samples.data(), step.count);
}

LocalPose& ActorPose::keep() {
  Step& step = steps_[present_];
  const bool sampled = step.pose.fresh();
  LocalPose& pose = step.pose.overwrite();
  if (!sampled) sample(data_->skeleton, data_->clips, {step.samples.data(), step.count}, pose);
  step.kept = true;
  return pose;
}

LocalPose& ActorPose::edit_local() {
  model_.invalidate();
  return keep();
}

Poser ActorPose::poser() {
  LocalPose& local = keep();
  if (!model_.fresh()) to_model(data_->skeleton, local, model_.overwrite());
  return {data_->skeleton, local, model_.overwrite()};
}

void ActorPose::swap_model(ModelPose& other) {
  std::swap(model_.overwrite(), other);
  model_.invalidate();
}

void ActorPose::prefetch_animator(const Animator& animator) {
  const AnimatorState& state = animator.state_;
  prefetch(state.channels.data(), state.channels.size());
  prefetch(state.values.data(), state.values.size());
  prefetch(state.direct.data(), state.direct.size());
  // This is the recipe that the step writes.
  prefetch(state.earlier.layers.data(), state.earlier.layers.size());
}

void ActorPose::prefetch_next_pose() const {
  const std::span channels = PoseLayout::channels(steps_[1 - present_].pose.stale());
  prefetch(channels.data(), channels.size());
}

void ActorPose::prefetch_model() const {
  prefetch(model_.stale().joints.data(), model_.stale().joints.size());
}

void ActorPose::transfer(Archive& archive) {
  for (const uint32_t index : {present_, 1 - present_}) {
    Step& step = steps_[index];
    archive(step.kept);
    if (step.kept) {
      archive(step.pose.overwrite());
      archive.leave_room(2 * sizeof step.samples + sizeof step.count);
      continue;
    }
    archive.first_of(step.samples, step.count);
    archive.leave_room(PoseLayout::channels(data_->skeleton.rest_pose()).size_bytes());
    archive.demand(are_possible(*data_, {step.samples.data(), step.count}));
    if (archive.restoring()) step.pose.invalidate();
  }
  if (archive.restoring()) model_.invalidate();
}

}  // namespace sinew::detail
