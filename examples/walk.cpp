// Walks, runs and jumps up a flight of stairs, on Sinew's own colliders.

#include <cstdio>

#include "sinew/sinew.hpp"

int main() {  // NOLINT(bugprone-exception-escape): an error ends it, with its message
  sinew::ColliderList shapes;
  shapes.add_plane({0, 0, 0});
  for (int stair = 0; stair < 10; ++stair)
    shapes.add_box({4, 0.17F, 40}, {.origin = {0, 0.17 * (stair + 0.5), 22 + 0.3 * stair}});
  const sinew::Colliders level(shapes);

  const sinew::Character character = sinew::load_character("mannequin").value();
  sinew::Locomotion hero(sinew::make_playable(character).value());
  for (int tick = 0; tick < 420; ++tick)
    hero.step({.velocity = {0, 0, tick < 240 ? 1.4F : 4}, .jump = tick == 330}, level, 1.0F / 60);
  std::printf("It stands %.1f m up.\n", hero.capsule().position.y);
}
