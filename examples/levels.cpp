// Steps 2,000 actors with foot IK, and gives those that are far from the camera less detail.

#include <array>
#include <cstdio>

#include "sinew/sinew.hpp"

int main() try {
  const sinew::Character character = sinew::load_character("mannequin").value();
  const sinew::ActorOptions options{.animator = {.base = "idle"},
                                    .constraints = {{"feet", sinew::FeetConstraint{}}}};
  std::vector<sinew::Actor> actors(
      2000, sinew::Actor(sinew::ActorDescription::make(character, options).value()));
  for (size_t a = 0; a < actors.size(); ++a) {
    const auto z = static_cast<double>(a) / 20;
    actors[a].set_position({a % 20, 0.1 * z, z});
  }

  // It answers for all the feet of a group at once, as a physics engine's batch of rays would.
  const auto slope = [](std::span<sinew::GroundProbe> probes) {
    for (sinew::GroundProbe& probe : probes) probe.ground = {0.1 * probe.point.z, {0, 1, -0.1F}};
  };
  std::vector<sinew::Affine> palettes(actors.size() * character.model->skin.size());
  const sinew::WorldPoint camera{10, 2, 0};
  for (int tick = 0; tick < 60; ++tick) {
    sinew::choose_levels(actors, {.viewer = camera});
    sinew::step(actors, 1.0F / 60, {.palettes = palettes, .grounds = slope});
  }

  std::array<int, 5> counts{};
  for (const sinew::Actor& actor : actors) ++counts.at(actor.level());
  for (size_t level = 0; level < counts.size(); ++level)
    std::printf("Level %zu has %d actors.\n", level, counts[level]);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
