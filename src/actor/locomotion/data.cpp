#include "actor/locomotion/data.hpp"

#include <algorithm>

#include "actor/locomotion/settings.hpp"
#include "math/float_mode.hpp"
#include "runtime/archive.hpp"
#include "runtime/text.hpp"

namespace sinew {
namespace detail {
namespace {

CapsuleSettings fit_capsule(const Biped& biped, float scale) {
  const CapsuleSettings human{.gravity = 14};
  const float bulk = std::max(scale, 0.75F * biped.height / human.height);
  return {human.radius * bulk, biped.height, human.step_height * bulk, human.max_slope,
          human.gravity * scale};
}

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
Window window_for(std::string_view role, const ClipStudy& study, const Biped& biped) {
  const std::optional<Window> flight = find_flight(study, biped);
  if (!flight)
    return {role == "take_off" ? std::max(study.duration - 0.3F, 0.0F) : 0, study.duration};
  const bool lands = flight->to < study.duration;
  const float top = (flight->from + flight->to) / 2;
  if (role == "take_off")
    return {std::max(flight->from - 0.06F, 0.0F), lands ? top : study.duration};
  if (role == "land") return {lands ? flight->to : 0, study.duration};
  return lands ? Window{top, (top + flight->to) / 2} : Window{flight->from, study.duration};
}

std::vector<LocomotionData::Family> find_families(std::span<const Gait> gaits, size_t first) {
  std::vector<LocomotionData::Family> families;
  for (size_t g = first; g < gaits.size(); ++g) {
    const auto near = std::find_if(families.begin(), families.end(), [&](const auto& family) {
      return std::abs(wrapped(family.direction - gaits[g].direction)) < radians(25);
    });
    (near != families.end() ? *near
                            : families.emplace_back(LocomotionData::Family{gaits[g].direction}))
        .gaits.push_back(g);
  }
  for (LocomotionData::Family& family : families) {
    std::stable_sort(family.gaits.begin(), family.gaits.end(),
                     [&](size_t a, size_t b) { return gaits[a].speed < gaits[b].speed; });
  }
  return families;
}

}  // namespace

LocomotionData::LocomotionData(const Character& character, const LocomotionOptions& options)
    : biped(character),
      scale(biped.scale),
      settings(options.settings),
      capsule(options.capsule.value_or(fit_capsule(biped, scale))) {
  check(settings, capsule);
  for (const LocomotionSetting& setting : locomotion_settings) {
    if (setting.unit == LocomotionSetting::Unit::length) settings.*setting.member *= scale;
  }
  identity = Archive::checksum(settings) + 3 * Archive::checksum(capsule);

  const LocomotionClips clips = sort_clips(character, options.clips).value();
  if (clips.idle.empty() || clips.gaits.empty()) {
    throw Error(character.name + ": locomotion needs " +
                (clips.idle.empty() ? "an idle, and no clip stands still"
                                    : "a gait, and no clip walks or runs in a cycle"));
  }
  const ClipPreparer preparer(character);
  const auto use = [&](std::string_view role, const std::string& name, bool loops) {
    const ClipId clip = character.clip_id(name).value();
    roles.push_back({role, clip});
    direct.push_back({name, loops});
    return ClipStudy(character, biped, preparer, clip);
  };
  const ClipStudy idle = use("idle", clips.idle, true);
  gaits.push_back(measure_standing(idle, biped));
  // Soles that are a little off the ground are a fault of the clip, which foot IK mends.
  if (std::abs(idle.frames[0].clearance()) > 0.1F * biped.leg) floor = idle.frames[0].clearance();
  for (const size_t side : both_sides) {
    const std::string& name = side == 0 ? clips.turn_left : clips.turn_right;
    if (name.empty()) continue;
    turns[side] = first_travelling++;
    gaits.push_back(
        measure_turn(use(side == 0 ? "turn_left" : "turn_right", name, true), biped).value());
  }
  std::array<Vec3, 2> hinges{};
  for (const std::string& name : clips.gaits) {
    const ClipStudy study = use("gait", name, true);
    const Gait& gait = gaits.emplace_back(measure_gait(study, biped).value());
    roles.back().speed = gait.speed;
    roles.back().direction = gait.direction;
    for (const BodyFrame& frame : study.frames) {
      for (const size_t side : both_sides) hinges[side] += frame.hinges[side];
    }
  }
  for (const size_t side : both_sides)
    biped.legs[side].hinge = normalize_or(hinges[side], biped.legs[side].hinge);
  families = find_families(gaits, first_travelling);

  const auto part = [&](std::string_view role, const std::string& name) -> std::optional<JumpPart> {
    if (name.empty()) return std::nullopt;
    const ClipStudy study = use(role, name, false);
    const Window window = window_for(role, study, biped);
    direct.back().loop = role == "fall" && window.from == 0 && window.to == study.duration;
    direct.back().cross_fade = true;
    return JumpPart{direct.size() - 1, window, direct.back().loop};
  };
  take_off = part("take_off", clips.take_off);
  fall = part("fall", clips.fall);
  land = part("land", clips.land);
}

void LocomotionData::add_to(AnimatorOptions& animator) const {
  if (!animator.base.empty() || !animator.direct.empty())
    throw Error("locomotion is the animator's base, so that can have no other");
  animator.direct = direct;
}

}  // namespace detail

Result<LocomotionDescription> LocomotionDescription::make(const Character& character,
                                                          const LocomotionOptions& options) try {
  const detail::StandardFloats floats;
  auto data = std::make_shared<detail::LocomotionData>(character, options);
  ActorOptions actor = options.actor;
  data->add_to(actor.animator);
  return LocomotionDescription(ActorDescription::make(character, actor).value(), std::move(data));
} catch (const Error& error) {
  return Error(one_line(error.what()));
}

std::span<const LocomotionRole> LocomotionDescription::roles() const { return data_->roles; }
float LocomotionDescription::scale() const { return data_->scale; }
const CapsuleSettings& LocomotionDescription::capsule() const { return data_->capsule; }

}  // namespace sinew
