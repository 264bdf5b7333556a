// A runner is hit, knocked down, and gets up again.

#include <cstdio>
#include <sinew/sinew.hpp>

int main() try {
  sinew::ColliderList list;
  list.add_plane({0, 0, 0});
  const sinew::Colliders level(list);
  const sinew::Character character = sinew::load_character("mannequin").value();
  const size_t head = character.joint_id("head").value();

  sinew::Locomotion hero(
      sinew::make_playable(character, {.actor = {.ragdoll = sinew::RagdollOptions{}}}).value());
  sinew::Actor& body = hero.actor();
  for (int tick = 0; tick < 600; ++tick) {
    if (tick == 60) body.hit(body.joint(head).origin, {0, 0, -3});
    if (tick == 120) body.collapse({2, 1, 0});
    if (body.ragdoll_event() == sinew::RagdollEvent::came_to_rest) body.get_up();
    hero.step({.velocity = {0, 0, 3}}, level, 1.0F / 60);
  }
  std::printf("It fell %.1f m to the side, and runs on at %.1f m/s.\n", hero.capsule().position.x,
              hero.velocity().z);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
