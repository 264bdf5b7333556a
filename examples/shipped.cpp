// What a shipped game links: it plays a cooked file, and has no importer in it.
// Make the file with: sinew convert mannequin -o hero.sinew

#include <cstdio>
#include <fstream>
#include <iterator>

#include "sinew/actor/actor.hpp"
#include "sinew/cooked/cooked.hpp"

int main() try {
  std::ifstream file("hero.sinew", std::ios::binary);
  const std::string bytes(std::istreambuf_iterator<char>(file), {});
  const sinew::Character character = sinew::read_cooked(bytes, "hero.sinew").value();

  sinew::Actor hero(sinew::ActorDescription::make(character, {{.base = "run"}}).value());
  for (int tick = 0; tick < 60; ++tick) hero.step(1.0F / 60);
  std::printf("He has run %.1f m.\n", hero.placement().origin.z);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
