#include "locomotion/matching/cycles.hpp"

#include "motion/clip_keys.hpp"
#include "runtime/quantile.hpp"
#include "runtime/sort.hpp"

namespace sinew::detail {
namespace {

// Lengths are in legs.
/// A cycle lasts at most this long, goes at least this fast, and turns by at most this.
constexpr float max_cycle_seconds = 2, min_cycle_speed = 0.5F, max_cycle_turn = radians(8);
/// Its ends are at most this far apart. A difference in velocity counts for these seconds.
constexpr float max_seam = 0.3F, seam_seconds = 0.25F;
/// Gaits are alike within this angle and this factor of speed.
constexpr float served_angle = radians(35), served_speed = 1.33F;
/// A cycle is no accident if there are so many with its velocity, to within this share.
constexpr ptrdiff_t min_like_cycles = 2;
constexpr float like_share = 0.1F;
/// An idle is cut from a stand of at least the first of these, and at most the second.
constexpr int min_idle_frames = frames_in(0.5F), max_idle_frames = frames_in(2);

/// A take crouches, and does not just bend over, while its hips are between these shares of their
/// height in a stand, and its head is this far over them.
constexpr float min_take_crouch = 0.3F, max_take_crouch = 0.82F, min_head_over_hips = 0.35F;

struct Cut {
  const SortedTake* take;
  StepRun frames;
  /// The lower, the better.
  float flaw = 0;
  /// In body space.
  Vec3 velocity{0};
  float facing = 0;

  const TakeFrame& first() const { return take->track->at(frames.from); }
  const TakeFrame& last() const { return take->track->at(frames.to); }
  float seconds() const { return seconds_of(frames.to - frames.from); }
};

float distance_between(const TakeFrame& a, const TakeFrame& b) {
  float farthest = 0;
  for (const size_t side : {0U, 1U})
    farthest = std::max({farthest, glm::distance(a.local(a.ankles[side]), b.local(b.ankles[side])),
                         glm::distance(a.local(a.hands[side]), b.local(b.hands[side]))});
  return farthest;
}

std::optional<Cut> judge_cycle(const SortedTake& take, StepRun frames, float leg) {
  const TakeTrack& track = *take.track;
  Cut cut{&take, frames};
  if (frames.to <= frames.from || cut.seconds() > max_cycle_seconds) return std::nullopt;
  for (int i = frames.from; i < frames.to; ++i)
    cut.facing += track.at(i).root.turn / static_cast<float>(frames.to - frames.from);
  cut.velocity = yaw_by(-cut.facing) *
                 ((cut.last().root.translation - cut.first().root.translation) / cut.seconds());
  // A performer's hips may be a little aslant in a straight walk.
  const float aslant = std::remainder(yaw_of(cut.velocity), pi / 4);
  cut.facing += aslant;
  cut.velocity = yaw_by(-aslant) * cut.velocity;
  const float turn = std::abs(cut.last().root.turn - cut.first().root.turn);
  const Vec3 change = horizontal(track.velocity(frames.to) - track.velocity(frames.from));
  cut.flaw =
      (distance_between(cut.first(), cut.last()) + glm::length(change) * seam_seconds) / leg +
      (turn + std::abs(aslant)) / 2;
  if (glm::length(cut.velocity) < min_cycle_speed * leg || turn > max_cycle_turn ||
      cut.flaw > max_seam)
    return std::nullopt;
  return cut;
}

std::vector<Cut> find_cycles(std::span<const SortedTake> takes, float leg) {
  std::vector<Cut> cuts;
  for_each_plain_part(takes, [&](const SortedTake& take, StepRun part) {
    const std::vector<Stance>& left = take.track->contacts[0];
    for (size_t s = 0; s + 1 < left.size(); ++s) {
      const StepRun frames{frames_in(left[s].middle()), frames_in(left[s + 1].middle())};
      if (frames.from < part.from || frames.to >= part.to) continue;
      if (const std::optional<Cut> cut = judge_cycle(take, frames, leg)) cuts.push_back(*cut);
    }
  });
  stable_sort(cuts, [](const Cut& a, const Cut& b) { return a.flaw < b.flaw; });
  return cuts;
}

/// Returns the stand that is calmest, longest and most even on its feet.
std::optional<Cut> find_stand(std::span<const SortedTake> takes, float leg) {
  std::optional<Cut> best;
  const auto judge = [&](const SortedTake& take, StepRun frames) {
    Cut cut{&take, frames};
    const TakeFrame& middle = take.track->at((frames.from + frames.to) / 2);
    cut.facing = middle.root.turn;
    const Vec3 flip{-1, 1, 1};
    const Vec3 feet = middle.ankles[0] - middle.ankles[1];
    cut.flaw =
        (3 * distance_between(cut.first(), middle) + 3 * distance_between(middle, cut.last()) +
         glm::distance(middle.local(middle.ankles[0]) * flip, middle.local(middle.ankles[1])) +
         glm::distance(middle.local(middle.hands[0]) * flip, middle.local(middle.hands[1])) +
         glm::length(feet) / 2) /
            leg -
        cut.seconds() / 8;
    if (!best || cut.flaw < best->flaw) best = cut;
  };
  for (const SortedTake& take : takes) {
    for (const TakePart& part : take.parts) {
      if (part.is_tagged() || !(part.is_used() || part.why == only_standing)) continue;
      for (int i = part.frames.from, length = 0; i < part.frames.to; ++i) {
        length = is_standing(*take.track, i, leg) ? std::min(length + 1, max_idle_frames) : 0;
        if (length > min_idle_frames && i % 6 == 0) judge(take, {i - length + 1, i});
      }
    }
  }
  return best;
}

/// Adds a cut as a clip. One that goes nowhere is played there and back, and so has no seam.
const std::string& add_clip(Character& character, const Body& body, const Cut& cut) {
  const Clip& source = character.clips[cut.take->clip];
  const bool stands = cut.velocity == Vec3{0};
  const int count = (cut.frames.to - cut.frames.from) * (stands ? 3 : 1);
  std::vector<KeyPose> keys;
  for (int i = 0; i <= count; ++i) {
    const float share = static_cast<float>(i) / static_cast<float>(count);
    const float time = seconds_of(cut.frames.from) +
                       cut.seconds() * (stands ? (1 - direction_of(2 * pi * share).z) / 2 : share);
    keys.push_back({seconds_of(i), local_at(character.skeleton, source, time)});
  }
  // The mean of the path is at the origin, since its start has the sway of that moment.
  Vec3 mean{0};
  for (int i = cut.frames.from; i < cut.frames.to; ++i)
    mean += cut.take->track->at(i).root.translation /
            static_cast<float>(cut.frames.to - cut.frames.from);
  const RootMotion start{mean - yaw_by(cut.facing) * cut.velocity * (cut.seconds() / 2),
                         cut.facing};
  character.clips.push_back(without_path(character, body, cut.take->clip,
                                         from_keys(character.skeleton, keys, source),
                                         {start, start}));
  ClipInfo info = character.clip_info[cut.take->clip];
  info.name += " from frame " +
               std::to_string(static_cast<int>(seconds_of(cut.frames.from) * info.frame_rate));
  info.take = info.name;
  info.travel = body.front * cut.velocity * cut.seconds();
  info.loops = true;
  info.ranges.clear();
  return character.clip_info.emplace_back(std::move(info)).name;
}

void add_gaits(Character& character, const Body& body, std::span<const SortedTake> takes,
               LocomotionClips& clips) {
  std::vector<Vec3> served;
  const auto measure = [&](const std::string& name) {
    const std::optional<Gait> gait =
        measure_gait(ClipStudy(character, body, character.clip_id(name).value()), body);
    if (gait) served.push_back(direction_of(gait->direction) * gait->speed);
    return gait.has_value();
  };
  for (const std::string& name : clips.gaits) measure(name);
  const std::vector<Cut> cuts = find_cycles(takes, body.leg);
  for (const Cut& cut : cuts) {
    const float speed = glm::length(cut.velocity);
    const auto is_like = [&](Vec3 other) {
      const float ratio = glm::length(other) / speed;
      return std::abs(wrapped(yaw_of(other) - yaw_of(cut.velocity))) < served_angle &&
             std::max(ratio, 1 / ratio) < served_speed;
    };
    const auto is_twin = [&](const Cut& other) {
      return glm::distance(other.velocity, cut.velocity) < like_share * speed;
    };
    if (std::any_of(served.begin(), served.end(), is_like) ||
        std::count_if(cuts.begin(), cuts.end(), is_twin) < min_like_cycles)
      continue;
    if (const std::string name = add_clip(character, body, cut); measure(name)) {
      clips.gaits.push_back(name);
    } else {
      character.clips.pop_back();
      character.clip_info.pop_back();
    }
  }
}

}  // namespace

void add_cycles(Character& character, const Body& body, std::span<const SortedTake> takes,
                bool adds_gaits, LocomotionClips& clips) {
  if (const auto stand = clips.idle.empty() ? find_stand(takes, body.leg) : std::nullopt)
    clips.idle = add_clip(character, body, *stand);
  if (adds_gaits) add_gaits(character, body, takes, clips);
}

std::vector<std::string> cut_crouch(Character& character, const Body& body,
                                    std::span<const SortedTake> takes) {
  // The low stretches pass for takes of their own.
  std::vector<SortedTake> low;
  for (const SortedTake& take : takes) {
    std::vector<TakePart>& parts = low.emplace_back(SortedTake{take.clip, take.track}).parts;
    for (const TakePart& part : take.parts) {
      for (int i = part.frames.from; part.why == crouching && i < part.frames.to; ++i) {
        const TakeFrame& frame = take.track->at(i);
        const float hips = (frame.hips.y - take.track->floor) / body.hip_height;
        if (hips < min_take_crouch || hips > max_take_crouch ||
            frame.head - frame.hips.y < min_head_over_hips * body.leg)
          continue;
        if (parts.empty() || parts.back().frames.to < i) parts.push_back({{i}});
        parts.back().frames.to = i + 1;
      }
    }
  }
  LocomotionClips clips;
  add_cycles(character, body, low, true, clips);
  if (!clips.idle.empty()) clips.gaits.push_back(clips.idle);
  return clips.gaits;
}

}  // namespace sinew::detail
