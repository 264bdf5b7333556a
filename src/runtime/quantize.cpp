#include "runtime/quantize.hpp"

#include <array>
#include <cmath>
#include <limits>

#include "runtime/clip_data.hpp"

namespace sinew::detail {
namespace {

struct Range {
  float low = std::numeric_limits<float>::infinity();
  float high = -std::numeric_limits<float>::infinity();

  void add(float value) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
  float middle() const { return (low + high) / 2; }
  float radius() const { return (high - low) / 2; }
  /// How far it gets from 0.
  float reach() const { return std::max(-low, high); }
};

Vec4 to_vector(Quat q) { return {q.x, q.y, q.z, q.w}; }
Quat to_quaternion(Vec4 v) { return {v.w, v.x, v.y, v.z}; }

/// The turn whose modified Rodrigues parameters, its axis times tan(angle / 4), are `p`.
Quat from_rodrigues(Vec3 p) { return Quat{1 - glm::dot(p, p), 2.0F * p} / (1 + glm::dot(p, p)); }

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

std::array<Range, 4> ranges_of(std::span<const Vec4> values) {
  std::array<Range, 4> ranges;
  for (const Vec4 value : values) {
    for (int c = 0; c < 4; ++c) ranges[c].add(value[c]);
  }
  return ranges;
}

Vec4 middle_of(const std::array<Range, 4>& ranges) {
  return {ranges[0].middle(), ranges[1].middle(), ranges[2].middle(), ranges[3].middle()};
}

/// One joint's rotations, as `ClipParts` describes them.
struct RoundedTrack {
  Vec4 middle{0};
  Vec4 step{0};
  /// Four for each key, or none if the joint holds still.
  std::vector<int32_t> stored;
};

RoundedTrack round_to_words(std::span<const Vec4> track, const std::array<Range, 4>& ranges,
                            float grain, float reach) {
  RoundedTrack rounded{.middle = middle_of(ranges),
                       .stored = std::vector<int32_t>(4 * track.size())};
  for (int c = 0; c < 4; ++c) {
    if (ranges[c].radius() < std::max(grain, 1e-30F)) continue;
    const float step = rounded.step[c] = std::max(ranges[c].radius() / reach, 2 * grain);
    for (size_t k = 0; k < track.size(); ++k) {
      const float steps = std::round((track[k][c] - rounded.middle[c]) / step);
      rounded.stored[4 * k + c] = static_cast<int32_t>(std::clamp(steps, -reach, reach));
    }
  }
  return rounded;
}

/// The modified Rodrigues parameters of each key's turn from `middle`, the short way.
std::vector<Vec4> turns_from(Quat middle, std::span<const Vec4> track) {
  std::vector<Vec4> turns;
  turns.reserve(track.size());
  for (const Vec4 key : track) {
    const Quat turn = glm::normalize(glm::conjugate(middle) * to_quaternion(key));
    turns.emplace_back(Vec3{turn.x, turn.y, turn.z} / (turn.w + (turn.w < 0 ? -1.0F : 1.0F)), 0);
  }
  return turns;
}

RoundedTrack round_to_bits(std::span<const Vec4> track, const std::array<Range, 4>& ranges,
                           float grain, float still) {
  Quat middle = glm::normalize(to_quaternion(middle_of(ranges)));
  // With the middle at the centre of the turns, none of their bits is spent on an empty range.
  for (int pass = 0; pass < 2; ++pass)
    middle =
        glm::normalize(middle * from_rodrigues(middle_of(ranges_of(turns_from(middle, track)))));
  for (float* component : {&middle.x, &middle.y, &middle.z, &middle.w})
    *component = static_cast<float>(BitFields::round_middle(*component)) * BitFields::middle_unit;
  const std::vector<Vec4> turns = turns_from(middle, track);
  const std::array<Range, 4> spans = ranges_of(turns);
  // A parameter is about half of a quaternion's component, and so may be off by half as much.
  if (std::none_of(spans.begin(), spans.end(),
                   [&](const Range& span) { return span.reach() > still / 2; }))
    return {to_vector(middle)};

  RoundedTrack rounded{.middle = to_vector(middle),
                       .stored = std::vector<int32_t>(4 * track.size())};
  for (int c = 0; c < 3; ++c) {
    const float radius = spans[c].reach();
    if (radius <= std::max(grain / 2, 1e-9F)) continue;
    float reach = 1;
    for (int width = 1; width < BitFields::max_width && radius > reach * grain; ++width) reach *= 2;
    const float step = rounded.step[c] = BitFields::round_step_up(radius / reach);
    for (size_t k = 0; k < track.size(); ++k) {
      const float steps = std::floor(turns[k][c] / step);
      rounded.stored[4 * k + c] = static_cast<int32_t>(std::clamp(steps, -reach, reach - 1));
    }
  }
  return rounded;
}

RoundedTrack round_track(std::span<const Vec4> track, const Rounding& rounding, float grain) {
  const std::array<Range, 4> ranges = ranges_of(track);
  const float still = std::max(rounding.still, grain);
  if (rounding.layout == ClipLayout::compact) return round_to_bits(track, ranges, grain, still);
  if (std::none_of(ranges.begin(), ranges.end(),
                   [&](const Range& range) { return range.radius() > still; })) {
    const Vec4 middle = middle_of(ranges);
    return {glm::length(middle) > 0 ? middle / glm::length(middle) : middle};
  }
  return round_to_words(track, ranges, grain, rounding.narrow ? ClipData::narrow_reach : 32767);
}

void store_rotations(std::span<const KeyPose> keys, const Rounding& rounding, ClipParts& clip) {
  const size_t joints = keys[0].pose.joint_count();
  const size_t stride = PoseLayout::padded(joints);
  clip.middle.resize(4 * stride);
  clip.step.resize(4 * stride);
  clip.turning_before = {0};
  std::vector<std::vector<int32_t>> turning;
  for (size_t joint = 0; joint < stride; ++joint) {
    RoundedTrack track{to_vector(no_rotation)};
    if (joint < joints)
      track = round_track(rotation_track(keys, joint), rounding,
                          rounding.joints.empty() ? 0 : rounding.joints[joint].x);
    for (int c = 0; c < 4; ++c) {
      clip.middle[c * stride + joint] = track.middle[c];
      clip.step[c * stride + joint] = track.step[c];
    }
    if (!track.stored.empty()) turning.push_back(std::move(track.stored));
    clip.turning_before.push_back(static_cast<int32_t>(turning.size()));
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

}  // namespace

ClipParts quantize(const Skeleton& skeleton, std::span<const KeyPose> keys,
                   const Rounding& rounding) {
  ClipParts parts{.layout = rounding.layout};
  for (const KeyPose& key : keys) parts.times.push_back(key.time);
  store_rotations(keys, rounding, parts);
  store_offsets(skeleton, keys, rounding, parts);
  return parts;
}

Vec4 ClipParts::rotation(size_t joint, size_t key) const {
  if (!turns(joint)) return of_joint(middle, joint);
  const size_t run = turning_count();
  const int32_t* const x = &rotations[4 * key * run + turning_before[joint]];
  const Vec4 stored(x[0], x[run], x[2 * run], x[3 * run]);
  if (layout == ClipLayout::fast) return of_joint(middle, joint) + of_joint(step, joint) * stored;
  return to_vector(to_quaternion(of_joint(middle, joint)) *
                   from_rodrigues(of_joint(step, joint) * (stored + 0.5F)));
}

}  // namespace sinew::detail
