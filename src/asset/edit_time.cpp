// The edits that only move a take's keys in time.

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "runtime/require.hpp"
#include "sinew/asset/edit.hpp"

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

}  // namespace sinew
