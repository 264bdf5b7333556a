// Stances, moving solids, ledges, aiming, events and props, as scenes have them.

#include <fmt/format.h>

#include "scene/scenes.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew::test {
namespace {

class HeroScenes : public Scenes {
 protected:
  World hero_in(const std::string& rest) {
    return start("[nodes.p]\nmodel.file = 'mannequin'\n" + rest);
  }

  /// Runs on to a time, and returns the events of a name.
  static std::vector<Event> events_until(World& world, double time, std::string_view name) {
    std::vector<Event> found;
    while (world.time() < time) {
      world.step();
      std::copy_if(world.events().begin(), world.events().end(), std::back_inserter(found),
                   [&](const Event& event) { return event.name == name; });
    }
    return found;
  }
};

TEST_F(HeroScenes, AStanceComesAndGoesWithItsExpressionAndHasItsOwnSettings) {
  World world = hero_in(R"toml(
    [nodes.p.locomotion]
    velocity = [0, 0, 2]
    max_speed = "2 - (t > 7)"
    stances.crouch = { when = "(t > 2) * (t < 5)", height = 1.25, max_speed = 0.5 }
    [values]
    speed = "p.speed"
    stance = "p.stance")toml");
  for (const auto& [time, speed, stance] :
       {std::tuple(1.9, 2.0, 0), {4.9, 0.5, 1}, {6.9, 2.0, 0}, {9.0, 1.0, 0}}) {
    run_to(world, time);
    EXPECT_NEAR(world.value(0), speed, 0.01);
    EXPECT_EQ(world.value(1), stance);
    EXPECT_EQ(where(world, "p/head").y < 1.2, stance == 1);
  }
  EXPECT_CONTAINS(
      refuse("nodes.p = { model.file = 'mannequin', locomotion.stances.low.clips = 'idel' }"),
      "a.toml:1: no clip \"idel\"");
}

TEST_F(HeroScenes, ASolidMovesWithItsNodeItsShapeOrAValueAndCarriesAWalker) {
  for (
      const char* deck :
      {R"(translate = [0, "t", 0]
           rotate = [0, "45 * t", 0]
           shape = { type = "box", size = [4, 0.2, 4], solid = true })",
       R"(shape = { type = "box", size = [4, 0.2, 4], translate = [0, "t", 0], rotate = [0, "45 * t", 0], solid = true })",
       R"(translate = [0, "up", 0]
           rotate = [0, "45 * up", 0]
           shape = { type = "box", size = [4, 0.2, 4], solid = true }
           [values]
           up = 0
           [[rules]]
           set.up = "t")"}) {
    World world =
        hero_in(std::string("locomotion = {}\ntranslate = [0, 0.1, 1]\n[nodes.deck]\n") + deck);
    demand_near(where(run_to(world, 2), "p"), {1, 2.1F, 0}, 0.02);
    demand_near(matrix(world, "p").vector(z_axis), x_axis, 0.02);
  }
}

TEST_F(HeroScenes, AWarpToTheFarSideOfAFenceVaultsItOrSaysThatItCannot) {
  for (const double height : {0.75, 1.9}) {
    World world = hero_in(fmt::format(R"(locomotion = {{}}
      [nodes.fence]
      shape = {{ type = "box", size = [4, {}, 0.1], translate = [0, {}, 1.3], solid = true }}
      [[timeline]]
      at = 0
      warp = {{ node = "p", clip = "mannequin vault", to = [0, 0, 3] }})",
                                      height, height / 2));
    EXPECT_EQ(events_until(world, 3, "warp_failure").size(), height > 1 ? 1U : 0U);
    EXPECT_EQ(where(world, "p").z > 2.9, height < 1);
  }
}

TEST_F(HeroScenes, AWarpPutsAJointOnItsTarget) {
  World world = hero_in(R"(locomotion = {}
    [[timeline]]
    at = 1
    warp = { node = "p", clip = "jab", through = [{ to = [0.6, 1.3, 1.4], joint = "leftHand", time = 0.3 }] })");
  demand_near(where(run_to(world, 1.29), "p/leftHand"), {0.6F, 1.3F, 1.4F}, 0.03);
}

TEST_F(HeroScenes, ActionsPushCorrectFreezeAndSendAWalkerAndWalkersKeepApart) {
  World world = hero_in(R"(locomotion = {}
    [nodes.other]
    model.file = "mannequin"
    translate = [2.1, 0, 1.5]
    locomotion = {}
    [[timeline]]
    at = 1
    push = { node = "p", velocity = [3, 0, 0] }
    stop_time = { node = "p", seconds = 0.5 }
    [[timeline]]
    at = 3
    correct = { node = "p", by = [0, 0, 0.05] }
    [[timeline]]
    at = 4
    stop_at = { node = "p", to = [4, 0, 3], facing = [-1, 0, 0] })");
  demand_near(where(run_to(world, 1.45), "p"), Vec3{0}, 1e-6);
  EXPECT_GT(where(run_to(world, 2.9), "p").x, 0.4);
  EXPECT_NEAR(where(run_to(world, 3.1), "p").z, 0.05, 1e-4);
  EXPECT_EQ(events_until(world, 10, "arrival").size(), 1U);
  demand_near(where(world, "p"), {4, 0, 3}, 0.002);
  demand_near(matrix(world, "p").vector(z_axis), -x_axis, 0.01);
  EXPECT_GT(glm::distance(where(world, "other"), {2.1F, 0, 1.5F}), 0.05);
}

TEST_F(HeroScenes, FootstepsNameTheirFootAndSurfaceWhichRulesCanAskFor) {
  World world = hero_in(R"(locomotion.velocity = [0, 0, 1.4]
    model.moves.walk.events.jingle = 0.3
    [nodes.boards]
    shape = { type = "box", size = [4, 0.2, 20], translate = [0, 0, 14], material = "wood", solid = true }
    [materials]
    wood = {}
    [values]
    creaks = 0
    [[rules]]
    on = "footstep"
    foot = "left"
    surface = "wood"
    min_speed = 1
    count.creaks = 1)");
  double creaks = 0;
  for (const Event& event : events_until(world, 8, "footstep")) {
    const GroundContact& ground = event.ground.value();
    const bool on_boards = ground.point.z > 4;
    EXPECT_EQ(ground.surface, on_boards ? "wood" : "");
    EXPECT_EQ(event.other, on_boards ? "boards" : "");
    EXPECT_NEAR(ground.point.y, on_boards ? 0.1 : 0, 1e-4);
    EXPECT_EQ(ground.point.x > 0, ground.foot == 0U);
    creaks += on_boards && ground.foot == 0U ? 1 : 0;
  }
  EXPECT_GT(creaks, 3);
  EXPECT_EQ(world.value(0), creaks);
  EXPECT_EQ(events_until(world, 8 + 3 * 1.007, "jingle").size(), 3U);
}

TEST_F(HeroScenes, ExpressionsReadAClipsCurvesAndWindows) {
  World world = hero_in(R"(model.play = "idle"
    model.moves.kick = { blend = 0, windows.combo = [0.5, 0.7], curves.power = [[0, 0], [1, 4]] }
    [values]
    combo = "p.combo"
    power = "p.power"
    [[timeline]]
    at = 1
    queue = { node = "p", clip = "kick" })");
  for (const auto& [time, combo, power] :
       {std::tuple(0.5, 0, 0.0), {1.25, 0, 1.0}, {1.6, 1, 2.4}, {1.75, 0, 3.0}}) {
    EXPECT_EQ(run_to(world, time).value(0), combo);
    EXPECT_NEAR(world.value(1), power, 0.07);
  }
}

TEST_F(HeroScenes, AnAimPointsTheNodeOfAMuzzleAtItsTarget) {
  World world = hero_in(R"(locomotion = { velocity = [2, 0, 0], facing = 0 }
    model.layers.torso = { mask = "spine", play = "guard", model_space = true }
    model.moves.guard = { clip = "jab", layer = "torso", speed = 0.01, curves.armed = 1 }
    constraints.aim = { type = "aim", with = "muzzle", target = "mark", curve = "armed", max_turn = 150 }
    [nodes]
    pistol = { parent = "p/rightHand", rotate = [0, -90, 0] }
    muzzle = { parent = "pistol", translate = [0, 0.05, 0.2] }
    mark.translate = [5, 3, 12])");
  for (const double time : {1.0, 2.2, 3.5}) {
    const Affine muzzle = matrix(run_to(world, time), "muzzle");
    demand_near(muzzle.vector(z_axis), glm::normalize(Vec3{5, 3, 12} - muzzle.translation()),
                0.002);
  }
}

TEST_F(HeroScenes, APropFadesFromHolderToHolder) {
  World world = hero_in(R"toml(locomotion.velocity = [0, 0, 1]
    [nodes]
    holster = { parent = "p/hips", translate = [-0.2, 0, 0] }
    pistol = { translate = [-0.4, 0, 1], held = { by = ["p/rightHand", "holster"], which = "(t > 1) + (t > 2)", fade = 0.4 } })toml");
  Vec3 before = where(world, "pistol");
  for (const auto& [time, holder] : {std::pair(1.9, "p/rightHand"), {3.0, "holster"}}) {
    while (world.time() < time) {
      world.step();
      ASSERT_LT(
          glm::distance(where(world, "pistol"), std::exchange(before, where(world, "pistol"))),
          0.1);
    }
    demand_near(before, where(world, holder), 1e-4);
  }
}

TEST_F(HeroScenes, ARagdollTakesItsNodeAlongAndGetsUpWhetherItWalksOrNot) {
  for (const char* way : {"locomotion.velocity = [0, 0, '3 * (t < 2)']", "model.play = 'idle'",
                          "model.travel = false"}) {
    SCOPED_TRACE(way);
    World world = hero_in(std::string(way) + R"(
      ragdoll = { mass = 90, bodies = { leftHand = false, neck = { radius = 0.12, bend = [-10, 20] } } }
      [values]
      down = "p.down"
      [[timeline]]
      at = 1.5
      hit = { node = "p", at = "p/head", velocity = [3, 0, 0] }
      [[timeline]]
      at = 2
      collapse = { node = "p", velocity = [3, 1, 0] }
      [[timeline]]
      at = 7
      get_up = "p")");
    EXPECT_GT(where(run_to(world, 1.62), "p/head").x, 0.04);
    EXPECT_EQ(world.value(0), 0);
    EXPECT_EQ(events_until(world, 6, "came_to_rest").size(), 1U);
    EXPECT_EQ(world.value(0), 1);
    const Vec3 hips = where(world, "p/hips");
    EXPECT_LT(hips.y, 0.3);
    EXPECT_GT(hips.x, 1);
    EXPECT_LT(glm::distance(hips, where(world, "p")), 0.4);
    EXPECT_EQ(events_until(world, 12, "stood_up").size(), 1U);
    EXPECT_GT(where(world, "p/head").y, 1.5);
    EXPECT_LT(glm::distance(horizontal(hips), where(world, "p")), 0.6);
  }
  World early = hero_in("locomotion = {}\nragdoll = {}\n[[timeline]]\nat = 0\ncollapse = 'p'");
  EXPECT_LT(where(run_to(early, 2), "p/hips").y, 0.5);
  EXPECT_CONTAINS(refuse("nodes.p = { model.file = 'mannequin', ragdoll.bodies.Haed.radius = 1 }"),
                  "a.toml:1: ");
  EXPECT_CONTAINS(refuse("nodes.p.model.file = 'mannequin'\nkeys.k.collapse = 'p'"),
                  "a.toml:2: node \"p\" has no ragdoll");
}

TEST_F(HeroScenes, ThePlaygroundsPlayerVaultsClimbsAndCrouchesByKeysOrAGamepad) {
  const Scene scene = built_in("playground");
  const auto play = [&](const WorldPoint& from, const char* keys, double seconds) {
    World world(scene);
    const Recording input = Recording::load(folder.write("keys.txt", keys), scene).value();
    world.place(scene.find("player").value()[0], {from});
    while (world.time() < seconds) world.replay(input);
    return where(world, "player");
  };
  for (const char* keys :
       {"0.2 key_w down\n0.9 space down\n", "0.2 left_stick_y 0.7\n0.9 pad_a down\n"}) {
    const Vec3 end = play({3.4, 0, -0.4}, keys, 5.2);
    EXPECT_NEAR(end.y, 0.6, 0.01);
    EXPECT_GT(end.z, 6);
  }
  EXPECT_LT(play({-2.6, 0, 0}, "0.2 key_w down\n", 4).z, 1.5);
  EXPECT_GT(play({-2.6, 0, 0}, "0.2 key_w down\n0.3 key_c press\n", 4).z, 3);
  EXPECT_GT(play({-2.6, 0, 0}, "0.2 left_stick_y 1\n0.3 pad_b press\n", 4).z, 3);
  EXPECT_GT(glm::length(play(WorldPoint{0}, "0.5 key_k press\n", 8)), 0.5);
  EXPECT_NEAR(play({3.62, 0.1, 15.6}, "", 4.5).y, 1.4, 0.01);
  demand_near(play({-1, 0.2, -6}, "", 3), {0, 0.2F, -7}, 0.03);
}

}  // namespace
}  // namespace sinew::test
