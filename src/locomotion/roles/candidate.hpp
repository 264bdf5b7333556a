#pragma once

#include "locomotion/gaits/gait.hpp"
#include "locomotion/gaits/transition_clip.hpp"

namespace sinew::detail {

using Words = std::initializer_list<std::string_view>;

/// A jump is in the air for at least this long.
inline constexpr float min_flight_seconds = 0.12F;

/// A clip, with what it does.
struct Candidate {
  Candidate(const Character& character, const Body& body, ClipId id)
      : study(character, body, id),
        gait(measure_gait(study, body)),
        transition(measure_transition(study, body)),
        flight(study.flight(body)) {}

  /// Returns 1 for one of the words, and a little less for each letter more. So "Idle" is ahead of
  /// "Sword_Idle", and "Walk_A" of "Walk_B".
  float hint(Words words) const {
    const std::string& name = study.name;
    const bool is_variant =
        name.size() > 2 && name[name.size() - 2] == ' ' && name.back() != 'a' && name.back() != '1';
    return (study.says(words) ? 1.0F : 0.0F) - (is_variant ? 0.2F : 0.0F) -
           0.01F * static_cast<float>(std::min<size_t>(study.name.size(), 40));
  }
  bool says_action() const { return says_other_action() || study.says({"crouch"}); }
  bool says_other_action() const {
    return study.says({"attack",  "punch", "kick",  " hit",  "death",  "dying", "dance",
                       "dancing", "dodge", "shoot", "crawl", "swim",   "climb", "stairs",
                       " roll",   "flip",  " hang", " skip", " carry", " push", " eating"});
  }
  bool says_jump() const { return study.says({"jump", "leap", " hop"}); }
  bool says_gait() const {
    return study.says({"walk", "run", "jog", "sprint", "straf", "pedal", "trot", "gallop"});
  }
  bool starts_in_air() const { return flight && flight->from == 0; }
  bool ends_in_air() const { return flight && flight->to >= study.duration; }
  bool is_whole_jump() const {
    return flight && !starts_in_air() && !ends_in_air() &&
           flight->to - flight->from > min_flight_seconds;
  }
  /// Returns the mean place of its hands from its hips, which tells one style from another.
  Vec3 carriage(size_t extremity) const {
    Vec3 sum{0};
    for (const BodyFrame& frame : study.frames) sum += frame.extremities[extremity] - frame.hips;
    return sum / static_cast<float>(study.frames.size());
  }

  ClipStudy study;
  std::optional<Gait> gait;
  std::optional<TransitionClip> transition;
  std::optional<Window> flight;
};

}  // namespace sinew::detail
