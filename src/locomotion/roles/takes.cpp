// Decides which clips are raw capture, and whether there is enough of that to match.

#include "locomotion/roles/takes.hpp"

#include "locomotion/data.hpp"
#include "math/float_mode.hpp"

namespace sinew::detail {
namespace {

/// A take lasts at least the first of these. One whose ends meet is a cycle, up to the second.
constexpr float min_take_seconds = 2, max_loop_seconds = 8;
/// Matching needs this much walking or running, at over so many legs a second. A pack of cycles
/// with a few starts and stops has less.
constexpr float min_travel_seconds = 15, min_capture_speed = 0.6F;

std::vector<ClipId> possible_takes(const Character& character) {
  std::vector<ClipId> found;
  for (ClipId id = 0; id < character.clips.size(); ++id) {
    const ClipInfo& info = character.clip_info[id];
    const float duration = character.clips[id].duration();
    if (!is_borrowed(info) && duration <= max_take_seconds &&
        (!info.ranges.empty() || duration >= (info.loops ? max_loop_seconds : min_take_seconds)))
      found.push_back(id);
  }
  return found;
}

bool are_long_enough(const Character& character, std::span<const ClipId> takes) {
  float seconds = 0;
  for (const ClipId id : takes) seconds += character.clips[id].duration();
  return seconds > min_travel_seconds;
}

bool travels_enough(std::span<const SortedTake> takes, float leg) {
  int frames = 0;
  for_each_plain_part(takes, [&](const SortedTake& take, StepRun part) {
    for (int i = part.from; i < part.to; ++i)
      frames += take.track->speed(i) > min_capture_speed * leg ? 1 : 0;
  });
  return seconds_of(frames) > min_travel_seconds;
}

}  // namespace

std::vector<ClipId> clip_ids(const Character& character, std::span<const std::string> names) {
  std::vector<ClipId> ids;
  for (const std::string& name : names) ids.push_back(character.clip_id(name).value());
  return ids;
}

void pick_takes(const Character& character, const Body& body, const LocomotionWork& work,
                LocomotionClips& clips) {
  const bool matches = clips.method == LocomotionMethod::matching;
  if (body.is_creature() && (matches || !clips.takes.empty()))
    throw Error(character.name + ": motion matching needs a humanoid");
  if (clips.takes.empty() && !body.is_creature() && (matches || clips.gaits.empty())) {
    const std::vector<ClipId> found = possible_takes(character);
    if (matches || (are_long_enough(character, found) &&
                    travels_enough(sort_takes(character, body, found, work), body.leg))) {
      for (const ClipId id : found) clips.takes.push_back(character.clip_info[id].name);
    }
  }
  if (clips.method == LocomotionMethod::automatic)
    clips.method = clips.takes.empty() ? LocomotionMethod::gaits : LocomotionMethod::matching;
}

std::vector<KeptTrack> tracks_to_keep(const Character& character) try {
  const StandardFloats floats;
  if (character.humanoid.empty() || !are_long_enough(character, possible_takes(character)))
    return {};
  const Body body(character);
  LocomotionClips clips;
  pick_takes(character, body, {}, clips);
  std::vector<KeptTrack> kept;
  for (const ClipId id : clip_ids(character, clips.takes))
    kept.push_back({id, track_identity(character, body), track_of(character, body, id)});
  return kept;
} catch (const Error&) {
  // A character that cannot walk is cooked all the same.
  return {};
}

}  // namespace sinew::detail
