// What a host can do with a world, and how it fares far from the origin.

#include <fmt/format.h>

#include "../../examples/angler.hpp"
#include "../../examples/fighter.hpp"
#include "scene/scenes.hpp"

namespace sinew::test {
namespace {

Place place_of(const World& world, std::string_view name) {
  return world.scene().find(name).value().at(0);
}

void demand_same_pose(const Actor& actual, const Actor& expected) {
  for (size_t j = 0; j < expected.pose().joints.size(); ++j)
    demand_near(actual.pose().joints[j], expected.pose().joints[j], 1e-4);
}

size_t key_of(const Scene& scene, std::string_view name) {
  size_t key = 0;
  while (scene.keys()[key].key != name) ++key;
  return key;
}

TEST_F(Scenes, TheAnglerAsAnActorHasThePosesOfTheFishingScene) {
  World world(built_in("fishing"));
  const Place node = place_of(world, "angler");
  Angler angler(world.actor(node)->description().character());
  for (int tick = 1; tick <= 900; ++tick) {
    std::vector<KeyEvent> keys;
    if (tick % 200 == 30) {
      keys.push_back({key_of(world.scene(), "b")});
      angler.bound = !angler.bound;
    }
    if (const int gait = tick / 130 % 3; tick % 130 == 0) {
      keys.push_back({key_of(world.scene(), std::to_string(gait + 1))});
      Animator& animator = angler.actor.animator();
      animator.play(
          animator.repertoire().move_id(std::array{"walk", "run", "cross_walk"}[gait]).value(),
          0.6F);
    }
    world.step(keys);
    angler.step(1.0F / 60);
    ASSERT_NO_THROW(demand_same_pose(angler.actor, *world.actor(node))) << tick;
    ASSERT_NO_THROW(demand_near(to_affine(angler.pole), matrix(world, "pole"), 1e-4)) << tick;
  }
}

TEST_F(Scenes, TheFighterAsAnActorHasThePosesAndTheScoreOfTheArenaScene) {
  World world(built_in("arena"), 3);
  const Place node = place_of(world, "player");
  const std::vector<Place> enemies = world.scene().find("enemies/*").value();
  Fighter fighter(world.actor(node)->description().character());
  for (int tick = 1; tick <= 3000; ++tick) {
    std::vector<KeyEvent> keys(tick == 1 ? 1 : 0, {key_of(world.scene(), "s")});
    if (const int blow = tick / 47 % 3; tick % 47 == 0) {
      keys.push_back({key_of(world.scene(), std::array{"j", "l", "k"}[blow])});
      fighter.strike(std::array{"jab", "cross", "kick"}[blow]);
    }
    const World before = world;
    world.step(keys);
    fighter.actor.step(1.0F / 60);
    for (const Place& enemy : enemies) {
      const Vec3 from = before.matrix(enemy).translation();
      const Vec3 to = world.matrix(enemy).translation();
      if (before.is_shown(enemy)) fighter.meet({{from, from, 0.12F}, {to, to, 0.12F}});
    }
    ASSERT_NO_THROW(demand_same_pose(fighter.actor, *world.actor(node))) << tick;
    ASSERT_EQ(fighter.health, world.value(0)) << tick;
    ASSERT_EQ(fighter.score, world.value(1)) << tick;
  }
  EXPECT_EQ(fighter.health, 0);
  EXPECT_GT(fighter.score, 1);
}

TEST_F(Scenes, AHostListsWhatASceneHas) {
  const Scene scene = built_in("arena");
  ASSERT_EQ(scene.actors().size(), 1U);
  const size_t player = scene.actors()[0].node;
  EXPECT_EQ(scene.node(player).actor->character().name, "mannequin");
  const size_t head = scene.find("head").value()[0].node;
  EXPECT_EQ(scene.node(head).name, "head");
  EXPECT_EQ(scene.node(head).parent, static_cast<int>(player));
  EXPECT_EQ(scene.components(scene.find("enemies/0").value()[0].node),
            (std::vector<std::string_view>{"shape", "spawn", "volume"}));
  EXPECT_EQ(std::count(scene.event_names().begin(), scene.event_names().end(), "game_over"), 1);
  EXPECT_EQ(World(scene).volumes().size(), 18U);
}

TEST_F(Scenes, AHostPlacesNodesAndTheyGoOnFromThere) {
  World world = start(R"([nodes]
    hero.model = { file = "mannequin", play = "walk" }
    ball = { body = { velocity = [1, 0, 0], gravity = 0 } }
    lamp.translate = [0, "t", 0])");
  const float stride = where(run_to(world, 1), "hero").z;
  const Quat about = axis_angle(y_axis, pi / 2);
  for (const char* name : {"hero", "ball", "lamp"})
    world.place(place_of(world, name), {{0, 5, 0}, about});
  run_to(world, 2);
  EXPECT_NO_THROW(demand_near(where(world, "hero"), {stride, 5, 0}, 0.01));
  EXPECT_NO_THROW(demand_near(where(world, "ball"), {1, 5, 0}, 1e-5));
  EXPECT_EQ(where(world, "lamp"), Vec3(0, 5, 0));
  world.release(place_of(world, "lamp"));
  EXPECT_EQ(where(run_to(world, 3), "lamp"), Vec3(0, 3, 0));
  EXPECT_THROW(world.place(place_of(world, "lamp"), {{0, NAN, 0}}), std::invalid_argument);
  EXPECT_THROW(world.queue(place_of(world, "lamp"), 0), std::invalid_argument);
}

TEST_F(Scenes, AHostDirectsModelsAsTheTimelineDoes) {
  const std::string text = R"(nodes.hero.model = { file = "mannequin", play = "walk" })";
  World cued = start(text + R"(
    timeline = [{ at = 0.51, play = { node = "hero", clip = "run" }, queue = { node = "hero", clip = "jab" } }])");
  World directed = start(text);
  const Place hero = place_of(directed, "hero");
  const Repertoire& moves = *directed.scene().node(hero.node).repertoire;
  run_to(directed, 0.5).play(hero, moves.move_id("run").value());
  directed.queue(hero, moves.move_id("jab").value());
  EXPECT_EQ(matrix(run_to(directed, 3), "hero/leftHand").rows,
            matrix(run_to(cued, 3), "hero/leftHand").rows);
}

TEST_F(Scenes, AMoveStartsAtATimeAndKeepsItsRootMotionIfTheFileSaysSo) {
  World world = start(R"(
    nodes.hero.model = { file = "mannequin", moves.walk = { root_motion = false, loop = false } }
    timeline = [{ at = 0, play = { node = "hero", clip = "walk", fade = 0, time = 0.4 } }])");
  run_to(world, 0.5);
  EXPECT_NEAR(world.animator(place_of(world, "hero"))->status().time, 0.9, 1e-5);
  EXPECT_EQ(where(world, "hero"), Vec3{0});
  EXPECT_GT(where(world, "hero/hips").z, 0.9);
}

TEST_F(Scenes, ACrowdsMembersHaveTheirScaleAndFireTheirEvents) {
  World world = start(R"(
    values.steps = 0
    rules = [{ on = "step", node = "people", count.steps = 1 }]
    [nodes.people]
    crowd = { count = 3, scale = "1 + i", phase = "0.1 * i" }
    model = { file = "mannequin", play = "walk", moves.walk.events.step = 0.5 })");
  EXPECT_NEAR(matrix(world, "people/2").largest_scale(), 3, 1e-5);
  std::string order;
  while (world.time() < 0.6) {
    world.step();
    for (const Event& event : world.events())
      order += fmt::format("{} {}, ", event.name, event.node);
  }
  EXPECT_EQ(order, "step people/2, step people/1, step people/0, ");
  EXPECT_EQ(world.value(0), 3);
}

TEST_F(Scenes, AHundredKilometresOutEverythingMovesAsAtTheOrigin) {
  const std::string text = R"(
    tick_rate = 1000
    values.far = 0
    [nodes]
    ball = { translate = ["far", 1, 0], body = { velocity = [1, 0, 0], gravity = 0 }, volume = { radius = 0.1, meets.wall = "hit" } }
    wall = { translate = ["far + 1.7004", 1, 0], volume = { radius = 0.1, tag = "wall" } }
    bait.spring = { from = "ball", length = 0.5 }
    eye.follow = { node = "ball", half_life = 0.2 }
    dart = { translate = ["far", 2, 0], fly = { to = "wall", speed = 0.3 } }
    hero = { translate = [0, 0, "far"], model = { file = "mannequin", play = "walk" }, constraints.feet.type = "feet" }
    people = { crowd = { count = 1, place = [0, 0, "far"] }, model = { file = "mannequin", play = "walk" } })";
  World near = start(text);
  World far = start(text, {"far=100000"});
  while (near.tick() < 2000) {
    near.step();
    far.step();
    ASSERT_EQ(far.events().size(), near.tick() == 1501 ? 1U : 0U) << near.tick();
  }
  EXPECT_NEAR(far.precise_matrix(place_of(far, "ball")).origin.x, 100'002, 1e-5);
  for (const std::string name : {"bait", "eye", "dart", "hero/leftToes", "people/0"}) {
    const WorldPoint shift =
        name.find('/') == std::string::npos ? WorldPoint{1e5, 0, 0} : WorldPoint{0, 0, 1e5};
    EXPECT_LT(glm::distance(far.precise_matrix(place_of(far, name)).origin - shift,
                            near.precise_matrix(place_of(near, name)).origin),
              1e-4)
        << name;
  }
}

/// The plain search is every pair, over and over, as docs/scenes.md describes the order.
TEST_F(Scenes, TheBroadPhaseFindsTheContactsOfAPlainSearchInItsOrder) {
  World world = start(R"toml(
    rules = [{ on = "pop", destroy = true }]
    [nodes.balls]
    repeat = 150
    translate = ["8 * random(i)", "floor(3 * random(i + 0.3))", "8 * random(i + 0.6)"]
    fly = { to = [4, 1, 4], speed = "30 * random(i + 0.9)" }
    volume = { radius = 0.15, tag = "ball", meets.ball = "pop" })toml");
  size_t popped = 0;
  while (world.tick() < 40) {
    const World before = world;
    world.step();
    std::vector<std::pair<std::string, Sweep>> balls;
    for (const Place& ball : world.scene().find("balls/*").value()) {
      const Vec3 from = before.matrix(ball).translation();
      const Vec3 to = world.matrix(ball).translation();
      if (before.is_shown(ball))
        balls.emplace_back(ball.name, Sweep{{from, from, 0.15F}, {to, to, 0.15F}});
    }
    std::vector<std::tuple<float, size_t, size_t>> contacts;
    for (size_t a = 0; a < balls.size(); ++a) {
      for (size_t b = 0; b < balls.size(); ++b) {
        if (const auto contact = first_contact(balls[a].second, balls[b].second); contact && a != b)
          contacts.emplace_back(contact->fraction, a, b);
      }
    }
    std::sort(contacts.begin(), contacts.end());
    std::vector<bool> gone(balls.size());
    std::string expected;
    for (const auto& [fraction, a, b] : contacts) {
      if (gone[a] || gone[b]) continue;
      gone[a] = true;
      expected += fmt::format("{} {}, ", balls[a].first, balls[b].first);
    }
    std::string raised;
    for (const Event& event : world.events())
      raised += fmt::format("{} {}, ", event.node, event.other);
    ASSERT_EQ(raised, expected) << world.tick();
    popped += world.events().size();
  }
  EXPECT_GT(popped, 50U);
}

}  // namespace
}  // namespace sinew::test
