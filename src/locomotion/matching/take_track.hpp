#pragma once

#include "locomotion/gaits/gait.hpp"

/// What motion matching measures of one take. *Take space* is body space, in which the take moves
/// about as it was captured.
namespace sinew::detail {

/// Frames a second.
inline constexpr float track_rate = 60;
/// In a longer take, a float would not tell its moments apart finely enough.
inline constexpr float max_take_seconds = 3600;
constexpr int frames_in(float seconds) { return static_cast<int>(seconds * track_rate); }
constexpr float seconds_of(int frames) { return static_cast<float>(frames) / track_rate; }

/// One moment, in take space.
struct TakeFrame {
  /// A smooth path under the hips, and the way that the body faces, which counts whole turns.
  RootMotion root;
  Vec3 hips{0};
  std::array<Vec3, 2> ankles{};
  std::array<Vec3, 2> hands{};
  /// The height of the head.
  float head = 0;

  /// Returns a point as the root sees it.
  Vec3 local(Vec3 point) const {
    return turned_about_y(yaw_by(-root.turn), point - root.translation);
  }
};

/// A cooked file keeps this.
struct TakeTrack {
  std::vector<TakeFrame> frames;
  /// For each foot, its contacts in order, in seconds and in take space.
  std::array<std::vector<Stance>, 2> contacts;
  /// The frames in which a joint jumps as no body can.
  std::vector<StepRun> glitches;
  /// As in `ClipStudy`.
  float floor = 0;

  int size() const { return static_cast<int>(frames.size()); }
  const TakeFrame& at(int frame) const { return frames[std::clamp(frame, 0, size() - 1)]; }
  /// Returns the root's velocity and, in Y, its rate of turning.
  Vec3 velocity(int frame) const {
    const int first = std::clamp(frame - 1, 0, size() - 2);
    const RootMotion& a = frames[first].root;
    const RootMotion& b = frames[first + 1].root;
    return (b.translation - a.translation + y_axis * (b.turn - a.turn)) * track_rate;
  }
  float speed(int frame) const { return glm::length(horizontal(velocity(frame))); }
};

/// Returns whether a track from a file fits a clip, and has only numbers that can be played.
bool is_sound(const TakeTrack& track, const Clip& clip);
/// Returns a digest of what a track depends on, of the character.
uint64_t track_identity(const Character& character, const Body& body);
/// Supplies what `track_of` gave for that identity, so that it need not be measured again.
void adopt_track(const Clip& clip, uint64_t identity, TakeTrack track);
/// Measures a take, or finds that it has been.
std::shared_ptr<const TakeTrack> track_of(const Character& character, const Body& body, ClipId id);
/// Returns so many seconds of a clip that loops in place, as it goes at its gait's velocity. With
/// no gait it stands.
TakeTrack track_of_cycle(const Character& character, const Body& body, const Clip& looped,
                         const Gait* gait, float seconds);

/// Returns a clip with a path taken out of the joints that carry the take `source`. The path is in
/// take space, at even times through the clip.
Clip without_path(const Character& character, const Body& body, ClipId source, const Clip& clip,
                  std::vector<RootMotion> path);

/// A take, as it plays on its track's root.
struct TakeClips {
  Clip in_place;
  /// There is none if the rig is too lopsided for it to be a true image.
  std::optional<Clip> mirrored;
};
std::shared_ptr<const TakeClips> clips_of(const Character& character, const Body& body, ClipId id);

}  // namespace sinew::detail
