#include "sinew/runtime/clip.hpp"

#include <array>
#include <cmath>
#include <limits>

#include "runtime/clip_data.hpp"
#include "runtime/require.hpp"

namespace sinew {
namespace {

using detail::ClipData;
using detail::ClipParts;
using detail::PoseLayout;

struct Range {
  float low = std::numeric_limits<float>::infinity();
  float high = -std::numeric_limits<float>::infinity();

  void add(float value) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
  float middle() const { return (low + high) / 2; }
  float radius() const { return (high - low) / 2; }
};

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

/// A joint's rotation at each key, with the signs chosen so that neighbours are the short way
/// apart.
std::vector<Vec4> rotation_track(std::span<const KeyPose> keys, size_t joint) {
  std::vector<Vec4> track;
  track.reserve(keys.size());
  for (const KeyPose& key : keys) {
    const Quat q = key.pose.joint(joint).rotation;
    const Vec4 value{q.x, q.y, q.z, q.w};
    track.push_back(!track.empty() && glm::dot(value, track.back()) < 0 ? -value : value);
  }
  return track;
}

void store_rotations(std::span<const KeyPose> keys, const Rounding& rounding, ClipParts& clip) {
  const size_t joints = keys[0].pose.joint_count();
  const size_t stride = PoseLayout::padded(joints);
  const float reach = rounding.narrow ? ClipData::narrow_reach : 32767;
  clip.middle.resize(4 * stride);
  clip.step.resize(4 * stride);
  std::fill_n(clip.middle.data() + 3 * stride, stride, 1.0F);
  clip.turning_before.resize(stride + 1);

  std::vector<std::vector<int16_t>> turning;
  for (size_t joint = 0; joint < joints; ++joint) {
    const std::vector<Vec4> track = rotation_track(keys, joint);
    std::array<Range, 4> ranges;
    for (const Vec4 value : track) {
      for (int c = 0; c < 4; ++c) ranges[c].add(value[c]);
    }
    const float grain = rounding.joints.empty() ? 0 : rounding.joints[joint].x;
    const float still = std::max(rounding.still, grain);
    const bool turns = std::any_of(ranges.begin(), ranges.end(),
                                   [&](const Range& range) { return range.radius() > still; });
    if (turns) turning.emplace_back(4 * keys.size());
    Vec4 centre{ranges[0].middle(), ranges[1].middle(), ranges[2].middle(), ranges[3].middle()};
    if (!turns && glm::length(centre) > 0) centre /= glm::length(centre);
    for (int c = 0; c < 4; ++c) {
      const float middle = clip.middle[c * stride + joint] = centre[c];
      if (!turns || ranges[c].radius() < std::max(grain, 1e-30F)) continue;
      const float step = clip.step[c * stride + joint] =
          std::max(ranges[c].radius() / reach, 2 * grain);
      for (size_t k = 0; k < keys.size(); ++k) {
        const float steps = std::round((track[k][c] - middle) / step);
        turning.back()[4 * k + c] = static_cast<int16_t>(std::clamp(steps, -reach, reach));
      }
    }
    clip.turning_before[joint + 1] = static_cast<int32_t>(turning.size());
  }
  for (size_t joint = joints; joint < stride; ++joint) {
    clip.turning_before[joint + 1] = clip.turning_before[joint];
  }

  clip.rotations.resize(4 * keys.size() * turning.size());
  for (size_t t = 0; t < turning.size(); ++t) {
    for (size_t i = 0; i < turning[t].size(); ++i) {
      clip.rotations[i * turning.size() + t] = turning[t][i];
    }
  }
}

void store_offsets(const Skeleton& skeleton, std::span<const KeyPose> keys,
                   const Rounding& rounding, ClipParts& clip) {
  const std::span<const float> rest = PoseLayout::channels(skeleton.rest_pose());
  std::vector<Range> ranges(rest.size());
  for (const KeyPose& key : keys) {
    const std::span<const float> values = PoseLayout::channels(key.pose);
    for (size_t c = 0; c < rest.size(); ++c) ranges[c].add(values[c] - rest[c]);
  }
  const size_t stride = PoseLayout::padded(skeleton.size());
  // Offsets go to multiples of a power of two, which are stored as whole numbers.
  std::vector<float> grids(rest.size());
  for (auto c = static_cast<uint32_t>(PoseLayout::translation * stride); c < rest.size(); ++c) {
    const bool rounded = c / stride < PoseLayout::planes && c % stride < rounding.joints.size();
    const float grain =
        rounded ? rounding.joints[c % stride][c / stride < PoseLayout::scale ? 1 : 2] : 0;
    const float still = std::max(rounding.still, grain);
    if (grain > 1e-20F) grids[c] = std::ldexp(1.0F, std::ilogb(grain));
    if (ranges[c].radius() > still) {
      clip.moving_channels.push_back(c);
    } else if (std::abs(ranges[c].middle()) > still) {
      clip.held.push_back({c, ranges[c].middle()});
    }
  }
  clip.moving_offsets.reserve(keys.size() * clip.moving_channels.size());
  for (const KeyPose& key : keys) {
    const std::span<const float> values = PoseLayout::channels(key.pose);
    for (const uint32_t c : clip.moving_channels) {
      const float offset = values[c] - rest[c];
      clip.moving_offsets.push_back(grids[c] > 0 ? offset - std::remainder(offset, grids[c]) + 0.0F
                                                 : offset);
    }
  }
}

/// Whether a joint's rotations can be normalized, at every key and between them.
bool has_sound_rotations(const ClipParts& clip, size_t joint) {
  const size_t stride = clip.middle.size() / 4;
  const auto of_joint = [&](const detail::AlignedFloats& planes) {
    return Vec4{planes[joint], planes[stride + joint], planes[2 * stride + joint],
                planes[3 * stride + joint]};
  };
  const Vec4 middle = of_joint(clip.middle);
  const Vec4 step = of_joint(clip.step);
  if (clip.turning_before[joint] == clip.turning_before[joint + 1])
    return step == Vec4{0} && std::abs(glm::length(middle) - 1) < 1e-5F;
  const size_t count = clip.turning_count();
  Vec4 last{0};
  for (size_t key = 0; key < clip.times.size(); ++key) {
    const int16_t* const stored = &clip.rotations[4 * key * count + clip.turning_before[joint]];
    const Vec4 value =
        middle + step * Vec4(stored[0], stored[count], stored[2 * count], stored[3 * count]);
    if (!(std::abs(glm::dot(value, value) - 1) < 0.5F) || glm::dot(value, last) < -0.25F)
      return false;
    last = value;
  }
  return true;
}

}  // namespace

Clip::Clip(const Skeleton& skeleton, std::span<const KeyPose> keys, const Rounding& rounding) {
  require(rounding.joints.empty() || rounding.joints.size() == skeleton.size(),
          "the rounding is of another skeleton");
  ClipParts parts;
  for (const KeyPose& key : keys) {
    parts.times.push_back(key.time);
    require(PoseLayout::alike(key.pose, skeleton.rest_pose()), "a key is of another skeleton");
    const std::span<const float> values = PoseLayout::channels(key.pose);
    require(std::isfinite(key.time) &&
                std::all_of(values.begin(), values.end(), [](float v) { return std::isfinite(v); }),
            "a key holds a number that is not finite");
  }
  check_times(parts.times);
  store_rotations(keys, rounding, parts);
  store_offsets(skeleton, keys, rounding, parts);
  data_ = packed(skeleton, parts);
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
  require(std::all_of(parts.moving_channels.begin(), parts.moving_channels.end(), is_channel) &&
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

size_t Clip::bytes() const { return data_->bytes(); }

}  // namespace sinew
