// Asks for two actions at once during a walk, and prints when each lands.

#include <iostream>

#include "sinew/sinew.hpp"

int main() try {
  const sinew::Character hero = sinew::load_character("mannequin").value();
  sinew::Animator animator{hero,
                           {.base = "walk",
                            .moves = {{.name = "jab", .events = {{"jab lands", 0.3F}}},
                                      {.name = "kick", .events = {{"kick lands", 0.5F}}}}}};
  animator.queue(hero.clip_id("jab").value());
  animator.queue(hero.clip_id("kick").value());  // waits its turn

  sinew::Transform placement;
  for (int tick = 1; tick <= 180; ++tick) {
    animator.advance(1.0F / 60);
    placement = animator.root_motion().move(placement);
    for (const sinew::FiredEvent& event : animator.events())
      std::cout << tick << ": " << event.name << '\n';
  }
  std::cout << "He has walked " << placement.translation.z << " m.\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
