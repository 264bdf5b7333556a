// Poses the members of a crowd.

#include <algorithm>
#include <utility>

#include "motion/channel.hpp"
#include "runtime/inside.hpp"
#include "runtime/require.hpp"
#include "runtime/runs.hpp"
#include "runtime/scratch.hpp"
#include "sinew/motion/crowd.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/sample.hpp"

namespace sinew {
namespace {

/// Members that are posed in one batch.
constexpr size_t batch_length = 64;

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

}  // namespace

bool Crowd::may_flip(size_t member) const {
  const detail::ChannelState& channel = members_.at(member).channel;
  return channel.may_flip && channel.blend_elapsed < channel.blend_seconds;
}

void Crowd::local_pose(const CrowdRig& rig, size_t member, LocalPose& pose, float lag) const {
  require(rig.clips.size() == data_of(repertoire_).clips.size(),
          "a crowd needs a rig of its own repertoire");
  std::array<ClipSample, 2 * max_blend_points> room;
  if (!may_flip(member)) return sample(rig.skeleton, rig.clips, layers(member, room, lag), pose);

  // An animator remembers which way round each joint has been blending. A member has no room for
  // that, so its cross-fade is played again from the start, in strides short enough to follow.
  CrossFade& fade = restart_fade(rig.skeleton);
  LocalPose& incoming = Scratch::of_this_thread().pose(Scratch::Use::incoming, rig.skeleton);
  const Member& own = members_[member];
  // Just after the start: rounding to before it would wrap to the far end of an open loop.
  const auto elapsed = static_cast<float>(own.channel.blend_elapsed - 1e-3);
  const float back = own.order.period <= 1 ? lag * own.order.speed : 0;
  const auto sample_voice = [&](const detail::Voice& voice, float ago, LocalPose& out) {
    sample(rig.skeleton, rig.clips,
           {room.data(), detail::add_samples(data_of(repertoire_), voice, 1, room.data(), ago)},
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
  require(palettes.size() == members.size() * entries &&
              rig.clips.size() == data_of(repertoire_).clips.size(),
          "a crowd needs a rig of its own repertoire, and a palette for each member");
  for_each_run(parallel_for, members.size(), batch_length, [&](size_t begin, size_t end) {
    Scratch& scratch = Scratch::of_this_thread();
    std::array<std::array<ClipSample, 2 * max_blend_points>, batch_length> rooms;
    std::array<size_t, batch_length> counts{};
    for (size_t m = begin; m < end; ++m)
      counts[m - begin] = layers(members[m], rooms[m - begin], lag).size();
    const size_t each = *std::max_element(counts.begin(), counts.end());
    std::array<ClipSample, 2 * max_blend_points * batch_length> packed;
    for (size_t m = 0; m < end - begin; ++m) {
      for (size_t l = 0; l < each; ++l)
        packed[m * each + l] = l < counts[m] ? rooms[m][l] : ClipSample{.weight = 0};
    }
    scratch.run(
        {rig.skeleton, rig.clips, rig.model.skin, std::span(packed).first((end - begin) * each),
         palettes.subspan(begin * entries, (end - begin) * entries)},
        Flavour::fast);
    for (size_t m = begin; m < end; ++m) {
      if (!may_flip(members[m])) continue;
      LocalPose& local = scratch.pose(Scratch::Use::shown, rig.skeleton);
      ModelPose& model = scratch.model();
      local_pose(rig, members[m], local, lag);
      to_model(rig.skeleton, local, model, Flavour::fast);
      to_palette(rig.model.skin, model, palettes.subspan(m * entries, entries), Flavour::fast);
    }
  });
}

}  // namespace sinew
