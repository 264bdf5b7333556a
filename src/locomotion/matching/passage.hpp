#pragma once

#include "locomotion/matching/take_track.hpp"
#include "sinew/locomotion/matching.hpp"

namespace sinew::detail {

/// The features of a frame or of a query, in the space of its root.
struct Features {
  std::array<Vec3, 2> ankles{};
  std::array<Vec3, 2> ankle_velocities{};
  Vec3 hips_velocity{0};
  /// These keep a transition from changing how the arms are carried.
  std::array<Vec3, 2> hands{};
  /// From 1 in the middle of a contact to -1 in the middle of a swing.
  std::array<float, 2> planted{};
  /// The X and Z of the root's place and of its facing, after each of `path_seconds`.
  std::array<Vec2, 3> places{};
  std::array<Vec2, 3> facings{};

  static constexpr std::array path_seconds{1.0F / 3, 2.0F / 3, 1.0F};
  void set_path(size_t moment, const RootMotion& root) {
    const Vec3 facing = direction_of(root.turn);
    places[moment] = {root.translation.x, root.translation.z};
    facings[moment] = {facing.x, facing.z};
  }
};
using FeatureRow = std::array<float, matching_features>;
static_assert(sizeof(Features) == sizeof(FeatureRow));

/// A stretch of a take or a cycle that can be played on from any of its frames, as it is or in the
/// mirror. Times are seconds of its clip.
struct Passage {
  const TakeTrack* track = nullptr;
  bool mirrored = false;
  Window window;
  /// If it loops, the seconds of a lap.
  float lap = 0;
  ClipId clip = 0;
  /// As in `DirectPlay`.
  uint32_t alternative = 0;
  /// The index that has its frames, and which those are: so many from `first_frame`. Their rows
  /// start at `first_row`, and alternate with those of the next passage if that is its mirror
  /// image.
  uint32_t index = 0;
  uint32_t first_row = 0;
  int first_frame = 0;
  int frames = 0;
  int sides = 1;
  /// This is added to the cost of each.
  float penalty = 0;

  /// Returns the first row of the frame at a time, or the nearest end of its rows.
  size_t row_at(float time) const {
    return first_row + sides * std::clamp(frames_in(time) - first_frame, 0, frames);
  }
  /// Returns the root in take space. Past the window it goes straight on.
  RootMotion root(float time) const {
    const float within = std::min(time, window.to);
    const int frame = std::min(frames_in(within), track->size() - 2);
    const RootMotion& a = track->frames[frame].root;
    const RootMotion& b = track->frames[frame + 1].root;
    const auto share = [&](float at) { return (at - seconds_of(frame)) * track_rate; };
    return {seen(a.translation + (b.translation - a.translation) * share(time)),
            (a.turn + (b.turn - a.turn) * share(within)) * (mirrored ? -1.0F : 1.0F)};
  }
  /// Returns a point or a vector of the track, as this shows it.
  Vec3 seen(Vec3 v) const { return {mirrored ? -v.x : v.x, v.y, v.z}; }
  size_t side(size_t leg) const { return mirrored ? 1 - leg : leg; }
  const std::vector<Stance>& contacts(size_t leg) const { return track->contacts[side(leg)]; }

  /// Returns the index of the contact that a foot is in or comes to next.
  size_t contact_at(size_t leg, float time) const {
    const std::vector<Stance>& all = contacts(leg);
    return static_cast<size_t>(
        std::partition_point(all.begin(), all.end(),
                             [&](const Stance& stance) { return stance.to <= time; }) -
        all.begin());
  }

  float firmness(size_t leg, float time) const {
    // A foot is wholly up or down once it is this far from a change.
    constexpr float ramp_seconds = 0.12F;
    const std::vector<Stance>& all = contacts(leg);
    const size_t next = contact_at(leg, time);
    float within = next < all.size() ? std::min(time - all[next].from, all[next].to - time) : -1;
    if (next > 0) within = std::max(within, all[next - 1].to - time);
    return std::clamp(within / ramp_seconds, -1.0F, 1.0F);
  }

  Features features(float time) const {
    const int frame = std::min(frames_in(time + seconds_of(1) / 2), track->size() - 1);
    const int before = std::max(frame - 1, 0);
    const int after = std::min(frame + 1, track->size() - 1);
    const TakeFrame& now = track->frames[frame];
    const RootMotion start = root(seconds_of(frame));
    const Quat back = yaw_by(-start.turn);
    const auto velocity = [&](auto point_of) {
      return turned_about_y(
                 back, seen(point_of(track->frames[after]) - point_of(track->frames[before]))) /
             seconds_of(after - before);
    };
    Features features{.hips_velocity = velocity([](const TakeFrame& own) { return own.hips; })};
    for (const size_t leg : {0U, 1U}) {
      features.ankles[leg] = turned_about_y(
          back, seen(now.ankles[side(leg)]) - start.translation - y_axis * track->floor);
      features.planted[leg] = firmness(leg, seconds_of(frame));
      features.hands[leg] = turned_about_y(back, seen(now.hands[side(leg)] - now.hips));
      features.ankle_velocities[leg] =
          velocity([&](const TakeFrame& own) { return own.ankles[side(leg)]; });
    }
    for (size_t moment = 0; moment < Features::path_seconds.size(); ++moment) {
      const RootMotion then = root(seconds_of(frame) + Features::path_seconds[moment]);
      features.set_path(moment, {turned_about_y(back, then.translation - start.translation),
                                 then.turn - start.turn});
    }
    return features;
  }
};

}  // namespace sinew::detail
