#include "sinew/mannequin/playable.hpp"

#include <algorithm>

#include "actor/ragdoll/fit.hpp"
#include "locomotion/roles/roles.hpp"
#include "locomotion/roles/stances.hpp"
#include "mannequin/lender.hpp"
#include "math/float_mode.hpp"
#include "motion/clip_keys.hpp"
#include "runtime/text.hpp"
#include "sinew/asset/compile.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew {
namespace {

using detail::Gait;

/// A gait of the user's serves for the directions within this of its own.
constexpr float served_angle = radians(50);
/// It serves as a walk below the first of these, and as a run above the second, in metres a second
/// for a human.
constexpr float max_walk_speed = 2.3F, min_run_speed = 2;

/// A gait with its clip, which plays in place.
struct OwnGait {
  Gait gait;
  Clip clip;
};

Clip in_place(const Character& character, const detail::ClipStudy& study) {
  const auto prepared = detail::ClipPreparer(character).prepare(study.clip, {study.root_motion});
  return prepared->looped.value_or(prepared->in_place.value_or(character.clips[study.clip]));
}

/// Returns the names of the mannequin's gaits that add a direction or a speed to a character's.
std::vector<std::string> missing_gaits(std::span<const OwnGait> gaits, float scale) {
  const auto has = [&](float degrees, bool runs) {
    return std::any_of(gaits.begin(), gaits.end(), [&](const OwnGait& own) {
      return std::abs(detail::wrapped(own.gait.direction - radians(degrees))) < served_angle &&
             (runs ? own.gait.speed > min_run_speed * scale
                   : own.gait.speed < max_walk_speed * scale);
    });
  };
  std::vector<std::string> names;
  if (!has(0, false)) names.emplace_back("walk");
  if (!has(0, true)) names.emplace_back("run");
  if (!has(90, false)) names.emplace_back("strafe_left");
  if (!has(-90, false)) names.emplace_back("strafe_right");
  if (!has(180, false)) names.emplace_back("back_pedal");
  if (!has(180, true)) names.emplace_back("back_run");
  return names;
}

/// Returns a borrowed clip with the upper body of one of the character's own. `own_time` takes a
/// time of the first to one of the second.
template <class OwnTime>
Clip with_upper_body(const Character& character, const detail::Body& body,
                     const detail::ClipStudy& borrowed, const Clip& own, OwnTime own_time) {
  const Skeleton& skeleton = character.skeleton;
  const Clip& clip = character.clips[borrowed.clip];
  const size_t spine = body.rig.spine[0].first;
  const RootPath path = detail::ClipPreparer(character)
                            .prepare(borrowed.clip, {borrowed.root_motion})
                            ->analysis.root.path;
  std::vector<KeyPose> keys = detail::keys_of(skeleton, clip, 0);
  for (KeyPose& key : keys) {
    const LocalPose upper = detail::local_at(skeleton, own, own_time(key.time));
    for (size_t j = spine + 1; j < skeleton.branch_end(spine); ++j) {
      if (skeleton.carries(spine, j)) key.pose.set_joint(j, upper.joint(j));
    }
    // The spine leans as it does over the character's own hips.
    const Affine wanted = to_affine({.rotation = detail::yaw_by(path.at(key.time).turn)}) *
                          to_model(skeleton, upper).joints[spine];
    Transform local = key.pose.joint(spine);
    local.rotation =
        to_transform(
            inverse(detail::parent_matrix(skeleton, to_model(skeleton, key.pose), spine)) * wanted,
            local.scale)
            .rotation;
    key.pose.set_joint(spine, local);
  }
  return detail::from_keys(skeleton, keys, clip);
}

/// Gives a borrowed gait the upper body of the own gait that is nearest in speed, in step. One that
/// goes ahead is borrowed for its pace, and keeps the arms that go with that.
void restyle_gait(Character& character, const detail::Body& body, ClipId clip,
                  std::span<const OwnGait> gaits) {
  const detail::ClipStudy study(character, body, clip);
  const std::optional<Gait> gait = measure_gait(study, body);
  if (!gait || gaits.empty() || std::abs(gait->direction) < served_angle) return;
  const auto unlike = [&](const OwnGait& own) {
    return std::abs(own.gait.speed - gait->speed) + std::abs(own.gait.direction) * body.leg;
  };
  const OwnGait& own =
      *std::min_element(gaits.begin(), gaits.end(),
                        [&](const OwnGait& a, const OwnGait& b) { return unlike(a) < unlike(b); });
  // Going the opposite way, an arm is ahead at the opposite part of the cycle.
  const double way =
      std::abs(detail::wrapped(gait->direction - own.gait.direction)) > pi - served_angle ? -1 : 1;
  character.clips[clip] = with_upper_body(character, body, study, own.clip, [&](float time) {
    const double seconds = own.gait.footfalls.time_at(way * gait->footfalls.phase_at(time));
    return static_cast<float>(seconds -
                              own.clip.duration() * std::floor(seconds / own.clip.duration()));
  });
}

}  // namespace

Result<Character> add_locomotion_clips(Character character, LocomotionClips& clips,
                                       const LocomotionWork& work) try {
  const detail::StandardFloats floats;
  const detail::Body body(character);
  LocomotionClips sorted = complete_clips(character, body, clips, work);
  // The mannequin has nothing to lend to a creature.
  if (body.is_creature()) {
    clips = std::move(sorted);
    return character;
  }
  const auto study_of = [&](const std::string& name) {
    return detail::ClipStudy(character, body, character.clip_id(name).value());
  };
  std::vector<OwnGait> gaits;
  for (size_t g = 0; clips.gaits.empty() && g < sorted.gaits.size(); ++g) {
    const detail::ClipStudy study = study_of(sorted.gaits[g]);
    gaits.push_back({measure_gait(study, body).value(), in_place(character, study)});
  }
  const std::optional<Clip> idle = sorted.idle.empty()
                                       ? std::nullopt
                                       : std::optional(in_place(character, study_of(sorted.idle)));
  std::vector<std::string> wanted =
      clips.gaits.empty() ? missing_gaits(gaits, body.scale) : std::vector<std::string>{};
  const size_t gait_count = wanted.size();
  std::vector<std::string*> roles;
  for (const auto& [role, name] : {std::pair(&sorted.idle, "idle"),
                                   {&sorted.turn_left, "turn_left"},
                                   {&sorted.turn_right, "turn_right"},
                                   {&sorted.take_off, "jump"},
                                   {&sorted.fall, "falling"},
                                   {&sorted.land, "land"}}) {
    if (!role->empty()) continue;
    roles.push_back(role);
    wanted.emplace_back(name);
  }
  // A character's own vault may need a run-up that there is no room for, so it gets these as well.
  const bool lacks_traversals = clips.traversals.empty();
  const LocomotionClips crouch = sort_stance_clips(character, body, sorted.crouch);
  sorted.crouch.reserve(sorted.crouch.size() + 2);
  sorted.traversals.reserve(sorted.traversals.size() + 2);
  for (const auto& [list, lacks, name] :
       {std::tuple(&sorted.crouch, crouch.idle.empty(), "crouch_idle"),
        {&sorted.crouch, crouch.gaits.empty(), "crouch_walk"},
        {&sorted.traversals, lacks_traversals, "vault"},
        {&sorted.traversals, lacks_traversals, "step_up"}}) {
    if (!lacks) continue;
    roles.push_back(&list->emplace_back());
    wanted.emplace_back(name);
  }
  const size_t own = character.clips.size();
  if (!wanted.empty())
    character = add_clips(std::move(character), std::array{mannequin::make_lender(wanted)}).value();
  for (size_t w = 0; w < wanted.size(); ++w) {
    const auto clip = static_cast<ClipId>(own + w);
    character.clip_info[clip].name = std::string(detail::borrowed_prefix) + wanted[w];
    (w < gait_count ? sorted.gaits.emplace_back() : *roles[w - gait_count]) =
        character.clip_info[clip].name;
    if (body.rig.spine.empty()) continue;
    if (w < gait_count) restyle_gait(character, body, clip, gaits);
    if (idle && wanted[w].starts_with("turn"))
      character.clips[clip] =
          with_upper_body(character, body, detail::ClipStudy(character, body, clip), *idle,
                          [](float time) { return time; });
  }
  clips = std::move(sorted);
  return character;
} catch (const Error& error) {
  return Error(one_line(error.what()));
}

Result<Character> add_get_up_clips(Character character) {
  const detail::StandardFloats floats;
  const std::vector<detail::GetUpClip> own = detail::find_get_up_clips(character);
  std::vector<std::string> wanted;
  for (const bool from_back : {true, false}) {
    if (std::none_of(own.begin(), own.end(),
                     [&](const detail::GetUpClip& clip) { return clip.from_back == from_back; }))
      wanted.emplace_back(from_back ? "get_up_back" : "get_up_front");
  }
  if (wanted.empty() || character.humanoid.empty()) return character;
  const size_t first = character.clips.size();
  Result<Character> added =
      add_clips(std::move(character), std::array{mannequin::make_lender(wanted)});
  if (!added) return added;
  character = std::move(added).value();
  for (size_t w = 0; w < wanted.size(); ++w)
    character.clip_info[first + w].name = std::string(detail::borrowed_prefix) + wanted[w];
  return character;
}

Result<LocomotionDescription> make_playable(const Character& character, LocomotionOptions options) {
  Result<Character> completed = add_locomotion_clips(character, options.clips, options.work);
  if (completed && options.actor.ragdoll && options.actor.ragdoll->get_up.empty())
    completed = add_get_up_clips(std::move(completed).value());
  if (!completed) return completed.error();
  return LocomotionDescription::make(completed.value(), options);
}

}  // namespace sinew
