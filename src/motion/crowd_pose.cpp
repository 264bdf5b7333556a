// Poses the members of a crowd.

#include <algorithm>
#include <utility>

#include "motion/channel.hpp"
#include "runtime/check_arguments.hpp"
#include "runtime/clip_data.hpp"
#include "runtime/inside.hpp"
#include "runtime/require.hpp"
#include "runtime/runs.hpp"
#include "runtime/scratch.hpp"
#include "sinew/motion/crowd.hpp"

namespace sinew {
namespace {

using detail::Scratch;

/// Returns the thread's cross-fade, at its start. It is made again for a rig of another size.
CrossFade& restart_fade(const Skeleton& skeleton) {
  thread_local std::optional<CrossFade> fade;
  thread_local size_t joints = 0;
  if (std::exchange(joints, skeleton.size()) != skeleton.size() || !fade) {
    const detail::DefaultAllocation scope;
    fade.emplace(skeleton);
  }
  fade->restart();
  return *fade;
}

const float* guide_of(const detail::RepertoireData& data, const detail::Guides& guides,
                      const detail::Voice& voice) {
  return voice.move ? guides[data.moves[*voice.move].guide] : nullptr;
}

void check_rig(const detail::RepertoireData& data, const CrowdRig& rig,
               const detail::Guides& guides) {
  const auto fits = [&](const Clip& clip) {
    return data_of(clip).joint_count == rig.skeleton.size();
  };
  require(rig.clips.size() == data.clips.size() && guides.size() == data.guides.size() &&
              (rig.clips.empty() || fits(rig.clips[0])),
          "a crowd needs a rig of its own repertoire");
}

}  // namespace

bool Crowd::may_flip(size_t member) const {
  const detail::ChannelState& channel = members_.at(member).channel;
  return channel.may_flip && channel.blend_elapsed < channel.blend_seconds;
}

detail::Blend Crowd::blend_of(const CrowdRig& rig, size_t member,
                              std::array<ClipSample, 2 * max_blend_points>& room, float lag) const {
  return {layers(member, room, lag),
          guide_of(data_of(repertoire_), *rig.guides_, members_[member].channel.in)};
}

void Crowd::local_pose(const CrowdRig& rig, size_t member, LocalPose& pose, float lag) const {
  check_rig(data_of(repertoire_), rig, *rig.guides_);
  std::array<ClipSample, 2 * max_blend_points> room;
  if (!may_flip(member))
    return sample_blend(rig.skeleton, rig.clips, blend_of(rig, member, room, lag), pose);

  // An animator remembers which way round each joint has been blending. A member has no room for
  // that, so its cross-fade is played again from the start, in strides short enough to follow.
  CrossFade& fade = restart_fade(rig.skeleton);
  LocalPose& incoming = Scratch::of_this_thread().pose(Scratch::Use::incoming, rig.skeleton);
  const Member& own = members_[member];
  // Just after the start: rounding to before it would wrap to the far end of an open loop.
  const auto elapsed = static_cast<float>(own.channel.blend_elapsed - 1e-3);
  const float back = own.order.period <= 1 ? lag * own.order.speed : 0;
  const auto sample_voice = [&](const detail::Voice& voice, float ago, LocalPose& out) {
    const detail::RepertoireData& data = data_of(repertoire_);
    const std::span samples(room.data(), detail::add_samples(data, voice, 1, room.data(), ago));
    detail::sample_blend(rig.skeleton, rig.clips, {samples, guide_of(data, *rig.guides_, voice)},
                         out);
  };
  const auto blend_at = [&](float ago) {
    sample_voice(own.channel.out, ago, pose);
    sample_voice(own.channel.in, ago, incoming);
    fade.apply(pose, incoming, detail::incoming_weight(own.channel));
  };
  constexpr int max_strides = 32;
  const float stride =
      std::max(1.0F / 12, static_cast<float>(own.channel.blend_seconds) / max_strides);
  for (int i = 0; i < max_strides && elapsed - static_cast<float>(i) * stride > back; ++i)
    blend_at(elapsed - static_cast<float>(i) * stride);
  blend_at(back);
}

std::span<ClipSample> Crowd::layers(size_t member,
                                    std::array<ClipSample, 2 * max_blend_points>& room,
                                    float lag) const {
  const Member& own = members_.at(member);
  const float weight = detail::incoming_weight(own.channel);
  const float back = own.order.period <= 1 ? lag * own.order.speed : 0;
  ClipSample* end =
      detail::add_samples(data_of(repertoire_), own.channel.out, 1 - weight, room.data(), back);
  end = detail::add_samples(data_of(repertoire_), own.channel.in, weight, end, back);
  return {room.data(), end};
}

void Crowd::pose(const CrowdRig& rig, std::span<const uint32_t> members, std::span<Affine> palettes,
                 const ParallelFor& parallel_for, float lag) const {
  const size_t entries = rig.model.skin.size();
  require(palettes.size() == members.size() * entries, "each member needs a palette");
  check_rig(data_of(repertoire_), rig, *rig.guides_);
  detail::check_skin(rig.model.skin, rig.skeleton.size());
  if (entries == 0) return;
  for_each_run(parallel_for, members.size(), run_length_for(parallel_for, members.size()),
               [&](size_t begin, size_t end) {
                 Scratch& scratch = Scratch::of_this_thread();
                 const detail::SkinPlan& plan = scratch.plan(rig.skeleton, rig.model.skin);
                 std::array<ClipSample, 2 * max_blend_points> room;
                 pose_in_groups(
                     rig.skeleton, plan, scratch.group(),
                     palettes.subspan(begin * entries, (end - begin) * entries), Flavour::fast,
                     [&](detail::PoseGroup& group, size_t lane, size_t index) {
                       const size_t member = members[begin + index];
                       if (!may_flip(member))
                         return group.sample(lane, rig.clips, blend_of(rig, member, room, lag),
                                             Flavour::fast);
                       LocalPose& local = scratch.pose(Scratch::Use::shown, rig.skeleton);
                       local_pose(rig, member, local, lag);
                       group.take(lane, local);
                     });
               });
}

}  // namespace sinew
