// Plays the characters of the fishing and arena scenes as actors, with no scene file.

#include <cstdio>

#include "angler.hpp"
#include "fighter.hpp"

int main() try {
  constexpr float seconds = 1.0F / 60;
  const sinew::Character character = sinew::load_character("mannequin").value();

  Angler angler(character);
  angler.bound = true;
  for (int tick = 0; tick < 120; ++tick) angler.step(seconds);
  std::printf("The pole's tip is %.1f m up.\n", to_affine(angler.pole).point({0, 2, 0}).y);

  // A sphere comes at his head every two seconds, and he jabs at every other one.
  Fighter fighter(character);
  for (int sphere = 0; sphere < 4; ++sphere) {
    const auto at = [](int tick) {
      const sinew::Vec3 centre{0, 1.5F, 4 - 3 * seconds * static_cast<float>(tick)};
      return sinew::Capsule{centre, centre, 0.12F};
    };
    bool gone = false;
    for (int tick = 0; tick < 120; ++tick) {
      if (tick == 42 && sphere % 2 == 0) fighter.strike("jab");
      fighter.actor.step(seconds);
      gone = gone || fighter.meet({at(tick), at(tick + 1)});
    }
  }
  std::printf("He scores %d, and has %d health left.\n", fighter.score, fighter.health);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
