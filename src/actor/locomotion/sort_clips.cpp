// Decides which clip has which role.

#include <algorithm>

#include "actor/locomotion/gait.hpp"
#include "runtime/text.hpp"
#include "sinew/actor/locomotion_description.hpp"

namespace sinew {
namespace detail {
namespace {

using Words = std::initializer_list<std::string_view>;

/// Returns a name in lower case, with a space before each of its words: "RunRoll_2" is " run roll
/// 2".
std::string spaced_words(std::string_view name) {
  const auto is_small = [](char c) { return c >= 'a' && c <= 'z'; };
  const auto is_capital = [](char c) { return c >= 'A' && c <= 'Z'; };
  std::string words = " ";
  for (const char c : name) {
    if (is_capital(c) && is_small(words.back())) words += ' ';
    words += is_small(c) || is_capital(c) || (c >= '0' && c <= '9') ? c : ' ';
  }
  return lower_case(words);
}

/// A clip, with what it does and what its name hints at.
struct Candidate {
  ClipStudy study;
  std::string name;
  std::optional<Gait> gait;
  std::optional<Window> flight;

  /// A word with a space in front must start one of the name's, so that a stroll is no roll.
  bool says(Words words) const {
    return std::any_of(words.begin(), words.end(),
                       [&](std::string_view word) { return name.find(word) != std::string::npos; });
  }
  /// Returns the merit of its name: 1 for one of the words, and a little less for each letter
  /// more. So "Idle" is ahead of "Sword_Idle".
  float hint(Words words) const {
    return (says(words) ? 1.0F : 0.0F) -
           0.01F * static_cast<float>(std::min<size_t>(name.size(), 40));
  }
  bool says_action() const {
    return says({"attack", "punch", "kick", " hit", "death", "dying", "dance", "dancing", "dodge",
                 "shoot", "crouch", "crawl", "swim", "climb", "stairs", " roll", "flip"});
  }
  bool says_jump() const { return says({"jump", "leap", " hop"}); }
  bool starts_in_air() const { return flight && flight->from == 0; }
  bool ends_in_air() const { return flight && flight->to >= study.duration; }
  bool is_whole_jump() const {
    return flight && !starts_in_air() && !ends_in_air() && flight->to - flight->from > 0.12F;
  }
};

class Sorter {
 public:
  explicit Sorter(const Character& character)
      : character_(character),
        biped_(character),
        preparer_(character),
        studied_(character.clips.size()) {}

  LocomotionClips sort(LocomotionClips clips) {
    check(clips);
    if (clips.gaits.empty()) clips.gaits = pick_gaits();
    pick(clips.idle, [&](const Candidate& clip) { return idle_merit(clip); });
    pick(clips.turn_left, [&](const Candidate& clip) { return turn_merit(clip, 1); });
    pick(clips.turn_right, [&](const Candidate& clip) { return turn_merit(clip, -1); });
    pick(clips.take_off, [&](const Candidate& clip) {
      return jump_merit(clip, !clip.starts_in_air() && clip.ends_in_air(),
                        {"start", "off", "begin"});
    });
    pick(clips.fall, [&](const Candidate& clip) {
      return jump_merit(clip, clip.starts_in_air() && clip.ends_in_air() && clip.study.seam < 0.3F,
                        {"loop", "idle", " air", "falling"});
    });
    pick(clips.land, [&](const Candidate& clip) {
      return jump_merit(clip, clip.starts_in_air() && !clip.ends_in_air(), {"land", " end"});
    });
    return clips;
  }

 private:
  using Merit = std::optional<float>;

  /// Studies a clip when it is first asked for. With every role stated, most never are.
  const Candidate& candidate(ClipId id) {
    std::optional<Candidate>& clip = studied_[id];
    if (clip) return *clip;
    ClipStudy study(character_, biped_, preparer_, id);
    std::optional<Gait> gait = measure_gait(study, biped_);
    const std::optional<Window> flight = find_flight(study, biped_);
    return clip.emplace(Candidate{std::move(study), spaced_words(character_.clip_info[id].name),
                                  std::move(gait), flight});
  }

  void check(const LocomotionClips& clips) {
    const auto find = [&](const std::string& name) -> const Candidate& {
      return candidate(character_.clip_id(name).value());
    };
    const auto refuse = [&](const std::string& name, const char* why) {
      throw Error(character_.name + ": clip \"" + name + "\" " + why);
    };
    for (const std::string& name : clips.gaits) {
      if (!find(name).gait)
        refuse(name, "cannot be a gait: it is no cycle in which the feet take turns to step");
    }
    for (const std::string& name : {clips.turn_left, clips.turn_right}) {
      if (!name.empty() && !measure_turn(find(name).study, biped_))
        refuse(name, "cannot be a turn: its feet do not step one after the other");
    }
    for (const std::string& name : {clips.idle, clips.take_off, clips.fall, clips.land}) {
      if (!name.empty()) find(name);
    }
  }

  template <class Judge>
  void pick(std::string& role, Judge judge) {
    if (!role.empty()) return;
    Merit best;
    for (ClipId id = 0; id < studied_.size(); ++id) {
      const Candidate& clip = candidate(id);
      const Merit merit = judge(clip);
      if (!merit || (best && *merit <= *best)) continue;
      best = merit;
      role = character_.clip_info[id].name;
    }
  }

  Merit idle_merit(const Candidate& clip) const {
    const ClipStudy& study = clip.study;
    const BodyFrame& first = study.frames[0];
    const Words words{"idle", "breath", "stand"};
    const bool arms_out = std::abs(first.hands[0].x - first.hands[1].x) > 0.6F * biped_.height;
    if (study.duration < 0.4F || study.upright < 0.8F || study.footwork > 0.15F || clip.flight ||
        study.seam > 0.25F || std::abs(study.travel.turn) > radians(20) || clip.says_action() ||
        (!clip.says(words) && (study.agitation > 0.6F || arms_out)))
      return std::nullopt;
    return clip.hint(words) - 0.1F * study.agitation;
  }

  static Merit gait_merit(const Candidate& clip) {
    const ClipStudy& study = clip.study;
    const Words words{"walk", "run", "jog", "sprint", "straf", "pedal"};
    if (!clip.gait || study.upright < 0.72F || study.seam > 0.6F || clip.gait->cadence < 0.4F ||
        std::abs(study.travel.turn) > radians(25) || clip.says_action() || clip.says_jump() ||
        clip.gait->regularity < (clip.says(words) ? 0.1F : 0.55F))
      return std::nullopt;
    return clip.hint(words) + (clip.says({"straf"}) ? 0.1F : 0) +
           0.2F * (clip.gait->regularity + study.upright - study.seam);
  }

  /// Takes the best first, and then those that add a direction or a speed.
  std::vector<std::string> pick_gaits() {
    std::vector<std::pair<float, const Gait*>> ranked;
    for (ClipId id = 0; id < studied_.size(); ++id) {
      const Candidate& clip = candidate(id);
      if (const Merit merit = gait_merit(clip)) ranked.emplace_back(*merit, &*clip.gait);
    }
    std::stable_sort(ranked.begin(), ranked.end(),
                     [](const auto& a, const auto& b) { return a.first > b.first; });
    std::vector<const Gait*> kept;
    std::vector<std::string> names;
    for (const auto& entry : ranked) {
      const Gait& gait = *entry.second;
      const auto is_like = [&](const Gait* other) {
        return std::abs(wrapped(gait.direction - other->direction)) < radians(25) &&
               std::max(gait.speed, other->speed) < 1.4F * std::min(gait.speed, other->speed);
      };
      if (std::any_of(kept.begin(), kept.end(), is_like)) continue;
      kept.push_back(&gait);
      names.push_back(character_.clip_info[gait.clip].name);
    }
    return names;
  }

  /// `way` is 1 for the left, and -1 for the right.
  Merit turn_merit(const Candidate& clip, float way) const {
    const ClipStudy& study = clip.study;
    const float turn = way * study.travel.turn;
    if (turn < radians(35) || turn > radians(200) || study.upright < 0.85F || clip.flight ||
        study.duration > 4 || glm::length(study.travel.translation) > 0.5F * biped_.leg ||
        study.seam > 0.4F || clip.says_action() ||
        (!clip.says({"turn"}) && study.agitation > 2.5F) || !measure_turn(study, biped_))
      return std::nullopt;
    return clip.hint({"turn"}) - 0.1F * std::abs(turn - pi / 2);
  }

  /// `fits` is whether it moves as that part of a jump does, and `words` hint at the part. A clip
  /// of a whole jump serves where no clip has just the part.
  Merit jump_merit(const Candidate& clip, bool fits, Words words) const {
    const ClipStudy& study = clip.study;
    const bool named = clip.says_jump() || clip.says({"land", "falling"});
    if (study.upright < 0.45F || study.duration < 0.1F || clip.says_action() || gait_merit(clip) ||
        std::abs(study.travel.turn) > radians(45))
      return std::nullopt;
    // A clip that was made for a capsule to carry may never leave the ground itself.
    if (named && clip.says(words) && !clip.is_whole_jump())
      return 4 + clip.hint({}) + (fits ? 1.0F : 0.0F);
    if (!named && (study.duration > 3 || feet_differ(clip))) return std::nullopt;
    if (fits && !clip.says({"loop"})) return 1.5F + (named ? 1.0F : 0.0F) + clip.hint({});
    if (clip.is_whole_jump()) return (named ? 2.0F : 0.0F) + clip.hint({});
    return std::nullopt;
  }

  /// Whether one foot gets far higher than the other, as in a kick.
  bool feet_differ(const Candidate& clip) const {
    return std::any_of(clip.study.frames.begin(), clip.study.frames.end(), [&](const BodyFrame& f) {
      return std::abs(f.feet[0].base.y - f.feet[1].base.y) > 0.45F * biped_.leg;
    });
  }

  const Character& character_;
  Biped biped_;
  ClipPreparer preparer_;
  std::vector<std::optional<Candidate>> studied_;
};

}  // namespace
}  // namespace detail

Result<LocomotionClips> sort_clips(const Character& character, const LocomotionClips& stated) try {
  return detail::Sorter(character).sort(stated);
} catch (const Error& error) {
  return Error(one_line(error.what()));
} catch (const std::invalid_argument& error) {
  return Error(one_line(character.name + ": " + error.what()));
}

}  // namespace sinew
