// Walks up a slope with foot IK, watches a bird, and carries a torch.

#include <cstdio>

#include "sinew/sinew.hpp"

int main() {  // NOLINT(bugprone-exception-escape): an error ends it, with its message
  const sinew::ActorOptions options{
      .animator = {.base = "walk"},
      .constraints = {{"feet", sinew::FeetConstraint{}}, {"look", sinew::LookAtConstraint{}}},
      .attachments = {{.name = "torch", .joint = "rightHand"}}};
  const sinew::Character character = sinew::load_character("mannequin").value();
  sinew::Actor hero(sinew::ActorDescription::make(character, options).value());
  hero.set_target(hero.description().constraint_id("look").value(), {4, 5, 9});

  const auto slope = [](const sinew::WorldPoint& at) { return sinew::WorldGround{0.2 * at.z}; };
  for (int tick = 0; tick < 300; ++tick) {
    const sinew::WorldPoint at = hero.placement().origin;
    hero.set_position({at.x, slope(at).height, at.z});
    hero.step(1.0F / 60, slope);
  }
  std::printf("The torch is %.1f m up.\n", hero.attachment(0).origin.y);
}
