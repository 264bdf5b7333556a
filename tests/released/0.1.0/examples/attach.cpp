// Pins a badge to the skin of the chest, and prints where it is during a kick.

#include <iostream>

#include "sinew/sinew.hpp"

int main() try {
  const sinew::Character hero = sinew::load_character("mannequin").value();
  sinew::Animator animator{hero, {.base = "walk"}};
  const auto chest = sinew::SurfacePoint::nearest(hero, {0.1F, 1.35F, 0.3F}).value();

  animator.queue(hero.clip_id("kick").value());
  animator.advance(0.2F);

  const sinew::ModelPose pose = sinew::to_model(hero.skeleton, animator.pose());
  const sinew::SurfaceFrame frame = sinew::evaluate(chest, pose);
  const sinew::Vec3 badge = frame.position + 0.01F * frame.normal;

  std::cout << "The badge is at " << badge.x << ", " << badge.y << ", " << badge.z << ".\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
