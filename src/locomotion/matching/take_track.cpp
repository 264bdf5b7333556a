#include "locomotion/matching/take_track.hpp"

#include "motion/clip_keys.hpp"
#include "motion/smooth_path.hpp"
#include "runtime/archive.hpp"
#include "runtime/derived.hpp"
#include "runtime/polyfills.hpp"
#include "sinew/motion/edit.hpp"

namespace sinew::detail {
namespace {

/// Raise this when a track would come out differently, so that those of cooked files are passed
/// over.
constexpr uint64_t track_version = 1;
/// The path is three running means over so many frames either way, and the facing likewise. That
/// evens out the steps, and still has the hips within a hand's width of it in a pivot.
constexpr int place_reach = 8, facing_reach = 11;
/// No hips, hand or ankle accelerates by this many legs a second squared. A foot that lands in a
/// sprint has about half of it.
constexpr float glitch_acceleration = 600;
/// A foot that stays down is placed by where it is this soon after it lands.
constexpr int settling_frames = frames_in(0.3F);
/// In a true mirror image, no hand or foot is further than this many legs from its place.
constexpr float max_mirror_error = 0.04F;

int frame_count(const Clip& clip) { return std::max(frames_in(clip.duration()), 1) + 1; }
/// An identity may come from a file, and must not be able to name what else a clip keeps.
uint64_t track_key(uint64_t identity) { return Archive::checksum(identity, track_version); }

TakeFrame to_take_frame(const BodyFrame& frame, Vec3 offset) {
  return {{offset},
          frame.hips + offset,
          {frame.legs[0].ankle + offset, frame.legs[1].ankle + offset},
          {frame.extremities[1] + offset, frame.extremities[2] + offset},
          frame.extremities[0].y};
}

std::vector<StepRun> find_glitches(const TakeTrack& track, float leg) {
  const auto points = [&](int i) {
    const TakeFrame& frame = track.at(i);
    return std::array{frame.hips, frame.ankles[0], frame.ankles[1], frame.hands[0], frame.hands[1]};
  };
  std::vector<StepRun> runs;
  for (int i = 1; i + 1 < track.size(); ++i) {
    const std::array around{points(i - 1), points(i), points(i + 1)};
    float sharpest = 0;
    for (size_t p = 0; p < around[0].size(); ++p)
      sharpest = std::max(sharpest, glm::length(around[0][p] - 2.0F * around[1][p] + around[2][p]));
    if (sharpest * track_rate * track_rate < glitch_acceleration * leg) continue;
    if (runs.empty() || runs.back().to < i - 1) runs.push_back({i - 1});
    runs.back().to = i + 2;
  }
  return runs;
}

void find_root(std::span<const BodyFrame> frames, TakeTrack& track) {
  std::vector<Vec3> places;
  std::vector<float> turns;
  for (const BodyFrame& frame : frames) {
    places.push_back(horizontal(frame.hips));
    turns.push_back(turns.empty() ? frame.facing
                                  : turns.back() + wrapped(frame.facing - turns.back()));
  }
  // A glitch is not smeared over its neighbours.
  int from = 0;
  for (size_t g = 0; g <= track.glitches.size(); ++g) {
    const StepRun next = g < track.glitches.size() ? track.glitches[g] : StepRun{track.size()};
    smooth_path(std::span(places).subspan(from, next.from - from), place_reach);
    smooth_path(std::span(turns).subspan(from, next.from - from), facing_reach);
    from = next.to;
  }
  for (size_t i = 0; i < frames.size(); ++i) track.frames[i].root = {places[i], turns[i]};
}

TakeTrack measure_take(const Character& character, const Body& body, ClipId id) {
  const Clip& clip = character.clips[id];
  std::vector<BodyFrame> frames;
  TakeTrack track;
  for (int i = 0; i < frame_count(clip); ++i) {
    frames.push_back(
        read_frame(character, body, local_at(character.skeleton, clip, seconds_of(i))));
    track.frames.push_back(to_take_frame(frames.back(), Vec3{0}));
  }
  track.glitches = find_glitches(track, body.leg);
  find_root(frames, track);
  const ClipStudy study(body, std::move(frames), seconds_of(track.size() - 1));
  track.floor = study.floor;
  const std::vector<std::vector<StepRun>> contacts = study.contacts(body, false);
  for (size_t l = 0; l < track.contacts.size(); ++l) {
    for (const auto [from, to] : contacts[l]) {
      const LegPose& pose = study.frames[std::min((from + to) / 2, from + settling_frames)].legs[l];
      track.contacts[l].push_back(
          {seconds_of(from), seconds_of(to), horizontal(pose.middle), Vec3{0}, pose.ahead});
    }
  }
  return track;
}

bool is_true_image(const Character& character, const Body& body, const Clip& clip,
                   const Clip& image) {
  for (const float share : {0.25F, 0.5F, 0.75F}) {
    const auto frame_of = [&](const Clip& own) {
      const LocalPose pose = local_at(character.skeleton, own, share * own.duration());
      return to_take_frame(read_frame(character, body, pose), Vec3{0});
    };
    const TakeFrame a = frame_of(clip);
    const TakeFrame b = frame_of(image);
    for (const size_t side : {0U, 1U}) {
      const Vec3 flip{-1, 1, 1};
      if (std::max(glm::distance(a.ankles[side] * flip, b.ankles[1 - side]),
                   glm::distance(a.hands[side] * flip, b.hands[1 - side])) >
          max_mirror_error * body.leg)
        return false;
    }
  }
  return true;
}

}  // namespace

bool is_sound(const TakeTrack& track, const Clip& clip) {
  constexpr float max_number = 1e7F;
  const auto is_usable = [](const auto& record) {
    constexpr size_t bytes = sizeof record;
    const auto numbers = bit_cast<std::array<float, bytes / sizeof(float)>>(record);
    return std::all_of(numbers.begin(), numbers.end(),
                       [](float x) { return std::abs(x) < max_number; });
  };
  const auto is_contact = [&](const Stance& stance) {
    return is_usable(stance) && stance.from >= 0 && stance.from <= stance.to &&
           stance.to <= seconds_of(track.size() - 1);
  };
  int glitched = 0;
  const auto is_glitch = [&](StepRun run) {
    return run.from >= std::exchange(glitched, run.to) && run.from < run.to &&
           run.to <= track.size();
  };
  return clip.duration() <= max_take_seconds && track.size() == frame_count(clip) &&
         std::abs(track.floor) < max_number &&
         std::all_of(track.frames.begin(), track.frames.end(), is_usable) &&
         std::all_of(track.contacts[0].begin(), track.contacts[0].end(), is_contact) &&
         std::all_of(track.contacts[1].begin(), track.contacts[1].end(), is_contact) &&
         std::all_of(track.glitches.begin(), track.glitches.end(), is_glitch);
}

void adopt_track(const Clip& clip, uint64_t identity, TakeTrack track) {
  derived<TakeTrack>(clip, track_key(identity), std::make_shared<TakeTrack>(std::move(track)));
}

uint64_t track_identity(const Character& character, const Body& body) {
  return Archive::checksum(track_version, identity_of(character.skeleton), body.front,
                           body.soles[0], body.soles[1], body.extremities[1], body.leg);
}

std::shared_ptr<const TakeTrack> track_of(const Character& character, const Body& body, ClipId id) {
  if (character.clips[id].duration() > max_take_seconds)
    throw Error(character.name + ": clip \"" + character.clip_info[id].name +
                "\" is over an hour long: cut it into shorter takes");
  const uint64_t key = track_key(track_identity(character, body));
  if (auto known = derived<TakeTrack>(character.clips[id], key)) return known;
  return derived<TakeTrack>(character.clips[id], key,
                            std::make_shared<TakeTrack>(measure_take(character, body, id)));
}

TakeTrack track_of_cycle(const Character& character, const Body& body, const Clip& looped,
                         const Gait* gait, float seconds) {
  const Vec3 velocity = gait != nullptr ? direction_of(gait->direction) * gait->speed : Vec3{0};
  const float duration = std::max(looped.duration(), seconds_of(1));
  TakeTrack track;
  for (int i = 0; i <= frames_in(seconds); ++i) {
    const float time = std::fmod(seconds_of(i), duration);
    const LocalPose pose = local_at(character.skeleton, looped,
                                    gait != nullptr && gait->reversed ? duration - time : time);
    track.frames.push_back(
        to_take_frame(read_frame(character, body, pose), velocity * seconds_of(i)));
  }
  if (gait == nullptr) {
    track.contacts.fill({{-1, seconds + 1}});
    return track;
  }
  track.floor = gait->floor;
  for (size_t l = 0; l < track.contacts.size(); ++l) {
    for (int lap = -2; static_cast<float>(lap) * duration < seconds + duration; ++lap) {
      for (Stance stance : gait->stances[l]) {
        for (float* moment : {&stance.from, &stance.to})
          *moment = static_cast<float>(
              gait->footfalls.time_at(*moment + static_cast<float>(lap) * gait->lap()));
        stance.home += velocity * stance.middle();
        track.contacts[l].push_back(stance);
      }
    }
  }
  return track;
}

Clip without_path(const Character& character, const Body& body, ClipId source, const Clip& clip,
                  std::vector<RootMotion> path) {
  for (RootMotion& place : path) place.translation = body.front * place.translation;
  RootTrack track{{std::move(path), clip.duration()},
                  ClipPreparer(character).prepare(source)->analysis.root.carriers};
  if (track.carriers.empty()) track.carriers = body.rig.roots;
  return remove_root_track(character.skeleton, clip, track);
}

std::shared_ptr<const TakeClips> clips_of(const Character& character, const Body& body, ClipId id) {
  const Clip& clip = character.clips[id];
  const uint64_t key = ~track_key(track_identity(character, body));
  if (auto known = derived<TakeClips>(clip, key)) return known;
  const std::shared_ptr<const TakeTrack> track = track_of(character, body, id);
  // The clip ends up to a frame after the track does.
  const float stretch = clip.duration() / seconds_of(track->size() - 1);
  std::vector<RootMotion> path;
  for (int i = 0; i < track->size(); ++i) {
    const Vec3 more = track->velocity(i + 1) * (seconds_of(i) * (stretch - 1));
    const RootMotion& root = track->frames[i].root;
    path.push_back({root.translation + horizontal(more), root.turn + more.y});
  }
  TakeClips clips{without_path(character, body, id, clip, std::move(path))};
  if (Clip image = mirror(character.skeleton, clips.in_place);
      is_true_image(character, body, clips.in_place, image))
    clips.mirrored = std::move(image);
  return derived<TakeClips>(clip, key, std::make_shared<TakeClips>(std::move(clips)));
}

}  // namespace sinew::detail
