// Measures the clips that have roles, and makes them ready to play.

#include <algorithm>
#include <numeric>

#include "locomotion/playback.hpp"
#include "locomotion/roles/roles.hpp"
#include "locomotion/roles/stances.hpp"
#include "locomotion/roles/takes.hpp"
#include "locomotion/settings.hpp"
#include "runtime/archive.hpp"
#include "runtime/find_named.hpp"
#include "runtime/sort.hpp"

namespace sinew::detail {
namespace {

constexpr std::string_view usual_stance = "stand";
/// Games fall faster than the world does.
constexpr float human_gravity = 14;
/// A long body turns at this share of a biped's speed.
constexpr float creature_turn_share = 0.45F;
/// A clip whose soles are within the first of these of the floor is left as it is, and the whole
/// character is moved if its idle's are beyond the second. In legs.
constexpr float floor_tolerance = 0.012F, max_floor_error = 0.1F;
/// Gaits blend if their directions are within this, and each foot's contacts within so many steps.
constexpr float family_angle = radians(25), max_footfall_gap = 0.3F;
/// A phase wraps round within so many steps, which keeps it precise as a float.
constexpr uint32_t max_family_lap = 5040;
/// This share of the speeds between two gaits is left to each alone.
constexpr float solo_share = 0.15F;
/// A clip of the user's serves up to this many times its speed, and down to this share, before a
/// borrowed one is blended in.
constexpr float max_own_stretch = 1.4F, min_own_stretch = 0.65F;
/// A human's metres a second: in a walk, at which that becomes a run, and in a run.
constexpr float human_walk = 1.5F, human_break = 2.2F, human_run = 4.2F;
/// A performer may well jog at the speed of that walk, and walks at this one.
constexpr float performer_walk = 1.2F;
/// A gait looks itself within this factor of its speed. Takes have the most to offer at the
/// speeds of the gaits that were cut out of them.
constexpr float unnoticed_stretch = 1.25F, unnoticed_take_stretch = 1.05F;
/// A take-off starts this long before the feet leave the ground, or before the end of a clip in
/// which they never do.
constexpr float take_off_lead = 0.06F, grounded_take_off = 0.3F;

/// A crouch goes at up to this many times the speed of its fastest gait.
constexpr float max_crouch_hurry = 2;

void check(const LocomotionData& data) {
  const auto demand = [&](bool holds, const std::string& complaint) {
    if (!holds)
      throw Error("locomotion: " +
                  (data.name != usual_stance ? "stance \"" + data.name + "\": " : "") + complaint);
  };
  const CapsuleSettings& capsule = data.capsule;
  demand(fault_of(data.settings).empty(), fault_of(data.settings));
  demand(std::min({capsule.radius, capsule.height, capsule.step_height, capsule.gravity}) > 0 &&
             capsule.radius + capsule.height + capsule.step_height + capsule.gravity <
                 max_locomotion_setting,
         "the radius, height, step height and gravity of its capsule must be positive");
  demand(capsule.max_slope >= 0 && capsule.max_slope < pi / 2,
         "the max slope must be less than 90 degrees");
}

/// Returns the seconds of a clip that rise from the ground, that come down, or that recover.
Window window_for(std::string_view role, const ClipStudy& study, const Body& body) {
  const std::optional<Window> flight = study.flight(body);
  if (!flight)
    return {role == "take_off" ? std::max(study.duration - grounded_take_off, 0.0F) : 0,
            study.duration};
  const bool lands = flight->to < study.duration;
  const float top = (flight->from + flight->to) / 2;
  if (role == "take_off")
    return {std::max(flight->from - take_off_lead, 0.0F), lands ? top : study.duration};
  if (role == "land") return {lands ? flight->to : 0, study.duration};
  return lands ? Window{top, (top + flight->to) / 2} : Window{flight->from, study.duration};
}

bool can_blend(const Gait& a, const Gait& b) {
  for (size_t l = 0; l < a.stances.size(); ++l) {
    if (std::abs(b.stance_near(l, a.stances[l][0].middle()).middle()) > max_footfall_gap &&
        a.stances.size() > 2)
      return false;
  }
  return std::abs(wrapped(a.direction - b.direction)) < family_angle;
}

Window blend_between(const Gait& slow, const Gait& fast) {
  const float margin = solo_share * (fast.speed - slow.speed);
  Window speeds{slow.speed + margin, fast.speed - margin + 1e-3F * fast.speed};
  if (fast.borrowed && !slow.borrowed)
    speeds.from = std::clamp(max_own_stretch * slow.speed, speeds.from,
                             std::max(speeds.to - margin, speeds.from));
  if (slow.borrowed && !fast.borrowed)
    speeds.to = std::clamp(min_own_stretch * fast.speed, std::min(speeds.from + margin, speeds.to),
                           speeds.to);
  return speeds;
}

void add_families(std::vector<Gait> gaits, bool matches, LocomotionData& data) {
  stable_sort(gaits, [](const Gait& a, const Gait& b) { return a.speed < b.speed; });
  data.top_speed = gaits.back().speed;
  std::vector<float> own_speeds;
  for (Gait& gait : gaits) {
    if (!gait.borrowed && std::abs(gait.direction) < family_angle) own_speeds.push_back(gait.speed);
    const auto like =
        std::find_if(data.families.begin(), data.families.end(),
                     [&](const auto& family) { return can_blend(family.gaits[0], gait); });
    LocomotionData::Family& family =
        like != data.families.end() ? *like : data.families.emplace_back();
    if (!family.gaits.empty()) family.blends.push_back(blend_between(family.gaits.back(), gait));
    family.lap = std::min(std::lcm(family.lap, static_cast<uint32_t>(gait.lap())), max_family_lap);
    family.gaits.push_back(std::move(gait));
  }
  const float scale = data.body.scale;
  const float stretch = matches ? unnoticed_take_stretch : unnoticed_stretch;
  const bool is_creature = data.body.is_creature() && !own_speeds.empty();
  const auto nearest = [&](float usual, float low, float high) {
    std::optional<float> best;
    for (const float speed : own_speeds) {
      if (speed >= low && speed <= high &&
          (!best || std::abs(speed - usual) < std::abs(*best - usual)))
        best = speed;
    }
    return best ? std::clamp(usual, *best / stretch, *best * stretch) : usual;
  };
  data.walk_speed = is_creature ? own_speeds.front()
                                : nearest((matches ? performer_walk : human_walk) * scale, 0,
                                          human_break * scale);
  data.run_speed = is_creature ? std::max(own_speeds.back(), 2 * data.walk_speed)
                               : nearest(human_run * scale, human_break * scale, HUGE_VALF);
}

/// Gives a `LocomotionData` its clips, one role at a time.
class ClipAdder {
 public:
  /// The names of the roles of an idle and a gait.
  using RoleNames = std::array<std::string_view, 2>;

  ClipAdder(const Character& character, LocomotionKit& kit, LocomotionData& data,
            RoleNames names = {"idle", "gait"})
      : character_(character), kit_(kit), data_(data), body_(data.body), names_(names) {}

  /// The highest that the head is in its idle and its gaits.
  float top_of_head = 0;

  void add_idle(const std::string& name) {
    data_.idle_slot = kit_.direct.size();
    data_.idle_stances.clear();
    const ClipStudy study = use(names_[0], name, true);
    if (data_.idle_slot == 0 && std::abs(study.floor) > max_floor_error * body_.leg)
      data_.floor = study.floor;
    data_.idle_floor = data_.floor_of(study.floor);
    for (size_t l = 0; l < body_.leg_count(); ++l)
      data_.idle_stances.push_back(study.stance(l, {}));
  }

  void add_gaits(std::span<const std::string> names, bool matches) {
    data_.families.clear();
    std::vector<Gait> gaits;
    std::optional<Gait> backward;
    for (const std::string& name : names) {
      const ClipStudy study = use(names_[1], name, true);
      const auto finish = [&](Gait gait) {
        gait.slot = kit_.direct.size() - 1;
        gait.borrowed = is_borrowed(character_.clip_info[study.clip]);
        gait.floor = data_.floor_of(gait.floor);
        return gait;
      };
      const Gait& gait = gaits.emplace_back(finish(measure_gait(study, body_).value()));
      kit_.roles.back().speed = gait.speed;
      kit_.roles.back().direction = gait.direction;
      if (backward && backward->speed < gait.speed) continue;
      if (const std::optional<Gait> back = measure_gait(reversed(study), body_))
        (backward = finish(*back))->reversed = true;
    }
    // With nothing else for the opposite way, its slowest gait is played from the end.
    const auto serves = [&](const Gait& gait) {
      return std::abs(wrapped(gait.direction - backward->direction)) < pi / 3;
    };
    if (backward && std::none_of(gaits.begin(), gaits.end(), serves)) gaits.push_back(*backward);
    add_families(std::move(gaits), matches, data_);
  }

  void add_transition(const std::string& name) {
    if (name.empty()) return;
    const std::optional<TransitionClip> rough =
        measure_transition(ClipStudy(character_, body_, character_.clip_id(name).value()), body_);
    if (!rough) return;
    // The distance is the hips' own, and not a steady path's.
    const bool travels = rough->kind != TransitionClip::Kind::turn;
    const ClipStudy study = use(
        "", name, false,
        RootMotionOptions{
            .turn = std::abs(rough->turn) > family_angle, .recentre = true, .smooth = !travels});
    TransitionClip clip = measure_transition(study, body_).value_or(*rough);
    clip.slot = kit_.direct.size() - 1;
    clip.floor = data_.floor_of(clip.floor);
    constexpr std::array names{"start", "stop", "pivot"};
    kit_.roles.back() =
        travels ? LocomotionRole{names.at(static_cast<size_t>(rough->kind)), study.clip, clip.speed,
                                 clip.direction}
                : LocomotionRole{clip.turn > 0 ? "turn_left" : "turn_right", study.clip};
    if (data_.name != usual_stance) kit_.roles.back().role = "stance_transition";
    data_.transitions.push_back(std::move(clip));
  }

  std::optional<JumpPart> add_jump_part(std::string_view role, const std::string& name) {
    if (name.empty()) return std::nullopt;
    const ClipStudy study = use(role, name, false);
    const Window window = window_for(role, study, body_);
    kit_.direct.back().loop = role == "fall" && window.from == 0 && window.to == study.duration;
    return JumpPart{kit_.direct.size() - 1, window, kit_.direct.back().loop};
  }

  /// Call it last.
  void add_takes(std::span<const std::string> names, const LocomotionWork& work) {
    const auto looped = [&](size_t slot, const Gait* gait) {
      const ClipId clip = character_.clip_id(kit_.direct[slot].clip).value();
      const auto prepared = ClipPreparer(character_).prepare(clip, {kit_.direct[slot].root_motion});
      return LoopedClip{
          clip, prepared->looped.value_or(prepared->in_place.value_or(character_.clips[clip])),
          gait};
    };
    std::vector cycles{looped(0, nullptr)};
    for (LocomotionData::Family& family : data_.families) {
      for (Gait& gait : family.gaits) {
        gait.passage = static_cast<uint32_t>(cycles.size());
        cycles.push_back(looped(gait.slot, &gait));
      }
    }
    const std::vector<SortedTake> takes =
        sort_takes(character_, body_, clip_ids(character_, names), {work.parallel_for});
    auto database = std::make_shared<MotionDatabase>(character_, body_, takes, cycles, work);
    fit_steering(takes, body_.leg, data_.in_play(data_.settings), database->report);
    for (const SortedTake& take : takes) {
      if (take.is_used()) kit_.roles.push_back({"take", take.clip});
    }
    data_.matching_slot = kit_.direct.size();
    kit_.direct.push_back(
        {kit_.direct[0].clip, false, false, kit_.direct[0].root_motion, database->clips});
    kit_.identity += database->identity;
    data_.database = std::move(database);
  }

 private:
  ClipStudy use(std::string_view role, const std::string& name, bool loops,
                const std::optional<RootMotionOptions>& root_motion = {}) {
    ClipStudy study(character_, body_, character_.clip_id(name).value(), root_motion);
    kit_.roles.push_back({role, study.clip});
    kit_.direct.push_back({name, loops, !loops, study.root_motion});
    for (const BodyFrame& frame : study.frames)
      top_of_head = std::max(top_of_head, loops ? frame.extremities[0].y - data_.floor : 0);
    return study;
  }

  const Character& character_;
  LocomotionKit& kit_;
  LocomotionData& data_;
  const Body& body_;
  RoleNames names_;
};

/// Makes a stance of the usual one, with its own clips in place of those that it has such for.
LocomotionData make_stance(const Character& character, const LocomotionStance& stance,
                           const LocomotionClips& usual, LocomotionKit& kit) {
  LocomotionData data = kit.stances[0];
  const bool crouches = stance.name == crouch_name;
  LocomotionClips clips = sort_stance_clips(character, data.body, stance.clips);
  if (crouches) {
    const LocomotionClips found = sort_stance_clips(character, data.body, usual.crouch);
    if (clips.idle.empty()) clips.idle = found.idle;
    if (clips.gaits.empty()) clips.gaits = found.gaits;
  }
  data.name = stance.name;
  data.settings = stance.settings.value_or(data.settings);
  ClipAdder adder(character, kit, data,
                  crouches ? ClipAdder::RoleNames{"crouch_idle", "crouch_gait"}
                           : ClipAdder::RoleNames{"stance_idle", "stance_gait"});
  if (!clips.idle.empty()) adder.add_idle(clips.idle);
  if (!clips.gaits.empty()) adder.add_gaits(clips.gaits, false);
  if (adder.top_of_head > 0) {
    // The usual takes, starts and turns would stand it up.
    data.database.reset();
    data.transitions.clear();
  }
  for (const std::string& name : clips.transitions) adder.add_transition(name);
  if (crouches && data.settings.max_speed == forever && !clips.gaits.empty())
    data.settings.max_speed = max_crouch_hurry * data.top_speed / data.body.scale;

  CapsuleSettings& capsule = data.capsule;
  const bool has_all = !clips.idle.empty() && !clips.gaits.empty();
  const float lower = has_all ? std::max(data.body.head_height - adder.top_of_head, 0.0F) : 0;
  capsule.height = stance.height.value_or(std::max(capsule.height - lower, capsule.height / 4));
  capsule.step_height = std::min(capsule.step_height, capsule.height / 3);
  capsule.radius = stance.radius.value_or(std::min(capsule.radius, capsule.height / 3));
  return data;
}

void add_stances(const Character& character, std::vector<LocomotionStance> stances,
                 const LocomotionClips& clips, LocomotionKit& kit) {
  if (!find_named(stances, crouch_name)) {
    const LocomotionClips found = sort_stance_clips(character, kit.stances[0].body, clips.crouch);
    if (!found.idle.empty() && !found.gaits.empty()) stances.push_back({std::string(crouch_name)});
  }
  for (const LocomotionStance& stance : stances) {
    if (find_named(kit.stances, stance.name) || kit.stances.size() > UINT16_MAX)
      throw Error("locomotion: there is a stance \"" + stance.name + "\" already");
    kit.stances.push_back(make_stance(character, stance, clips, kit));
    check(kit.stances.back());
  }
}

}  // namespace

CapsuleSettings fit_capsule(const Body& body) {
  const CapsuleSettings human;
  const float bulk = std::max(body.scale, 0.75F * body.height / human.height);
  const float step_height = std::min(human.step_height * bulk, body.height / 3);
  return {body.is_creature() ? std::min(body.half_width, (body.height - step_height) / 2)
                             : human.radius * bulk,
          body.height, step_height, human.max_slope, human_gravity * body.scale};
}

LocomotionSettings LocomotionData::in_play(LocomotionSettings stated) const {
  for (const LocomotionSetting& setting : locomotion_settings) {
    if (setting.unit == LocomotionSetting::Unit::length) stated.*setting.member *= body.scale;
  }
  if (body.is_creature()) stated.turn_speed *= creature_turn_share;
  if (!database) return stated;
  // The snap takes the steering from the performer's toward the settings.
  const float snap = stated.snap = saturate(stated.snap);
  stated.half_life = glm::mix(database->report.half_life, stated.half_life, snap);
  stated.turn_speed = mix_limits(database->report.turn_speed, stated.turn_speed, snap);
  return stated;
}

LocomotionKit::LocomotionKit(Character& character, const LocomotionOptions& options)
    : hard_landing(options.hard_landing) {
  LocomotionData usual{Body(character), std::string(usual_stance), options.settings};
  const Body& body = usual.body;
  usual.capsule = options.capsule.value_or(fit_capsule(body));
  check(usual);
  const LocomotionClips clips = complete_clips(character, body, options.clips, options.work);
  if (clips.idle.empty() || clips.gaits.empty()) {
    throw Error(character.name + ": locomotion needs " +
                (clips.idle.empty() ? "an idle, and no clip stands still"
                                    : "a gait, and no clip walks or runs in a cycle"));
  }
  ClipAdder adder(character, *this, usual);
  adder.add_idle(clips.idle);
  for (const std::string& name : {clips.turn_left, clips.turn_right}) adder.add_transition(name);
  adder.add_gaits(clips.gaits, clips.method == LocomotionMethod::matching);
  for (const std::string& name : clips.transitions) adder.add_transition(name);
  usual.take_off = adder.add_jump_part("take_off", clips.take_off);
  usual.fall = adder.add_jump_part("fall", clips.fall);
  usual.land = adder.add_jump_part("land", clips.land);
  if (clips.method == LocomotionMethod::matching) adder.add_takes(clips.takes, options.work);
  for (const ClipId clip : clip_ids(character, clips.traversals)) {
    const std::optional<Traversal> own = measure_traversal(ClipStudy(character, body, clip), body);
    roles.push_back({own.value().ends_on_top ? "step_up" : "vault", clip});
  }
  stances.push_back(std::move(usual));
  add_stances(character, options.stances, clips, *this);
  for (const LocomotionData& stance : stances)
    identity = Archive::checksum(identity, stance.settings, stance.capsule);
}

float LocomotionData::floor_of(float measured) const {
  const float tolerance = floor_tolerance * body.leg;
  return std::clamp(floor, measured - tolerance, measured + tolerance);
}

}  // namespace sinew::detail
