// Decides which clip has which role. Motion decides, and names are only hints.

#include "locomotion/roles/roles.hpp"

#include <algorithm>

#include "locomotion/matching/cycles.hpp"
#include "locomotion/roles/candidate.hpp"
#include "locomotion/roles/stances.hpp"
#include "locomotion/roles/takes.hpp"
#include "math/float_mode.hpp"
#include "runtime/sort.hpp"
#include "runtime/text.hpp"

namespace sinew {
namespace detail {
namespace {

using Merit = std::optional<float>;

// Lengths are in legs, and heights of the head are shares of its height at rest.
constexpr float min_idle_seconds = 0.4F, min_idle_height = 0.8F, max_idle_footwork = 0.15F,
                max_idle_seam = 0.25F, max_idle_agitation = 0.6F;
/// A clip that never gets this far from the rest pose is the bind pose.
constexpr float max_bind_distance = 0.02F;
constexpr float min_gait_height = 0.6F, max_gait_step_seconds = 1.25F, max_gait_turn = radians(25),
                max_gait_floor = 0.25F;
/// A clip needs more regularity to be a gait if its name does not say that it is one.
constexpr float min_unnamed_regularity = 0.55F;
/// Gaits within this angle are alike if their speeds are within the first factor. For one whose
/// name gives it another pace, it is the second.
constexpr float like_angle = radians(25), like_speed = 1.4F, like_named_speed = 1.15F;
constexpr float min_transition_height = 0.85F, max_transition_seconds = 12, max_turn_seconds = 5;
constexpr float min_jump_height = 0.45F, max_flight_seconds = 1.2F, max_unnamed_jump_seconds = 3,
                max_jump_seconds = 6;
/// In a jump that is not called one, the hips go this far up and down, and the feet stay this close
/// in height.
constexpr float min_jump_travel = 0.15F, max_jump_split = 0.45F;

class Sorter {
 public:
  Sorter(const Character& character, const Body& body)
      : character_(character), body_(body), studied_(character.clips.size()) {}

  LocomotionClips sort(LocomotionClips clips, const LocomotionWork& work) {
    check(clips);
    pick_takes(character_, body_, work, clips);
    // Matching plays a take's own steps, starts and stops, but it may still be a jump.
    const std::vector<ClipId> takes = clip_ids(character_, clips.takes);
    const auto pass_over_takes = [&](float max_seconds) {
      judged_.clear();
      for (ClipId id = 0; id < studied_.size(); ++id) {
        if (character_.clips[id].duration() <= max_seconds || character_.clip_info[id].loops ||
            std::find(takes.begin(), takes.end(), id) == takes.end())
          judged_.push_back(id);
      }
    };
    pass_over_takes(clips.method == LocomotionMethod::matching ? 0 : max_transition_seconds);
    if (clips.traversals.empty()) clips.traversals = pick_traversals();
    // Transitions suit the gaits that they were made with.
    if (clips.gaits.empty() && clips.transitions.empty()) clips.transitions = pick_transitions();
    if (clips.gaits.empty()) clips.gaits = pick_gaits();
    const Candidate* const style = clips.gaits.empty() ? nullptr : &candidate(clips.gaits[0]);
    pick(clips.idle, [&](const Candidate& clip) { return idle_merit(clip, style); });
    pick(clips.turn_left, [&](const Candidate& clip) { return turn_merit(clip, 1); });
    pick(clips.turn_right, [&](const Candidate& clip) { return turn_merit(clip, -1); });
    std::erase_if(clips.transitions, [&](const std::string& name) {
      return name == clips.turn_left || name == clips.turn_right;
    });
    if (clips.crouch.empty() && !body_.is_creature()) {
      std::vector<const Candidate*> spare;
      for (const ClipId id : judged_) {
        const std::string& name = character_.clip_info[id].name;
        if (name != clips.idle && std::count(clips.gaits.begin(), clips.gaits.end(), name) == 0)
          spare.push_back(&candidate(id));
      }
      for (const ClipId id : pick_crouch(body_, spare))
        clips.crouch.push_back(character_.clip_info[id].name);
    }
    pass_over_takes(max_jump_seconds);
    pick(clips.take_off, [&](const Candidate& clip) {
      return jump_merit(clip, !clip.starts_in_air() && clip.ends_in_air(),
                        {"start", "off", "begin", " up"});
    });
    pick(clips.fall, [&](const Candidate& clip) {
      return jump_merit(
          clip, clip.starts_in_air() && clip.ends_in_air() && clip.study.seam < max_idle_seam,
          {"loop", " air", "falling", "jump idle"});
    });
    pick(clips.land, [&](const Candidate& clip) {
      return jump_merit(clip, clip.starts_in_air() && !clip.ends_in_air(),
                        {"land", " end", " down", " to idle"});
    });
    return clips;
  }

  std::string explain(ClipId id) {
    const Candidate& clip = candidate(id);
    if (clip.study.from_rest < max_bind_distance) return "it is the bind pose";
    if (clip.says_action()) return "its name says that it is an action";
    if (fault_as_gait(clip) == nullptr) return "another gait goes the same way at about its speed";
    if (idle_merit(clip, nullptr)) return "another idle suits the gaits better";
    if (is_transition(clip) || (clip.says_jump() && clip.flight))
      return "another clip does the same";
    if (clip.gait || clip.says_gait())
      return std::string("it is no gait, since ") + fault_as_gait(clip);
    return clip.study.duration < min_idle_seconds
               ? "it is too short"
               : "it does not stand still, step in a cycle, start, stop, turn or jump";
  }

 private:
  /// Studies a clip when it is first asked for. With every role stated, most never are.
  const Candidate& candidate(ClipId id) {
    return studied_[id] ? *studied_[id] : studied_[id].emplace(character_, body_, id);
  }
  const Candidate& candidate(const std::string& name) {
    return candidate(character_.clip_id(name).value());
  }
  const std::string& name_of(const Candidate& clip) const {
    return character_.clip_info[clip.study.clip].name;
  }

  /// A borrowed clip that a strange body has spoilt is dropped, and any other is refused.
  void check(LocomotionClips& clips) {
    const auto is_unfit = [&](const std::string& name, bool fits, const char* why) {
      if (fits || is_borrowed(character_.clip_info[candidate(name).study.clip])) return !fits;
      throw Error(character_.name + ": clip \"" + name + "\" cannot be " + why);
    };
    std::erase_if(clips.gaits, [&](const std::string& name) {
      return is_unfit(name, candidate(name).gait.has_value(),
                      "a gait: it is no cycle in which the feet take turns to step");
    });
    std::erase_if(clips.transitions, [&](const std::string& name) {
      return is_unfit(name, candidate(name).transition.has_value(),
                      "a transition: it does not start, stop, reverse or turn on the spot");
    });
    std::erase_if(clips.traversals, [&](const std::string& name) {
      return is_unfit(name, measure_traversal(candidate(name).study, body_).has_value(),
                      "a traversal: it neither vaults on a hand nor ends higher than it starts");
    });
    std::erase_if(clips.crouch, [&](const std::string& name) {
      return is_unfit(name, part_in_stance(candidate(name)).has_value(),
                      "a crouch: it neither stays on the spot nor steps in a cycle");
    });
    for (const std::string& name : {clips.turn_left, clips.turn_right}) {
      if (!name.empty())
        is_unfit(name, candidate(name).transition.has_value(),
                 "a turn: its hips do not turn on the spot");
    }
    for (const std::string& name : {clips.idle, clips.take_off, clips.fall, clips.land}) {
      if (!name.empty()) character_.clip_id(name).value();
    }
  }

  template <class Judge>
  void pick(std::string& role, Judge judge) {
    if (!role.empty()) return;
    Merit best;
    for (const ClipId id : judged_) {
      const Merit merit = judge(candidate(id));
      if (!merit || (best && *merit <= *best)) continue;
      best = merit;
      role = character_.clip_info[id].name;
    }
  }

  Merit idle_merit(const Candidate& clip, const Candidate* style) const {
    const ClipStudy& study = clip.study;
    const std::vector<Vec3>& ends = study.frames[0].extremities;
    const Words words{"idle", "breath", "stand", "survey"};
    const bool arms_out = ends.size() > 2 && glm::distance(ends[1], ends[2]) > 0.6F * body_.height;
    if (study.duration < min_idle_seconds || study.upright < min_idle_height ||
        study.footwork > max_idle_footwork || clip.flight || study.seam > max_idle_seam ||
        std::abs(study.travel.turn) > max_gait_turn || clip.says_action() ||
        study.from_rest < max_bind_distance ||
        (!study.says(words) && !body_.is_creature() &&
         (study.agitation > max_idle_agitation || arms_out)))
      return std::nullopt;
    float unlike = 0;
    for (size_t e = 0; style != nullptr && e < ends.size(); ++e)
      unlike += glm::distance(clip.carriage(e), style->carriage(e)) / body_.leg;
    return 2 * clip.hint(words) - 0.1F * study.agitation - unlike;
  }

  const char* fault_as_gait(const Candidate& clip) const {
    const ClipStudy& study = clip.study;
    if (!clip.gait) return "its feet do not take turns to push back along the ground";
    if (clip.says_action() || clip.says_jump()) return "its name says that it is an action";
    if (study.seam > max_gait_seam || clip.transition)
      return "its end does not lead into its start";
    if (study.upright < min_gait_height) return "it is not upright";
    if (std::abs(study.travel.turn) > max_gait_turn) return "it goes round a curve";
    if (clip.says_gait()) return nullptr;
    if (study.floor > max_gait_floor * body_.leg) return "its feet are off the ground";
    return clip.gait->step_seconds > max_gait_step_seconds ||
                   clip.gait->regularity < min_unnamed_regularity
               ? "its steps are too slow or uneven"
               : nullptr;
  }

  /// Takes the best first, and then those that add a direction or a speed.
  std::vector<std::string> pick_gaits() {
    std::vector<std::pair<float, const Candidate*>> ranked;
    for (const ClipId id : judged_) {
      const Candidate& clip = candidate(id);
      if (fault_as_gait(clip) == nullptr)
        ranked.emplace_back(
            clip.hint({}) + (clip.says_gait() ? 1.0F : 0.0F) +
                (clip.study.says({"straf"}) ? 0.1F : 0) +
                0.2F * (clip.gait->regularity + clip.study.upright - clip.study.seam),
            &clip);
    }
    detail::stable_sort(ranked, [](const auto& a, const auto& b) { return a.first > b.first; });
    std::vector<std::string> names;
    for (const auto& [merit, clip] : ranked) {
      const auto is_like = [&, &clip = *clip](const std::string& name) {
        const Candidate& other = candidate(name);
        const auto pace = [](const Candidate& own) {
          return std::array{own.study.says({"jog"}), own.study.says({"sprint"}),
                            own.study.says({"walk"})};
        };
        const auto [slow, fast] = std::minmax(clip.gait->speed, other.gait->speed);
        return std::abs(wrapped(clip.gait->direction - other.gait->direction)) < like_angle &&
               fast < slow * (pace(clip) == pace(other) ? like_speed : like_named_speed);
      };
      if (std::none_of(names.begin(), names.end(), is_like)) names.push_back(name_of(*clip));
    }
    return names;
  }

  bool is_traversal(const Candidate& clip) const {
    const ClipStudy& study = clip.study;
    const bool named = study.says({"vault", "mantle", "step up", "climb up", "ledge"});
    return (named || (study.upright > min_gait_height && !clip.says_action() && !clip.says_jump() &&
                      !clip.says_gait())) &&
           measure_traversal(study, body_);
  }

  std::vector<std::string> pick_traversals() {
    std::vector<std::string> names;
    for (ClipId id = 0; id < studied_.size() && !body_.is_creature(); ++id) {
      if (character_.clips[id].duration() < max_jump_seconds && is_traversal(candidate(id)))
        names.push_back(character_.clip_info[id].name);
    }
    return names;
  }

  bool is_transition(const Candidate& clip) const {
    const ClipStudy& study = clip.study;
    if (!clip.transition || is_traversal(clip) || study.upright < min_transition_height ||
        clip.says_action() || clip.says_jump())
      return false;
    if (clip.transition->kind != TransitionClip::Kind::turn)
      return study.duration < max_transition_seconds;
    return study.duration < max_turn_seconds &&
           std::abs(clip.transition->turn) < pi + max_gait_turn && !clip.flight &&
           study.seam < max_gait_seam &&
           (study.says({"turn"}) || study.agitation < 4 * max_idle_agitation);
  }

  /// Takes each that adds a kind, a turn, a direction or a speed.
  std::vector<std::string> pick_transitions() {
    std::vector<std::string> names;
    for (const ClipId id : judged_) {
      if (!is_transition(candidate(id))) continue;
      const TransitionClip& own = *candidate(id).transition;
      const auto is_like = [&](const std::string& name) {
        const TransitionClip& other = *candidate(name).transition;
        // Of stops, there is a use for one on either foot.
        return own.kind == other.kind && own.kind != TransitionClip::Kind::stop &&
               std::abs(own.turn - other.turn) < like_angle &&
               (own.kind == TransitionClip::Kind::turn ||
                (std::abs(wrapped(own.direction - other.direction)) < like_angle &&
                 std::max(own.speed, other.speed) < like_speed * std::min(own.speed, other.speed)));
      };
      if (std::none_of(names.begin(), names.end(), is_like))
        names.push_back(character_.clip_info[id].name);
    }
    return names;
  }

  /// `way` is 1 for the left, and -1 for the right.
  Merit turn_merit(const Candidate& clip, float way) const {
    if (!is_transition(clip) || clip.transition->kind != TransitionClip::Kind::turn ||
        way * clip.transition->turn < 0)
      return std::nullopt;
    return clip.hint({"turn"}) - std::abs(way * clip.transition->turn - pi / 2);
  }

  /// `fits` is whether it moves as that part of a jump does, and `words` hint at the part. A clip
  /// of a whole jump serves where no clip has just the part.
  Merit jump_merit(const Candidate& clip, bool fits, Words words) const {
    const ClipStudy& study = clip.study;
    const bool named = clip.says_jump() || study.says({"land", "falling"});
    if (study.upright < min_jump_height || study.duration < min_flight_seconds ||
        study.duration > max_jump_seconds || clip.says_action() || (!named && clip.says_gait()) ||
        fault_as_gait(clip) == nullptr || is_traversal(clip) ||
        std::abs(study.travel.turn) > 2 * max_gait_turn)
      return std::nullopt;
    // A clip that was made for a capsule to carry may never leave the ground itself.
    if (named && study.says(words))
      return 4 + clip.hint({}) + (fits ? 1.0F : 0.0F) - (clip.is_whole_jump() ? 1.0F : 0.0F);
    if (!named && (study.duration > max_unnamed_jump_seconds || !leaps(study) ||
                   (clip.flight && clip.flight->to - clip.flight->from > max_flight_seconds)))
      return std::nullopt;
    if (fits && !study.says({"loop"})) return 1.5F + (named ? 1.0F : 0.0F) + clip.hint({});
    return clip.is_whole_jump() ? Merit((named ? 2.0F : 0.0F) + clip.hint({})) : std::nullopt;
  }

  /// Whether the whole body goes up or down, and no foot far more than another as in a kick.
  bool leaps(const ClipStudy& study) const {
    const auto [low, high] = std::minmax_element(
        study.frames.begin(), study.frames.end(),
        [](const BodyFrame& a, const BodyFrame& b) { return a.hips.y < b.hips.y; });
    return high->hips.y - low->hips.y > min_jump_travel * body_.leg &&
           std::none_of(study.frames.begin(), study.frames.end(), [&](const BodyFrame& frame) {
             return std::abs(frame.legs[0].middle.y - frame.legs[1].middle.y) >
                    max_jump_split * body_.leg;
           });
  }

  const Character& character_;
  const Body& body_;
  std::vector<std::optional<Candidate>> studied_;
  /// The clips that may get the next role.
  std::vector<ClipId> judged_;
};

}  // namespace

LocomotionClips complete_clips(Character& character, const Body& body,
                               const LocomotionClips& stated, const LocomotionWork& work) try {
  LocomotionClips clips = Sorter(character, body).sort(stated, work);
  if (!clips.takes.empty() && (clips.idle.empty() || stated.gaits.empty())) {
    // The parts of the takes point into this, while the character grows.
    const Character before = character;
    const std::vector<SortedTake> takes =
        sort_takes(before, body, clip_ids(before, clips.takes), {work.parallel_for});
    add_cycles(character, body, takes, stated.gaits.empty(), clips);
    if (clips.crouch.empty()) clips.crouch = cut_crouch(character, body, takes);
  }
  return clips;
} catch (const std::invalid_argument& error) {
  throw Error(character.name + ": " + error.what());
}

std::vector<std::string> explain_clips(const Character& character, std::span<const ClipId> clips) {
  const Body body(character);
  Sorter sorter(character, body);
  std::vector<std::string> reasons;
  for (const ClipId id : clips) reasons.push_back(sorter.explain(id));
  return reasons;
}

}  // namespace detail

Result<LocomotionClips> sort_clips(const Character& character, const LocomotionClips& stated) try {
  const detail::StandardFloats floats;
  const detail::Body body(character);
  return detail::Sorter(character, body).sort(stated, {});
} catch (const std::invalid_argument& error) {
  return Error(one_line(character.name + ": " + error.what()));
} catch (const Error& error) {
  return Error(one_line(error.what()));
}

}  // namespace sinew
