// A whole third-person hero, in a level of its own. docs/hero.md walks through it.

#include <cstdio>
#include <sinew/math/rotation.hpp>
#include <sinew/sinew.hpp>

using namespace sinew;

constexpr float tick = 1.0F / 60;
enum Surface : uint32_t { stone, wood, steel };
enum Socket : size_t { hand, holster, muzzle, grip };

Colliders make_level() {
  ColliderList list;
  list.add_plane({0, 0, 0});
  list.surface = wood;
  list.add_box({4, 0.3F, 1}, {.origin = {0, 1.55, 3}});      // a beam
  list.add_box({4, 0.9F, 0.1F}, {.origin = {0, 0.45, 10}});  // a fence
  list.add_box({4, 0.6F, 3}, {.origin = {0, 0.3, 15.5}});    // a ledge
  return Colliders(list);
}

MovingBody make_lift() {
  ColliderList list;
  list.surface = steel;
  list.add_box({3, 6, 3}, {.origin = {0, -3, 0}});
  return {Colliders(list), {.translation = {0, 0.6, 18.5}}};
}

LocomotionOptions describe_hero() {
  LocomotionOptions options{.hard_landing = "flinch"};
  options.actor.animator = {.moves = {{.name = "walk", .events = {{"jingle", 0.3F}}},
                                      {.name = "kick",
                                       .events = {{"combo", 0.5F, 0.4F}},
                                       .cancel = Window{0.5F, 0.9F},
                                       .cancels_layers = true,
                                       .keep_velocity = true,
                                       .steer = radians(90)},
                                      {.name = "hold",
                                       .clips = {{"jab"}},
                                       .layer = "torso",
                                       .speed = 0.001F,
                                       .curves = {{"armed", {{0, 1}}}}}},
                            .layers = {{.name = "torso",
                                        .mask = {{"spine"}},
                                        .base = "hold",
                                        .weight = "drawn",
                                        .model_space = true}}};
  options.actor.animator.values = {{"drawn"}};
  const Quat along_fingers = axis_angle(y_axis, radians(-90));
  options.actor.attachments = {
      {.name = "hand", .joint = "rightHand"},
      {.name = "holster", .joint = "rightUpperLeg", .offset = {{-0.1F, -0.1F, 0}}},
      {.name = "muzzle", .joint = "rightHand", .offset = {{-0.25F, 0, 0}, along_fingers}},
      {.name = "grip",
       .joint = "rightHand",
       .offset = {{-0.04F, -0.07F, 0}, axis_angle(y_axis, pi)}}};
  options.actor.constraints = {
      {.name = "aim", .kind = AimConstraint{.with = "muzzle"}, .curve = "armed"},
      {.name = "grip",
       .kind = HoldConstraint{{"leftUpperArm", "leftLowerArm", "leftHand"}},
       .target = "grip",
       .curve = "armed"}};
  return options;
}

struct Game {
  explicit Game(const LocomotionDescription& description)
      : walkers{Locomotion(description), Locomotion(description, {.translation = {0.2, 0, 6}})},
        remote(description) {}

  void step(const LocomotionInput& input) {
    lift[0].placement.translation.y += lift_speed * tick;
    keep_apart(walkers, tick);
    sinew::step(walkers, std::array{input, LocomotionInput{}}, world, tick);
    pistol.follow(socket ? hero.actor().attachment(*socket) : WorldMatrix{.origin = {-0.4, 0, 0.3}},
                  tick);
    remote.step(told, world, tick);
    if (++ticks % 6 == 0) told = remote.receive(hero.remote_state()).value();
    for (const LocomotionEvent& event : hero.events()) {
      if (event.kind == LocomotionEvent::Kind::footstep) ++footsteps.at(event.surface);
      if (event.kind == LocomotionEvent::Kind::landing)
        std::printf("landed at %.1f m/s\n", event.speed);
      arrived = arrived || event.kind == LocomotionEvent::Kind::arrival;
    }
    for (const FiredEvent& event : hero.actor().animator().events())
      jingles += event.name == "jingle" ? 1 : 0;
  }
  void wait(float seconds, const LocomotionInput& input = {}) {
    for (const int end = ticks + static_cast<int>(seconds / tick); ticks < end;) step(input);
  }
  void report(const char* what) const {
    const WorldPoint at = hero.capsule().position;
    std::printf("%s: at %.2f %.2f %.2f\n", what, at.x, at.y, at.z);
  }

  const Colliders level = make_level();
  std::array<MovingBody, 1> lift{make_lift()};
  const MovingColliders world{level, lift};
  float lift_speed = 0;
  std::array<Locomotion, 2> walkers;
  Locomotion& hero = walkers[0];
  Locomotion remote;
  LocomotionInput told;
  Prop pistol;
  std::optional<Socket> socket;
  int ticks = 0, jingles = 0;
  std::array<int, 3> footsteps{};
  bool arrived = false;
};

int main() try {
  const LocomotionDescription description =
      make_playable(load_character("mannequin").value(), describe_hero()).value();
  const Repertoire& moves = description.actor().repertoire();
  Game game(description);
  Locomotion& hero = game.hero;
  Animator& animator = hero.actor().animator();

  game.wait(0.5F);
  game.socket = holster;
  game.pistol.reparent(0.4F);

  hero.set_stance(description.stance_id("crouch").value());
  while (hero.capsule().position.z < 3) game.step({.velocity = {0, 0, 1.4F}});
  hero.set_stance(0);  // It rises once it is out from under the beam.
  while (hero.stance() != 0) game.step({.velocity = {0, 0, 1.4F}});
  game.report("stood up");

  // It shoulders past the other character, vaults the fence and steps onto the ledge.
  while (hero.capsule().position.z < 15) {
    if (const std::optional<Ledge> ledge = hero.find_ledge(game.world)) hero.traverse(*ledge);
    game.step({.velocity = {-hero.capsule().position.x, 0, 3}});
  }
  game.report("climbed");

  hero.stop_at(StopTarget{.position = {0, 0, 18.5}, .facing = Vec3{0, 0, 1}});
  while (!game.arrived) game.step({});
  game.lift_speed = 1;
  game.wait(3);
  game.lift_speed = 0;
  game.report("rode the lift");

  game.socket = hand;
  game.pistol.reparent(0.2F);
  animator.set_value(moves.value_id("drawn").value(), 1);
  hero.actor().set_target(description.actor().constraint_id("aim").value(), {2, 5, 40});
  game.wait(1, {.velocity = {0.8F, 0, 0}, .facing = Vec3{0, 0, 1}});
  const WorldMatrix barrel = hero.actor().attachment(muzzle);
  const Vec3 sight = glm::normalize(Vec3{WorldPoint{2, 5, 40} - barrel.origin});
  std::printf("aimed to within %.1f degrees\n",
              glm::distance(sight, barrel.vector(z_axis)) / radians(1));

  hero.stop_time(0.1F);  // A blast knocks it off the lift.
  hero.push({0, 3, 5});
  game.wait(3);
  hero.correct({0.05F, 0, 0});  // A server disagrees by 5 cm.

  game.wait(1, {.velocity = {0, 0, 3}});
  animator.queue(moves.move_id("kick").value());
  while (animator.curve(moves.curve_id("combo").value()) == 0) game.step({.velocity = {3, 0, 0}});
  const WorldPoint chin = hero.capsule().position + WorldPoint{1, 1.5, 1};
  hero.queue_to(moves.move_id("jab").value(),
                {.position = chin,
                 .facing = Vec3{1, 0, 1},
                 .time = 0.3F,
                 .joint = description.actor().character().joint_id("leftHand").value()});
  game.wait(2);
  game.report("fought");

  std::printf("%d footsteps on stone, %d on wood and %d on steel; %d jingles\n",
              game.footsteps[stone], game.footsteps[wood], game.footsteps[steel], game.jingles);
  std::printf("the remote copy is %.2f m off\n",
              glm::distance(game.remote.capsule().position, hero.capsule().position));
} catch (const Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
