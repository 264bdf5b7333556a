#include "sinew/runtime/clip.hpp"

#include <cmath>
#include <limits>

#include "runtime/clip_data.hpp"
#include "runtime/quantize.hpp"
#include "runtime/require.hpp"

namespace sinew {
namespace {

using detail::ClipData;
using detail::ClipParts;
using detail::PoseLayout;

void check_times(std::span<const float> times) {
  require(!times.empty() && times.front() == 0, "a clip needs a key at time 0");
  require(std::isfinite(times.back()), "a key holds a number that is not finite");
  for (size_t k = 1; k < times.size(); ++k)
    require(times[k] >= times[k - 1], "key times must not fall");
}

std::shared_ptr<const ClipData> packed(const Skeleton& skeleton, const ClipParts& parts) {
  require(parts.turning_count() <= std::numeric_limits<uint16_t>::max(),
          "a clip cannot turn more than 65535 joints");
  return std::allocate_shared<ClipData>(detail::HostAllocator<ClipData>{}, parts, skeleton.size(),
                                        skeleton.morphs().size());
}

/// Whether a joint's rotations can be packed, and normalized at every key and between them.
bool has_sound_rotations(const ClipParts& clip, size_t joint) {
  const Vec4 step = ClipParts::of_joint(clip.step, joint);
  const bool compact = clip.layout == ClipLayout::compact;
  const bool unit = std::abs(glm::length(ClipParts::of_joint(clip.middle, joint)) - 1) <
                    (compact ? 1e-4F : 1e-5F);
  if (!clip.turns(joint)) return step == Vec4{0} && unit;
  Vec4 last{0};
  for (size_t key = 0; key < clip.times.size(); ++key) {
    const Vec4 value = clip.rotation(joint, key);
    // A compact key is never much more than half a turn from the middle.
    const bool sound =
        compact ? unit && glm::dot(value, ClipParts::of_joint(clip.middle, joint)) > -0.9F
                : glm::dot(value, last) >= -0.25F;
    if (!sound || !(std::abs(glm::dot(value, value) - 1) < 0.5F)) return false;
    last = value;
  }
  return true;
}

}  // namespace

Clip::Clip(const Skeleton& skeleton, std::span<const KeyPose> keys, const Rounding& rounding) {
  require(rounding.joints.empty() || rounding.joints.size() == skeleton.size(),
          "the rounding is of another skeleton");
  std::vector<float> times;
  for (const KeyPose& key : keys) {
    times.push_back(key.time);
    require(PoseLayout::alike(key.pose, skeleton.rest_pose()), "a key is of another skeleton");
    const std::span<const float> values = PoseLayout::channels(key.pose);
    require(std::isfinite(key.time) &&
                std::all_of(values.begin(), values.end(), [](float v) { return std::isfinite(v); }),
            "a key holds a number that is not finite");
  }
  check_times(times);
  data_ = packed(skeleton, detail::quantize(skeleton, keys, rounding));
}

Clip::Clip(const Skeleton& skeleton, const ClipParts& parts) {
  check_times(parts.times);
  const size_t stride = PoseLayout::padded(skeleton.size());
  const std::vector<int32_t>& before = parts.turning_before;
  require(parts.middle.size() == 4 * stride && parts.step.size() == 4 * stride &&
              before.size() == stride + 1 && before[0] == 0 &&
              std::adjacent_find(before.begin(), before.end(),
                                 [](int64_t a, int64_t b) { return b != a && b != a + 1; }) ==
                  before.end(),
          "a clip is of another skeleton");
  require(parts.rotations.size() == 4 * parts.times.size() * parts.turning_count() &&
              parts.moving_offsets.size() == parts.times.size() * parts.moving_channels.size(),
          "a clip has not as many values as keys");
  const auto is_channel = [&](uint32_t c) {
    return c >= PoseLayout::translation * stride &&
           c < PoseLayout::channels(skeleton.rest_pose()).size();
  };
  const auto all_within = [](std::span<const float> values, float limit) {
    return std::all_of(values.begin(), values.end(), [&](float v) { return std::abs(v) <= limit; });
  };
  const int32_t reach =
      parts.layout == ClipLayout::compact ? 1 << (detail::BitFields::max_width - 1) : 32768;
  const auto fits = [&](int32_t stored) { return stored >= -reach && stored < reach; };
  require(std::all_of(parts.rotations.begin(), parts.rotations.end(), fits) &&
              std::all_of(parts.moving_channels.begin(), parts.moving_channels.end(), is_channel) &&
              std::all_of(parts.held.begin(), parts.held.end(),
                          [&](detail::HeldOffset h) {
                            return is_channel(h.channel) && std::isfinite(h.offset);
                          }) &&
              all_within(parts.middle, 1.01F) && all_within(parts.step, 2) &&
              all_within(parts.moving_offsets, 1e38F),
          "a clip holds a number that is out of range");
  for (size_t joint = 0; joint < stride; ++joint)
    require(has_sound_rotations(parts, joint), "a clip holds a rotation that is none");
  data_ = packed(skeleton, parts);
}

float Clip::duration() const { return data_->duration; }

size_t Clip::key_count() const { return data_->key_count(); }

float Clip::key_time(size_t key) const {
  require(key < key_count(), "a clip has no such key");
  return data_->times[key];
}

ClipLayout Clip::layout() const { return data_->layout; }

size_t Clip::bytes() const { return data_->bytes(); }

}  // namespace sinew
