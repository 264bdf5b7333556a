#include "sinew/mannequin/playable.hpp"

#include <algorithm>

#include "actor/locomotion/gait.hpp"
#include "mannequin/lender.hpp"
#include "math/float_mode.hpp"
#include "sinew/asset/compile.hpp"

namespace sinew {
namespace {

/// Returns the names of the mannequin's gaits that add a direction or a speed to a character's.
std::vector<std::string> missing_gaits(const Character& character,
                                       std::span<const std::string> own) {
  const detail::Biped biped(character);
  const detail::ClipPreparer preparer(character);
  std::vector<detail::Gait> gaits;
  for (const std::string& name : own) {
    const detail::ClipStudy study(character, biped, preparer, character.clip_id(name).value());
    gaits.push_back(detail::measure_gait(study, biped).value());
  }
  const auto has = [&](float degrees, auto test) {
    return std::any_of(gaits.begin(), gaits.end(), [&](const detail::Gait& gait) {
      return std::abs(detail::wrapped(gait.direction - radians(degrees))) < radians(30) &&
             test(gait);
    });
  };
  const auto walks = [&](const detail::Gait& gait) { return gait.speed < 2.3F * biped.scale; };
  const auto runs = [&](const detail::Gait& gait) { return gait.speed > 2.0F * biped.scale; };
  std::vector<std::string> names;
  if (!has(0, walks)) names.emplace_back("walk");
  if (!has(0, runs)) names.emplace_back("run");
  if (!has(90, walks)) names.emplace_back("strafe_left");
  if (!has(-90, walks)) names.emplace_back("strafe_right");
  if (!has(180, walks)) names.emplace_back("back_pedal");
  if (!has(180, runs)) names.emplace_back("back_run");
  return names;
}

}  // namespace

Result<Character> add_locomotion_clips(Character character, LocomotionClips& clips) try {
  const bool gaits_stated = !clips.gaits.empty();
  LocomotionClips sorted = sort_clips(character, clips).value();
  std::vector<std::string> wanted;
  if (!gaits_stated) wanted = missing_gaits(character, sorted.gaits);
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
  if (!wanted.empty()) {
    const size_t own = character.clips.size();
    character = add_clips(std::move(character), std::array{mannequin::make_lender(wanted)}).value();
    for (size_t w = 0; w < wanted.size(); ++w) {
      std::string& name = character.clip_info[own + w].name = "mannequin " + wanted[w];
      (w < gait_count ? sorted.gaits.emplace_back() : *roles[w - gait_count]) = name;
    }
  }
  clips = std::move(sorted);
  return character;
} catch (const Error& error) {
  return error;
}

Result<LocomotionDescription> make_playable(const Character& character, LocomotionOptions options) {
  const detail::StandardFloats floats;
  const Result<Character> completed = add_locomotion_clips(character, options.clips);
  if (!completed) return completed.error();
  return LocomotionDescription::make(completed.value(), options);
}

}  // namespace sinew
