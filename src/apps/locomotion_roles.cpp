#include "apps/locomotion_roles.hpp"

#include "locomotion/roles/roles.hpp"
#include "runtime/text.hpp"
#include "sinew/mannequin/playable.hpp"

namespace sinew::app {
namespace {

/// Returns the name of each clip that has no role, and why it has none.
std::vector<std::pair<std::string, std::string>> left_out(const Character& character,
                                                          std::span<const LocomotionRole> roles) {
  std::vector<std::string> reasons = detail::explain_clips(character);
  std::vector<std::pair<std::string, std::string>> clips;
  for (ClipId clip = 0; clip < reasons.size(); ++clip) {
    if (std::none_of(roles.begin(), roles.end(),
                     [&](const LocomotionRole& role) { return role.clip == clip; }))
      clips.emplace_back(character.clip_info[clip].name, std::move(reasons[clip]));
  }
  return clips;
}

}  // namespace

Json describe_locomotion(const Character& character) {
  const Result<LocomotionDescription> made = make_playable(character);
  if (!made) return {};
  const LocomotionDescription& playable = made.value();
  Json json{{"scale", to_json(playable.scale())},
            {"legs", playable.leg_count()},
            {"roles", Json::array()},
            {"left_out", Json::array()}};
  for (const auto& [role, clip, speed, direction] : playable.roles()) {
    json["roles"].push_back({{"role", role},
                             {"clip", playable.actor().character().clip_info[clip].name},
                             {"borrowed", clip >= character.clips.size()},
                             {"speed", to_json(speed)},
                             {"direction_degrees", to_json(direction / radians(1))}});
  }
  for (const auto& [clip, why] : left_out(character, playable.roles()))
    json["left_out"].push_back({{"clip", clip}, {"why", why}});
  return json;
}

void print_locomotion(const Character& character) {
  if (character.humanoid.empty() && character.clips.empty()) return;
  const Result<LocomotionDescription> made = make_playable(character);
  if (!made) return fmt::print("\nlocomotion: none, since {}\n", made.error().what());
  const LocomotionDescription& playable = made.value();
  fmt::print("\nlocomotion, on {} legs, at {:.2f} times a human's size\n", playable.leg_count(),
             playable.scale());
  for (const auto& [role, clip, speed, direction] : playable.roles()) {
    fmt::print("  {}: {}", role, one_line(playable.actor().character().clip_info[clip].name));
    const long degrees = std::lround(direction / radians(1));
    if (speed == 0) {
      fmt::print("\n");
    } else if (degrees == 0 || std::abs(degrees) == 180) {
      fmt::print(", {:.2f} m/s {}\n", speed, degrees == 0 ? "forward" : "backward");
    } else {
      fmt::print(", {:.2f} m/s at {} degrees to the {}\n", speed, std::abs(degrees),
                 degrees > 0 ? "left" : "right");
    }
  }
  for (const auto& [clip, why] : left_out(character, playable.roles()))
    fmt::print("  left out: {}, as {}\n", one_line(clip), why);
}

}  // namespace sinew::app
