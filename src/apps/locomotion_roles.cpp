#include "apps/locomotion_roles.hpp"

#include "runtime/text.hpp"
#include "sinew/mannequin/playable.hpp"

namespace sinew::app {

Json describe_locomotion(const Character& character) {
  const Result<LocomotionDescription> playable = make_playable(character);
  if (!playable) return {};
  Json json{{"scale", to_json(playable.value().scale())}, {"roles", Json::array()}};
  for (const auto& [role, clip, speed, direction] : playable.value().roles()) {
    json["roles"].push_back({{"role", role},
                             {"clip", playable.value().actor().character().clip_info[clip].name},
                             {"borrowed", clip >= character.clips.size()},
                             {"speed", to_json(speed)},
                             {"direction_degrees", to_json(direction / radians(1))}});
  }
  return json;
}

void print_locomotion(const Character& character) {
  if (character.humanoid.empty()) return;
  const Result<LocomotionDescription> playable = make_playable(character);
  if (!playable) return fmt::print("\nlocomotion: none, since {}\n", playable.error().what());
  fmt::print("\nlocomotion, at {:.2f} times a human's size\n", playable.value().scale());
  for (const auto& [role, clip, speed, direction] : playable.value().roles()) {
    fmt::print("  {}: {}", role,
               one_line(playable.value().actor().character().clip_info[clip].name));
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
}

}  // namespace sinew::app
