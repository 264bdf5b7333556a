#include "actor/actor_pose.hpp"

#include <algorithm>

#include "actor/actor_data.hpp"
#include "math/float_mode.hpp"
#include "runtime/inside.hpp"
#include "runtime/scratch.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew::detail {
namespace {

/// Moves the joints that a level of detail leaves out toward their frozen pose.
void freeze(const ActorData& data, float level, LocalPose& pose) {
  const auto reached = static_cast<size_t>(level);
  const float next_share = level - static_cast<float>(reached);
  const JointSet& joints = data.joints_at(reached);
  if (joints.frozen) overlay(pose, data.frozen_pose, *joints.frozen, 1);
  if (next_share > 0 && &data.joints_at(reached + 1) != &joints)
    overlay(pose, data.frozen_pose, *data.joints_at(reached + 1).frozen, next_share);
}

void add_morphs(std::span<const float> morphs, float share, float* weights, size_t spacing) {
  for (size_t m = 0; m < morphs.size(); ++m) weights[m * spacing] += morphs[m] * share;
}

}  // namespace

ActorPose::ActorPose(const ActorData& data, Animator& animator)
    : data_(&data),
      model_(to_model(data.skeleton(), animator.pose())),
      numbers_(2 * (data.corrected.size() + data.expression_morphs)),
      attachments_(data.attachments.size()) {
  for (Frame& frame : frames_) frame.pose = Cached(data.skeleton().rest_pose());
  animator.pose_ = {};
  take(animator, 0, {});
}

std::span<const uint32_t> ActorPose::channels_of(const Frame& frame) const {
  return data_->joints_at(static_cast<size_t>(frame.level)).corrected;
}

std::span<float> ActorPose::corrections_of(const Frame& frame) const {
  auto* const numbers = const_cast<float*>(numbers_.data());
  return {numbers + (&frame == frames_.data() ? 0 : numbers_.size() / 2),
          channels_of(frame).size()};
}

std::span<float> ActorPose::morphs_of(const Frame& frame) const {
  return {corrections_of(frame).data() + data_->corrected.size(), data_->expression_morphs};
}

const SkinPlan& ActorPose::plan() const {
  return data_->joints_at(static_cast<size_t>(present().level)).plan;
}

void ActorPose::forget_results() {
  model_.invalidate();
  attachments_known_ = false;
}

void ActorPose::advance(Animator& animator, float seconds, float unscaled_seconds) {
  animator.play_on(seconds);
  held_ = true;
  age_ += unscaled_seconds;
}

void ActorPose::take(Animator& animator, float level, std::span<const float> morphs) {
  held_ = false;
  interval_ = std::exchange(age_, 0);
  present_ = 1 - present_;
  forget_results();
  Frame& frame = frames_[present_];
  const RecipeView recipe = view_of(animator.state_.shown);
  frame.level = level;
  frame.corrected = false;
  frame.whole = animator.state_.shown.inertia != Inertia::Remainder{} || recipe.cross_fades() ||
                recipe.blends.size() > frame.blends.size() ||
                recipe.samples.size() > frame.samples.size();
  frame.has_morphs = !frame.whole && !morphs.empty();
  if (frame.whole) {
    LocalPose& pose = frame.pose.overwrite();
    make_shown_pose(data_of(data_->repertoire), animator.state_, pose);
    freeze(*data_, level, pose);
    return add_morphs(morphs, share_at(level, data_->expressions_until),
                      pose.morph_weights().data(), 1);
  }
  frame.pose.invalidate();
  frame.blend_count = frame.sample_count = 0;
  for (const BlendRecipe& blend : recipe.blends) frame.blends[frame.blend_count++] = blend;
  for (const ClipSample& sample : recipe.samples) frame.samples[frame.sample_count++] = sample;
  if (frame.has_morphs) std::copy(morphs.begin(), morphs.end(), morphs_of(frame).begin());
}

/// Makes all of a frame's pose but its corrections.
void ActorPose::make(const Frame& frame, LocalPose& pose) const {
  make_pose(data_of(data_->repertoire), frame.recipe(), pose);
  if (frame.level > 0) freeze(*data_, frame.level, pose);
  if (frame.has_morphs)
    add_morphs(morphs_of(frame), share_at(frame.level, data_->expressions_until),
               pose.morph_weights().data(), 1);
}

const LocalPose& ActorPose::pose_of(const Frame& frame) const {
  return frame.pose.get([&](LocalPose& pose) {
    const StandardFloats floats;
    make(frame, pose);
    if (!frame.corrected) return;
    const float* correction = corrections_of(frame).data();
    for (const uint32_t channel : channels_of(frame))
      PoseLayout::channels(pose)[channel] = *correction++;
  });
}

const ModelPose& ActorPose::model() const {
  const LocalPose& pose = local();
  return model_.get([&](ModelPose& model) {
    const StandardFloats floats;
    to_model(data_->skeleton(), pose, model);
  });
}

void ActorPose::load(PoseGroup& group, size_t lane) const {
  const Frame& frame = present();
  if (frame.whole) return group.take(lane, frame.pose.stale());
  // Nothing in a group reads a joint that is wholly frozen.
  if (frame.level != std::floor(frame.level) ||
      !load_pose(data_of(data_->repertoire), frame.recipe(), group, lane)) {
    LocalPose& pose = Scratch::of_this_thread().pose(Scratch::Use::shown, data_->skeleton());
    make(frame, pose);
    return group.take(lane, pose);
  }
  if (frame.has_morphs)
    add_morphs(morphs_of(frame), share_at(frame.level, data_->expressions_until),
               group.morph(0) + lane, group.width());
}

void ActorPose::load_corrections(PoseGroup& group, size_t lane) const {
  if (!present().corrected) return;
  const float* correction = corrections_of(present()).data();
  for (const uint32_t channel : channels_of(present()))
    group.channel(channel)[lane] = *correction++;
  if (data_->last_shifted) group.shifted(*data_->last_shifted);
}

void ActorPose::keep_corrections(const PoseGroup& group, size_t lane) {
  Frame& frame = frames_[present_];
  const std::span<const uint32_t> channels = channels_of(frame);
  const float* const own = PoseLayout::channels(frame.pose.stale()).data();
  const bool in_place = group.channel(0) == own;
  attachments_known_ = false;
  if (!in_place) model_.invalidate();
  if (frame.whole) {
    const std::span<float> pose = PoseLayout::channels(frame.pose.overwrite());
    for (const uint32_t channel : channels) pose[channel] = group.channel(channel)[lane];
    return;
  }
  const std::span<float> corrections = corrections_of(frame);
  for (size_t c = 0; c < channels.size(); ++c) corrections[c] = group.channel(channels[c])[lane];
  frame.corrected = true;
  if (!in_place) frame.pose.invalidate();
}

PoseGroup ActorPose::alone() {
  Frame& frame = frames_[present_];
  // Nobody else is reading, so the usual case takes no lock.
  if (!frame.pose.fresh() && !frame.corrected) make(frame, frame.pose.overwrite());
  pose_of(frame);
  const bool fresh = model_.fresh();
  return {data_->skeleton(), frame.pose.overwrite(), model_.overwrite(), fresh};
}

LocalPose& ActorPose::edit_local() {
  Frame& frame = frames_[present_];
  pose_of(frame);
  frame.whole = true;
  frame.has_morphs = frame.corrected = false;
  // The host may move any joint.
  frame.level = 0;
  forget_results();
  return frame.pose.overwrite();
}

Poser ActorPose::poser() {
  alone().finish();
  LocalPose& local = edit_local();
  return {data_->skeleton(), local, model_.overwrite()};
}

void ActorPose::prefetch_animator(const Animator& animator) {
  const AnimatorState& state = animator.state_;
  // With one clip to a layer, none has an outgoing voice.
  const bool blends = state.shown.sample_count > state.channels.size();
  for (const ChannelState& channel : state.channels)
    prefetch_between(&channel, blends ? static_cast<const void*>(&channel.queue) : &channel.out);
  prefetch(state.values.data(), state.values.size());
  prefetch(state.direct.data(), state.direct.size());
  // This is the recipe that the step writes.
  prefetch(state.earlier.blends.data());
  prefetch(state.earlier.samples.data());
}

void ActorPose::prefetch_corrections() const {
  const std::span<const float> corrections = corrections_of(frames_[1 - present_]);
  prefetch(corrections.data(), corrections.size());
}

void ActorPose::transfer(Archive& archive) {
  archive(held_, age_, interval_);
  const size_t pose_size =
      (PoseLayout::planes * data_->skeleton().size() + data_->skeleton().morphs().size()) *
      sizeof(float);
  for (const uint32_t index : {present_, 1 - present_}) {
    Frame& frame = frames_[index];
    archive(frame.whole, frame.has_morphs, frame.corrected, frame.level);
    if (!archive.demand(frame.level >= 0 &&
                        frame.level <= static_cast<float>(data_->levels.size() - 1)))
      frame.level = 0;
    // The room that it asks for in all is the same in either form.
    const size_t numbers = data_->corrected.size() -
                           (frame.corrected ? channels_of(frame).size() : 0) +
                           (frame.has_morphs ? 0 : morphs_of(frame).size());
    archive.leave_room(numbers * sizeof(float) +
                       (frame.whole ? 2 * (sizeof frame.blends + sizeof frame.samples +
                                           2 * sizeof frame.blend_count)
                                    : pose_size));
    if (frame.whole) {
      // A whole pose is always fresh, so saving it writes nothing that another reader could see.
      archive(archive.restoring() ? frame.pose.overwrite()
                                  : const_cast<LocalPose&>(frame.pose.stale()));
      continue;
    }
    archive.first_of(frame.blends, frame.blend_count);
    archive.first_of(frame.samples, frame.sample_count);
    if (frame.corrected) archive.list(corrections_of(frame));
    if (frame.has_morphs) archive.list(morphs_of(frame));
    if (!archive.restoring()) continue;
    archive.demand(is_possible(data_of(data_->repertoire), frame.recipe()));
    frame.pose.invalidate();
  }
  if (archive.restoring()) forget_results();
}

}  // namespace sinew::detail
