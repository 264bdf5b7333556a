// Solids, locomotion, input and the third-person camera, as scenes have them.

#include "scene/scenes.hpp"
#include "sinew/math/bounds.hpp"
#include "support/allocations.hpp"

namespace sinew::test {
namespace {

constexpr const char* walker = R"(
  [nodes.hero]
  model = { file = "mannequin" }
  locomotion = { velocity = [0, 0, 1.2] }
)";

TEST_F(Scenes, AWalkerClimbsSolidStairsAndRaisesFootsteps) {
  World world = start(walker + std::string(R"toml(
    [nodes.stairs]
    repeat = 5
    shape = { type = "box", size = [2, "0.3 * (i + 1)", 9], translate = [0, 0, "6.5 + 0.3 * i"], solid = true })toml"));
  size_t footsteps = 0;
  while (world.time() < 5) {
    world.step();
    footsteps += world.events().size();
  }
  EXPECT_NEAR(where(world, "hero").y, 0.75, 0.01);
  EXPECT_NEAR(where(world, "hero").z, 5.8, 0.1);
  EXPECT_GT(footsteps, 7U);
  world.place(world.scene().actors()[0], {{9, 0, 0}});
  world.step();
  demand_near(where(world, "hero"), {9, 0, 0}, 0.01);
}

TEST_F(Scenes, AWalkerTakesAFacingAJumpAndAWarp) {
  World world = start(walker + std::string(R"([[timeline]]
    at = 4
    warp = { node = "hero", clip = "jab", to = [1, 0, 5], time = 0.4 })"),
                      {"nodes.hero.locomotion.facing=90", "nodes.hero.locomotion.jump='t > 1'"});
  EXPECT_GT(where(run_to(world, 1.35), "hero").y, 0.5);
  demand_near(matrix(run_to(world, 3), "hero").vector(z_axis), x_axis, 1e-3);
  demand_near(where(run_to(world, 4.45), "hero"), {1, 0, 5}, 0.03);
}

TEST_F(Scenes, BodiesAndFeetMeetSolidsAndAFloorReplacesTheGround) {
  World world = start(R"([nodes]
    floor.shape = { type = "plane", size = 20, translate = [0, -1, 0], solid = true }
    rock.shape = { type = "box", size = [1, 0.3, 1], translate = [0.52, -1, 0], solid = true }
    ball = { translate = [5, 2, 0], body = { radius = 0.25 } }
    hero = { translate = [0, -1, 0], model = { file = "mannequin", play = "idle" }, constraints.feet.type = "feet" })");
  run_to(world, 5);
  EXPECT_NEAR(where(world, "ball").y, -0.75, 1e-3);
  EXPECT_NEAR(where(world, "hero/leftFoot").y - where(world, "hero/rightFoot").y, 0.15, 0.01);
}

TEST_F(Scenes, ASolidThatCannotMoveAsOneBodyIsRefused) {
  const std::string solid = "nodes.a = { shape = { type = 'box', solid = true }, ";
  EXPECT_CONTAINS(refuse(solid + "scale = ['t', 1, 1] }"),
                  "a.toml:1: \"a\" cannot be solid, since it has a size that changes");
  EXPECT_CONTAINS(refuse(solid + "parent = 'b' }\nnodes.b.body = {}"), "since \"b\" has body");
  EXPECT_CONTAINS(refuse(solid + "scale = 'k' }\nvalues.k = 1\nkeys.j.set.k = 2"),
                  "has a size that changes");
  EXPECT_CONTAINS(refuse(walker, {"nodes.hero.locomotion.clips.idle=idel"}),
                  "did you mean \"idle\"");
}

TEST_F(Scenes, AStickHoldsItsPositionAndTheMouseMovesForOneTick) {
  World world = start(R"(values = { stick = "left_stick_x", sum = 0, high = 0 }
    keys.shift.hold = "high"
    rules = [{ count.sum = "mouse_x" }])");
  const auto load = [&](const char* text) {
    return Recording::load(folder.write("keys.txt", text), world.scene());
  };
  const Recording input =
      load("0.1 left_stick_x -0.5\n0.1 mouse_x 3\n0.1 mouse_x 4\n0.2 Shift down\n1 mouse_y 1")
          .value();
  while (world.time() < 0.5) world.replay(input);
  EXPECT_EQ((std::array{world.value(0), world.value(1), world.value(2)}),
            (std::array{-0.5, 7.0, 1.0}));
  EXPECT_CONTAINS(input.warnings()[0], "keys.txt:5: the scene has no axis \"mouse_y\"");
  EXPECT_CONTAINS(load("0 left_stick_x 2").error().what(),
                  "keys.txt:1: left_stick_x takes a number from -1 to 1");
  EXPECT_CONTAINS(load("0 left_stik_x 1").error().what(), "did you mean \"left_stick_x\"");
}

TEST_F(Scenes, AThirdPersonCameraTurnsAndStaysOutOfWalls) {
  World world = start(R"([nodes]
    hero.translate = [0, 1, 0]
    wall.shape = { type = "box", size = [1, 9, 20], translate = [2, 0, 0], solid = true }
    camera = { camera = {}, third_person = { node = "hero", pitch = 0, turn = [90, 0] } })");
  demand_near(where(world, "camera"), {0, 1, -4}, 1e-4);
  demand_near(where(run_to(world, 1), "camera"), {1.3F, 1, 0}, 0.01);
  demand_near(matrix(world, "camera").vector(-z_axis), -x_axis, 1e-3);
  demand_near(where(run_to(world, 3), "camera"), {-4, 1, 0}, 0.1);
}

/// Presses and releases keys, and now and then turns the camera.
void step_at_random(World& world, std::mt19937& random) {
  const Scene& scene = world.scene();
  const auto axis = static_cast<size_t>(
      std::find(scene.axes().begin(), scene.axes().end(), "right_stick_x") - scene.axes().begin());
  if (random() % 60 == 0) world.move_axis({axis, static_cast<float>(random() % 3) - 1});
  // The first seven move it, and the last ones start actions.
  const KeyEvent event{random() % (random() % 40 == 0 ? scene.keys().size() : 7),
                       random() % 2 == 0};
  world.step(std::span(&event, random() % 8 == 0 ? 1 : 0));
}

TEST_F(Scenes, AnHourInThePlaygroundNeverLeavesItOrSticks) {
  World world(built_in("playground"));
  const Place player = world.scene().actors()[0];
  const std::vector<Place> joints = world.scene().find("player/*").value();
  std::mt19937 random(3);
  Bounds all;
  world.step();
  const size_t allocations = allocation_count();
  for (int minute = 0; minute < 60; ++minute) {
    Bounds visited;
    for (int tick = 0; tick < 3600; ++tick) {
      step_at_random(world, random);
      visited.add(world.matrix(player).translation());
      all.add(world.matrix(joints[random() % joints.size()]).translation());
      ASSERT_TRUE(std::isfinite(glm::length(world.matrix(joints.back()).translation())));
    }
    EXPECT_GT(visited.diagonal(), 2) << minute;
  }
  EXPECT_EQ(allocation_count(), allocations);
  EXPECT_TRUE(glm::all(glm::lessThan(all.max, Vec3{16, 5, 22})) &&
              glm::all(glm::greaterThan(all.min, Vec3{-16, -0.3F, -14})));
  EXPECT_GT(all.diagonal(), 40);
  EXPECT_EQ(world.take_warnings(), std::vector<std::string>{});
}

TEST_F(Scenes, ThePlaygroundRollsBack) {
  World world(built_in("playground"));
  std::mt19937 random(5);
  Snapshot snapshot;
  for (int round = 0; round < 10; ++round) {
    world.save(snapshot);
    World again(world.scene());
    again.restore(snapshot).value();
    std::mt19937 same = random;
    for (int tick = 0; tick < 200; ++tick) {
      step_at_random(world, random);
      step_at_random(again, same);
    }
    ASSERT_EQ(again.checksum(), world.checksum());
  }
}

}  // namespace
}  // namespace sinew::test
