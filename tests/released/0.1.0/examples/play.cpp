// Cross-fades the built-in character from a walk to a run, and prints where its hand is half way.

#include <iostream>

#include "sinew/sinew.hpp"

int main() try {
  const sinew::Character hero = sinew::load_character("mannequin").value();
  sinew::Player player;
  player.play(hero, hero.clip_id("walk").value());
  player.play(hero, hero.clip_id("run").value(), 0.4F);  // fades over 0.4 s
  player.advance(hero, 0.2F);

  sinew::LocalPose local;
  sinew::sample(hero.skeleton, hero.clips, player.layers(), local);
  const sinew::ModelPose model = sinew::to_model(hero.skeleton, local);

  const sinew::Vec3 hand = model.joints[hero.skeleton.find("LeftHand").value()].translation();
  std::cout << "The left hand is " << hand.y << " m above the ground.\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
