// Walks and runs a thousand characters in circles, on two threads, through to their palettes.

#include <future>
#include <iostream>
#include <numeric>

#include "sinew/sinew.hpp"

namespace {

/// An engine would hand the work to its own job system.
void on_two_threads(size_t count, const std::function<void(size_t)>& work) {
  auto other = std::async(std::launch::async, [&] {
    for (size_t i = 0; i < count / 2; ++i) work(i);
  });
  for (size_t i = count / 2; i < count; ++i) work(i);
  other.get();
}

}  // namespace

int main() try {
  const sinew::Character hero = sinew::load_character("mannequin").value();
  const sinew::Repertoire moves = sinew::Repertoire::make(hero, {.base = "walk"}).value();
  const sinew::MoveId run = moves.move_id("run").value();

  sinew::Crowd crowd(moves, 1000);
  for (size_t m = 0; m < crowd.size(); ++m) {
    const auto number = static_cast<float>(m);
    crowd.place(m, {.position = {2 * number, 0, 0}});
    crowd.start(m, 0.37F * number);  // out of step
    if (m % 4 == 0) crowd.play(m, run);
  }

  const sinew::CrowdRig rig(moves, *hero.model);
  std::vector<uint32_t> visible(crowd.size());
  std::iota(visible.begin(), visible.end(), 0);
  std::vector<sinew::Affine> palettes(visible.size() * rig.model.skin.size());
  const auto turn_left = [](size_t /*member*/, float seconds) {
    return sinew::Crowd::Order{.turn = 0.5F * seconds};
  };
  for (int tick = 0; tick < 120; ++tick) {
    crowd.advance(1.0F / 60, turn_left, on_two_threads);
    crowd.pose(rig, visible, palettes, on_two_threads);
  }

  std::cout << "A runner goes " << glm::length(crowd.velocity(0)) << " m/s, and a walker "
            << glm::length(crowd.velocity(1)) << " m/s.\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
