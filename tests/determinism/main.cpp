// sinew-checksums SCENE INPUT…: prints each scene's checksum after 3,600 ticks of its input. It
// needs nothing but the simulation, so that it can be built for any machine.

#include <iostream>

#include "sinew/runtime/simd.hpp"
#include "sinew/scene/world.hpp"

int main(int count, char** arguments) try {
  std::cerr << sinew::instruction_set() << '\n';
  for (int a = 1; a + 1 < count; a += 2) {
    const sinew::Scene scene = sinew::load_scene(arguments[a]).value();
    const auto input = sinew::Recording::load(arguments[a + 1], scene).value();
    sinew::World world(scene);
    while (world.tick() < 3600) world.replay(input);
    std::cout << arguments[a] << ' ' << std::hex << world.checksum() << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
