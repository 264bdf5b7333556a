// A clip's keys as series. Two things can be predicted, and only the misses are stored: one
// component of a rotation from the other three, and a key that lies between two frames from those
// frames.

#include "cooked/keys.hpp"

#include <algorithm>
#include <cmath>

#include "cooked/series.hpp"
#include "runtime/clip_data.hpp"
#include "runtime/inside.hpp"
#include "runtime/limits.hpp"
#include "sinew/result.hpp"

namespace sinew::cooked {
namespace {

using detail::ClipParts;
using Keys = std::vector<size_t>;
using Numbers = std::vector<int64_t>;

/// In place of the number of the component that is predicted.
constexpr int no_component = 4;

/// The first and the last key are always frames.
struct Split {
  explicit Split(const Numbers& is_between) {
    for (size_t k = 0; k < is_between.size(); ++k)
      (is_between[k] != 0 && k > 0 && k + 1 < is_between.size() ? betweens : frames).push_back(k);
  }
  Keys frames;
  Keys betweens;
};

/// The stored rotations of one turning joint.
class Track {
 public:
  Track(ClipParts& clip, size_t joint)
      : first_(&clip.rotations[clip.turning_before[joint]]), width_(clip.turning_count()) {
    for (int c = 0; c < 4; ++c) {
      middle_[c] = clip.middle[c * clip.middle.size() / 4 + joint];
      step_[c] = clip.step[c * clip.step.size() / 4 + joint];
    }
  }

  int32_t& at(size_t key, int c) const { return first_[(4 * key + c) * width_]; }
  /// At least one is, so that every key takes some room in the file.
  bool is_stored(int c) const { return step_[c] != 0 || (c == 0 && step_ == glm::dvec4{0}); }

  /// What makes it of unit length, with the sign that it had at the frame before.
  int64_t from_others(const Keys& frames, size_t frame, int c) const {
    glm::dvec4 others = value(frames[frame]);
    others[c] = 0;
    const double size = std::sqrt(std::max(1 - glm::dot(others, others), 0.0));
    return in_steps((frame > 0 ? value(frames[frame - 1]) : middle_)[c] < 0 ? -size : size, c);
  }

  /// For each key between two frames, about where turning at a steady speed puts it.
  std::vector<glm::dvec4> from_frames(const Split& split, std::span<const float> times) const {
    std::vector<glm::dvec4> all;
    auto next = split.frames.begin();
    for (const size_t key : split.betweens) {
      while (*next < key) ++next;
      const double span = double{times[*next]} - times[next[-1]];
      const double u = span > 0 ? (double{times[key]} - times[next[-1]]) / span : 0;
      const glm::dvec4 a = value(next[-1]);
      const glm::dvec4 b = value(*next);
      const glm::dvec4 sum =
          a + (b - a) * (u + (1 - glm::dot(a, b)) * u * (u - 0.5) * (u - 1) * (2.0 / 3));
      all.push_back(sum / std::sqrt(glm::dot(sum, sum)));
    }
    return all;
  }

  int64_t in_steps(double component, int c) const {
    const double steps = std::floor((component - middle_[c]) / step_[c] + 0.5);
    return std::abs(steps) < 65536 ? static_cast<int64_t>(steps) : 0;
  }

 private:
  glm::dvec4 value(size_t key) const {
    return middle_ + step_ * glm::dvec4(at(key, 0), at(key, 1), at(key, 2), at(key, 3));
  }

  int32_t* first_;
  size_t width_;
  glm::dvec4 middle_{0};
  glm::dvec4 step_{0};
};

/// The stored components, with the predicted one last.
std::vector<int> order_of(const Track& track, int64_t predicted) {
  std::vector<int> order;
  for (int c = 0; c < 4; ++c) {
    if (track.is_stored(c)) order.push_back(c);
  }
  std::stable_partition(order.begin(), order.end(), [&](int c) { return c != predicted; });
  return order;
}

Numbers at_frames(const Track& track, const Keys& frames, int c, bool predicted) {
  Numbers numbers;
  for (size_t f = 0; f < frames.size(); ++f)
    numbers.push_back(track.at(frames[f], c) - (predicted ? track.from_others(frames, f, c) : 0));
  return numbers;
}

void write_track(const Track& track, const Split& split, std::span<const float> times,
                 SeriesWriter& out) {
  int predicted = no_component;
  int64_t max_saved = 0;
  for (const int c : order_of(track, no_component)) {
    const int64_t saved = series_bits(at_frames(track, split.frames, c, false)) -
                          series_bits(at_frames(track, split.frames, c, true));
    if (saved <= max_saved) continue;
    max_saved = saved;
    predicted = c;
  }
  out.add(Numbers{predicted});
  const std::vector<int> order = order_of(track, predicted);
  for (const int c : order) out.add(at_frames(track, split.frames, c, c == predicted));
  const std::vector<glm::dvec4> expected = track.from_frames(split, times);
  for (const int c : order) {
    Numbers misses;
    for (size_t b = 0; b < expected.size(); ++b)
      misses.push_back(track.at(split.betweens[b], c) - track.in_steps(expected[b][c], c));
    out.add(misses);
  }
}

void read_track(const Track& track, const Split& split, std::span<const float> times,
                SeriesReader& in) {
  // It wraps around in a damaged file.
  const auto sum = [](int64_t a, int64_t b) {
    return static_cast<int32_t>(static_cast<uint64_t>(a) + static_cast<uint64_t>(b));
  };
  const int64_t predicted = in.integers(1)[0];
  const std::vector<int> order = order_of(track, predicted);
  for (const int c : order) {
    const Numbers numbers = in.integers(split.frames.size());
    for (size_t f = 0; f < numbers.size(); ++f)
      track.at(split.frames[f], c) =
          sum(numbers[f], c == predicted ? track.from_others(split.frames, f, c) : 0);
  }
  const std::vector<glm::dvec4> expected = track.from_frames(split, times);
  for (const int c : order) {
    const Numbers misses = in.integers(expected.size());
    for (size_t b = 0; b < misses.size(); ++b)
      track.at(split.betweens[b], c) = sum(misses[b], track.in_steps(expected[b][c], c));
  }
}

/// Of a table with a row for each key.
void write_column(const float* top, size_t width, const Split& split, SeriesWriter& out) {
  for (const Keys* keys : {&split.frames, &split.betweens}) {
    std::vector<float> values;
    for (const size_t key : *keys) values.push_back(top[key * width]);
    out.add(values);
  }
}

void read_column(float* top, size_t width, const Split& split, SeriesReader& in) {
  for (const Keys* keys : {&split.frames, &split.betweens}) {
    const std::vector<float> values = in.floats(keys->size());
    for (size_t i = 0; i < values.size(); ++i) top[(*keys)[i] * width] = values[i];
  }
}

std::string write_series(ClipParts& data, const Numbers& is_between) {
  const std::vector<float>& times = data.times;
  SeriesWriter out;
  out.add(is_between);
  const Split split(is_between);
  write_column(times.data(), 1, split, out);
  for (size_t joint = 0; joint + 1 < data.turning_before.size(); ++joint) {
    if (data.turning_before[joint + 1] > data.turning_before[joint])
      write_track({data, joint}, split, times, out);
  }
  const size_t moving = data.moving_channels.size();
  for (size_t c = 0; c < moving; ++c) write_column(&data.moving_offsets[c], moving, split, out);
  return out.bytes();
}

}  // namespace

PackedClip pack(const Clip& clip, float frame_rate) {
  const size_t keys = clip.key_count();
  PackedClip packed{data_of(clip).parts(), static_cast<uint32_t>(keys)};
  const std::vector<float>& times = packed.parts.times;
  Numbers is_between(keys);
  for (size_t k = 1; k + 1 < keys; ++k) {
    // Of several keys at one frame, the last stands for it.
    const double frame = double{times[k]} * frame_rate;
    is_between[k] =
        std::abs(frame - std::round(frame)) > 0.01 || (times[k + 1] - times[k]) * frame_rate < 0.02F
            ? 1
            : 0;
  }
  packed.series = write_series(packed.parts, is_between);
  // The keys of a clip that was not made frame by frame may fall anywhere.
  std::string plain = write_series(packed.parts, Numbers(keys));
  if (plain.size() < packed.series.size()) packed.series = std::move(plain);
  return packed;
}

Clip unpack(const Skeleton& skeleton, PackedClip packed) {
  ClipParts& data = packed.parts;
  const size_t stride = detail::PoseLayout::padded(skeleton.size());
  if (data.middle.size() != 4 * stride || data.step.size() != 4 * stride ||
      data.turning_before.size() != stride + 1)
    throw Error("is damaged: a clip is of another skeleton");
  std::vector<size_t> turning;
  for (size_t joint = 0; joint <= stride; ++joint) {
    if (data.turning_before[joint] != std::ssize(turning))
      throw Error("is damaged: a clip miscounts its joints");
    if (joint < stride && data.turning_before[joint + 1] != data.turning_before[joint])
      turning.push_back(joint);
  }
  const size_t keys = packed.key_count;
  const size_t moving = data.moving_channels.size();
  // Each takes at least a bit for each key.
  if (keys == 0 || 2 + turning.size() + moving > 8 * uint64_t{packed.series.size()} / keys)
    throw Error("is damaged: a clip has not as many values as keys");

  // A clip may have keys between its take's, and two for each step.
  check_key_limit(keys / 3, skeleton.size());

  SeriesReader in(packed.series);
  const Split split(in.integers(keys));
  std::vector<float>& times = data.times;
  times.resize(keys);
  read_column(times.data(), 1, split, in);
  check_length_limit(times.back());
  data.rotations.resize(4 * turning.size() * keys);
  for (const size_t joint : turning) read_track({data, joint}, split, times, in);
  data.moving_offsets.resize(moving * keys);
  for (size_t c = 0; c < moving; ++c) read_column(&data.moving_offsets[c], moving, split, in);
  return {skeleton, data};
}

}  // namespace sinew::cooked
