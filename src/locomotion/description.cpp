// Measures the clips that have roles, and makes them ready to play.

#include <algorithm>
#include <numeric>

#include "actor/actor_data.hpp"
#include "locomotion/playback.hpp"
#include "locomotion/roles/roles.hpp"
#include "locomotion/roles/takes.hpp"
#include "locomotion/settings.hpp"
#include "math/float_mode.hpp"
#include "runtime/find_named.hpp"
#include "runtime/inside.hpp"
#include "runtime/text.hpp"

namespace sinew {
namespace detail {
namespace {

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

void check(const LocomotionSettings& settings, const CapsuleSettings& capsule) {
  const auto demand = [](bool holds, const char* complaint) {
    if (!holds) throw Error(std::string("locomotion: ") + complaint);
  };
  const auto is_amount = [](float value) { return value >= 0 && value < max_locomotion_setting; };
  for (const auto& [name, member, unit, is_limit] : locomotion_settings) {
    if (!(is_limit ? settings.*member > 0 : is_amount(settings.*member)))
      throw Error("locomotion: " + std::string(name) +
                  (is_limit ? " must be positive" : " must not be negative, or vast"));
  }
  demand(std::min({capsule.radius, capsule.height, capsule.step_height, capsule.gravity}) > 0 &&
             is_amount(capsule.radius + capsule.height + capsule.step_height + capsule.gravity),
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
  std::stable_sort(gaits.begin(), gaits.end(),
                   [](const Gait& a, const Gait& b) { return a.speed < b.speed; });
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
  ClipAdder(const Character& character, LocomotionData& data)
      : character_(character), data_(data), body_(data.body) {}

  void add_idle(const std::string& name) {
    const ClipStudy study = use("idle", name, true);
    if (std::abs(study.floor) > max_floor_error * body_.leg) data_.floor = study.floor;
    data_.idle_floor = data_.floor_of(study.floor);
    for (size_t l = 0; l < body_.leg_count(); ++l)
      data_.idle_stances.push_back(study.stance(l, {}));
  }

  void add_gaits(std::span<const std::string> names, bool matches) {
    std::vector<Gait> gaits;
    std::optional<Gait> backward;
    for (const std::string& name : names) {
      const ClipStudy study = use("gait", name, true);
      const auto finish = [&](Gait gait) {
        gait.slot = data_.direct.size() - 1;
        gait.borrowed = is_borrowed(character_.clip_info[study.clip]);
        gait.floor = data_.floor_of(gait.floor);
        return gait;
      };
      const Gait& gait = gaits.emplace_back(finish(measure_gait(study, body_).value()));
      data_.roles.back().speed = gait.speed;
      data_.roles.back().direction = gait.direction;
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
    clip.slot = data_.direct.size() - 1;
    clip.floor = data_.floor_of(clip.floor);
    constexpr std::array names{"start", "stop", "pivot"};
    data_.roles.back() =
        travels ? LocomotionRole{names.at(static_cast<size_t>(rough->kind)), study.clip, clip.speed,
                                 clip.direction}
                : LocomotionRole{clip.turn > 0 ? "turn_left" : "turn_right", study.clip};
    data_.transitions.push_back(std::move(clip));
  }

  std::optional<JumpPart> add_jump_part(std::string_view role, const std::string& name) {
    if (name.empty()) return std::nullopt;
    const ClipStudy study = use(role, name, false);
    const Window window = window_for(role, study, body_);
    data_.direct.back().loop = role == "fall" && window.from == 0 && window.to == study.duration;
    return JumpPart{data_.direct.size() - 1, window, data_.direct.back().loop};
  }

  /// Call it last.
  void add_takes(std::span<const std::string> names, const LocomotionWork& work) {
    const auto looped = [&](size_t slot, const Gait* gait) {
      const ClipId clip = character_.clip_id(data_.direct[slot].clip).value();
      const auto prepared =
          ClipPreparer(character_).prepare(clip, {data_.direct[slot].root_motion});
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
    auto database = std::make_unique<MotionDatabase>(character_, body_, takes, cycles, work);
    fit_steering(takes, body_.leg, data_.settings, database->report);
    for (const SortedTake& take : takes) {
      if (take.is_used()) data_.roles.push_back({"take", take.clip});
    }
    data_.matching_slot = data_.direct.size();
    data_.direct.push_back(
        {data_.direct[0].clip, false, false, data_.direct[0].root_motion, database->clips});
    data_.identity += database->identity;
    data_.database = std::move(database);
  }

 private:
  ClipStudy use(std::string_view role, const std::string& name, bool loops,
                const std::optional<RootMotionOptions>& root_motion = {}) {
    ClipStudy study(character_, body_, character_.clip_id(name).value(), root_motion);
    data_.roles.push_back({role, study.clip});
    data_.direct.push_back({name, loops, !loops, study.root_motion});
    return study;
  }

  const Character& character_;
  LocomotionData& data_;
  const Body& body_;
};

/// Takes the steering from the performer's toward the settings, by their snap.
void steer_as_performer(LocomotionData& data) {
  const MatchingReport& fitted = data.database->report;
  LocomotionSettings& settings = data.settings;
  const float snap = settings.snap = saturate(settings.snap);
  settings.half_life = glm::mix(fitted.half_life, settings.half_life, snap);
  settings.turn_speed = mix_limits(fitted.turn_speed, settings.turn_speed, snap);
}

LocomotionDescription describe(std::shared_ptr<const Character> character,
                               std::shared_ptr<const LocomotionData> data,
                               const ActorOptions& options) {
  AnimatorOptions animator = options.animator;
  if (!animator.base.empty() || !animator.direct.empty())
    throw Error("locomotion is the animator's base, so that can have no other");
  animator.direct = data->direct;
  const GroundedRig& rig = data->body.rig;
  GroundedJoints joints{rig.roots, rig.roots};
  for (const auto& [joint, share] : rig.spine) joints.turned.push_back(joint);
  for (const GroundedLeg& leg : rig.legs) {
    joints.turned.insert(joints.turned.end(), leg.joints.begin(), leg.joints.end());
    if (leg.toe) joints.turned.push_back(*leg.toe);
    for (size_t i = 1; i < leg.joints.size(); ++i) {
      if (!character->skeleton.carries(leg.joints[i - 1], leg.joints[i]))
        joints.shifted.push_back(leg.joints[i]);
    }
  }
  Repertoire repertoire = Repertoire::make(*character, animator).value();
  return Inside::make<LocomotionDescription>(
      describe_actor(std::move(character), std::move(repertoire), options, std::move(joints))
          .value(),
      std::move(data));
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

LocomotionMethod method_named(std::string_view name) {
  if (name.empty()) return LocomotionMethod::automatic;
  if (name != "gaits" && name != "matching")
    throw Error(one_line(R"(locomotion: the method is "gaits" or "matching", and not ")" +
                         std::string(name) + "\""));
  return name == "gaits" ? LocomotionMethod::gaits : LocomotionMethod::matching;
}

LocomotionData::LocomotionData(Character& character, const LocomotionOptions& options)
    : body(character),
      settings(options.settings),
      capsule(options.capsule.value_or(fit_capsule(body))) {
  check(settings, capsule);
  for (const LocomotionSetting& setting : locomotion_settings) {
    if (setting.unit == LocomotionSetting::Unit::length) settings.*setting.member *= body.scale;
  }
  if (body.is_creature()) settings.turn_speed *= creature_turn_share;
  identity = Archive::checksum(settings) + 3 * Archive::checksum(capsule);

  const LocomotionClips clips = complete_clips(character, body, options.clips, options.work);
  if (clips.idle.empty() || clips.gaits.empty()) {
    throw Error(character.name + ": locomotion needs " +
                (clips.idle.empty() ? "an idle, and no clip stands still"
                                    : "a gait, and no clip walks or runs in a cycle"));
  }
  ClipAdder adder(character, *this);
  adder.add_idle(clips.idle);
  for (const std::string& name : {clips.turn_left, clips.turn_right}) adder.add_transition(name);
  adder.add_gaits(clips.gaits, clips.method == LocomotionMethod::matching);
  for (const std::string& name : clips.transitions) adder.add_transition(name);
  take_off = adder.add_jump_part("take_off", clips.take_off);
  fall = adder.add_jump_part("fall", clips.fall);
  land = adder.add_jump_part("land", clips.land);
  if (clips.method != LocomotionMethod::matching) return;
  adder.add_takes(clips.takes, options.work);
  steer_as_performer(*this);
}

float LocomotionData::floor_of(float measured) const {
  const float tolerance = floor_tolerance * body.leg;
  return std::clamp(floor, measured - tolerance, measured + tolerance);
}

}  // namespace detail

Result<LocomotionDescription> LocomotionDescription::make(const Character& character,
                                                          const LocomotionOptions& options) try {
  const detail::StandardFloats floats;
  const auto own = std::make_shared<Character>(character);
  return detail::describe(own, std::make_shared<detail::LocomotionData>(*own, options),
                          options.actor);
} catch (const Error& error) {
  return Error(one_line(error.what()));
}

Result<LocomotionDescription> LocomotionDescription::with(const ActorOptions& actor) const try {
  const detail::StandardFloats floats;
  return detail::describe(data_of(actor_).character, data_, actor);
} catch (const Error& error) {
  return Error(one_line(error.what()));
}

std::span<const LocomotionRole> LocomotionDescription::roles() const { return data_->roles; }
float LocomotionDescription::scale() const { return data_->body.scale; }
Vec3 LocomotionDescription::forward() const { return data_->body.front * z_axis; }
size_t LocomotionDescription::leg_count() const { return data_->body.leg_count(); }
float LocomotionDescription::walk_speed() const { return data_->walk_speed; }
float LocomotionDescription::run_speed() const { return data_->run_speed; }
const CapsuleSettings& LocomotionDescription::capsule() const { return data_->capsule; }

Result<size_t> LocomotionDescription::tag_id(std::string_view tag) const {
  struct Named {
    std::string name;
  };
  std::vector<Named> tags;
  for (size_t t = 0; matching() != nullptr && t < matching()->tags.size(); ++t)
    tags.push_back({matching()->tags[t]});
  return detail::index_of(tags, tag, "tag", actor_.character().name);
}

const MatchingReport* LocomotionDescription::matching() const {
  return data_->database ? &data_->database->report : nullptr;
}

}  // namespace sinew
