// The edits that only move a take's keys in time.

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "runtime/require.hpp"
#include "runtime/sort.hpp"
#include "sinew/asset/edit.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew {
namespace {

/// A take with no duration yet, and with `change(track)` for each track of another that has keys.
template <class Change>
Take change_tracks(const Take& take, Change change) {
  const auto changed = [&](const auto& track) { return track.empty() ? track : change(track); };
  Take result{take.name, 0, take.frame_rate};
  for (const JointTracks& tracks : take.joints)
    result.joints.push_back({tracks.joint, changed(tracks.translation), changed(tracks.rotation),
                             changed(tracks.scale)});
  for (const MorphTrack& track : take.morphs)
    result.morphs.push_back({track.morph, changed(track.weight)});
  return result;
}

/// The change per second of a cubic track, between its keys.
template <class T>
T slope_at(const Track<T>& track, float time) {
  const auto next = static_cast<size_t>(
      std::upper_bound(track.times.begin(), track.times.end(), time) - track.times.begin());
  if (next == 0 || next == track.times.size()) return track.values[0] * 0.0F;
  const float length = track.times[next] - track.times[next - 1];
  const float u = (time - track.times[next - 1]) / length;
  return (track.values[next] - track.values[next - 1]) * (6 * u * (1 - u) / length) +
         track.slopes_out[next - 1] * ((1 - u) * (1 - 3 * u)) +
         track.slopes_in[next] * (u * (3 * u - 2));
}

template <class T>
Track<T> trim_track(const Track<T>& track, float from, float to) {
  Track<T> part{track.interpolation};
  const auto add = [&](float time, T value, size_t key) {
    part.add(time - from, value);
    if (track.interpolation != Interpolation::cubic) return;
    const bool at_key = key < track.times.size() && track.times[key] == time;
    part.slopes_in.push_back(at_key ? track.slopes_in[key] : slope_at(track, time));
    part.slopes_out.push_back(at_key ? track.slopes_out[key] : slope_at(track, time));
  };
  const auto index = [&](auto place) { return static_cast<size_t>(place - track.times.begin()); };
  const size_t first = index(std::upper_bound(track.times.begin(), track.times.end(), from));
  const size_t end = index(std::lower_bound(track.times.begin(), track.times.end(), to));
  add(from, track.at(from), first - 1);
  for (size_t k = first; k < end; ++k) add(track.times[k], track.values[k], k);
  if (to > from && track.times.size() > 1) add(to, track.at(to, Side::before), end);
  return part;
}

template <class T>
Track<T> reverse_track(Track<T> track, float duration) {
  // A step holds its value after its key, and backward that would be before it.
  if (track.interpolation == Interpolation::step) {
    Track<T> jumps;
    for (size_t k = 0; k < track.times.size(); ++k) {
      if (k > 0) jumps.add(track.times[k], track.values[k - 1]);
      jumps.add(track.times[k], track.values[k]);
    }
    track = std::move(jumps);
  }
  std::swap(track.slopes_in, track.slopes_out);
  for (auto* list : {&track.values, &track.slopes_in, &track.slopes_out})
    std::reverse(list->begin(), list->end());
  std::reverse(track.times.begin(), track.times.end());
  for (float& time : track.times) time = std::max(duration - time, 0.0F);
  return track;
}

/// For each frame, where the bones are from the one that carries most of them, with its heading
/// taken out.
std::vector<std::vector<Vec3>> local_shapes(const Skeleton& skeleton, const Take& take,
                                            size_t count, float rate) {
  std::vector<size_t> carried(skeleton.size(), 1);
  for (size_t j = skeleton.size(); j-- > 0;) {
    if (skeleton.parents()[j] != no_parent) carried[skeleton.parents()[j]] += carried[j];
  }
  size_t centre = 0;
  for (size_t j = 0; j < skeleton.size(); ++j)
    centre = 4 * carried[j] > 3 * skeleton.size() ? j : centre;
  const Quat first =
      to_transform(to_model(skeleton, evaluate(skeleton, take, 0)).joints[centre]).rotation;
  // Fingers would outvote the legs.
  const ModelPose rest = to_model(skeleton, skeleton.rest_pose());
  const auto length = [&](size_t j) {
    return skeleton.parents()[j] == no_parent || !skeleton.carries(centre, j) || j == centre
               ? 0
               : glm::distance(rest.joints[j].translation(),
                               rest.joints[skeleton.parents()[j]].translation());
  };
  std::vector<size_t> marks(skeleton.size());
  for (size_t j = 0; j < marks.size(); ++j) marks[j] = j;
  detail::stable_sort(marks, [&](size_t a, size_t b) { return length(a) > length(b); });
  marks.resize(std::min<size_t>(marks.size(), 16));

  std::vector<std::vector<Vec3>> shapes(count);
  for (size_t f = 0; f < count; ++f) {
    const ModelPose pose =
        to_model(skeleton, evaluate(skeleton, take, static_cast<float>(f) / rate));
    const Transform at = to_transform(pose.joints[centre]);
    const Quat back = axis_angle(y_axis, -twist_angle(at.rotation * glm::conjugate(first), y_axis));
    for (const size_t j : marks)
      shapes[f].push_back(
          back * (pose.joints[j].translation() - Vec3{at.translation.x, 0, at.translation.z}));
  }
  return shapes;
}

}  // namespace

Take trim_take(const Take& take, Window window) {
  require(window.from >= 0 && window.from <= window.to,
          "a trim must start at 0 or later, and end no sooner");
  const float from = std::min(window.from, take.duration);
  const float to = std::min(window.to, take.duration);
  Take part = change_tracks(take, [&](const auto& track) { return trim_track(track, from, to); });
  part.duration = to - from;
  part.frame_rate = frame_rate_of(take);
  return part;
}

Take retime_take(Take take, float speed) {
  require(std::abs(speed) >= 1e-3F && std::abs(speed) <= 1e3F,
          "a speed must be from a thousandth to a thousand");
  const float duration = take.duration;
  take = change_tracks(take, [&](auto track) {
    if (speed < 0) track = reverse_track(std::move(track), duration);
    for (float& time : track.times) time /= std::abs(speed);
    for (auto* slopes : {&track.slopes_in, &track.slopes_out}) {
      for (auto& slope : *slopes) slope *= speed;
    }
    return track;
  });
  take.duration = duration / std::abs(speed);
  return take;
}

Take resample_take(const Take& take, float frame_rate) {
  const float frames = take.duration * frame_rate;
  require(frame_rate > 0 && frames <= 1e6F, "a take can be resampled to at most a million frames");
  Take even = change_tracks(take, [&](const auto& track) {
    std::remove_cvref_t<decltype(track)> keys;
    const bool still = track.times.size() == 1;
    for (int frame = 0; frame == 0 || (!still && static_cast<float>(frame) < frames - 0.01F);
         ++frame)
      keys.add(static_cast<float>(frame) / frame_rate,
               track.at(static_cast<float>(frame) / frame_rate));
    if (!still && take.duration > 0) keys.add(take.duration, track.at(take.duration));
    return keys;
  });
  even.duration = take.duration;
  even.frame_rate = frame_rate;
  return even;
}

std::optional<Cycle> find_cycle(const Skeleton& skeleton, const Take& take) {
  constexpr size_t max_frames = 20'000;
  // On the take's own frames, so that the cut needs no keys between them.
  const float rate = frame_rate_of(take) / std::ceil(frame_rate_of(take) / 60);
  const size_t count =
      std::min(static_cast<size_t>(std::min(take.duration * rate + 1.01F, 1e9F)), max_frames);
  if (skeleton.size() == 0 || rate < 5) return std::nullopt;
  const std::vector<std::vector<Vec3>> shapes = local_shapes(skeleton, take, count, rate);
  const auto gap = [&](size_t a, size_t b) {
    float sum = 0;
    for (size_t m = 0; m < shapes[a].size(); ++m) sum += glm::distance(shapes[a][m], shapes[b][m]);
    return sum;
  };
  // The ends must still be alike a moment later, which is to say in velocity.
  const auto ahead = static_cast<size_t>(std::ceil(rate / 15));
  const auto frames = [&](float seconds) { return static_cast<size_t>(seconds * rate); };
  float liveliest = 0;
  for (size_t a = 0; a + frames(0.3F) < count; ++a)
    liveliest = std::max(liveliest, gap(a, a + frames(0.3F)));
  std::optional<Cycle> best;
  float best_cost = HUGE_VALF;
  for (size_t a = 0; a < count; ++a) {
    float farthest = 0;
    for (size_t b = a + 1; b + ahead < count && b - a <= frames(4); ++b) {
      const float own = gap(a, b);
      farthest = std::max(farthest, own);
      // A pause has like ends too, and is no cycle.
      if (b - a < frames(0.3F) || !(farthest > 0.3F * liveliest) || own >= best_cost * farthest)
        continue;
      const float mismatch = (own + gap(a + ahead, b + ahead)) / (2 * farthest);
      // Two strides meet as well as one does.
      const float cost = (mismatch + 0.03F) * (1 + static_cast<float>(b - a) / rate);
      if (cost >= best_cost) continue;
      best_cost = cost;
      best = Cycle{{static_cast<float>(a) / rate, static_cast<float>(b) / rate}, mismatch};
    }
  }
  return best;
}

}  // namespace sinew
