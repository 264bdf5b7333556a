// Many models in one scene: shared descriptions, waves of constraints, and levels of detail.

#include <fmt/format.h>

#include "runtime/inside.hpp"
#include "scene/scenes.hpp"
#include "support/allocations.hpp"
#include "support/threads.hpp"

namespace sinew::test {
namespace {

/// Each watcher looks at the hand of its own walker, which reaches for a point.
const std::string pairs = R"toml(
  [nodes.eye]
  [nodes.floor]
  shape = { type = "box", size = [500, 0.2, 500], solid = true }

  [groups.pair.nodes.walker]
  model = { file = "mannequin", play = "walk", speed = "1 + 0.1 * sin(t)" }
  constraints.feet = { type = "feet" }
  constraints.arm = { type = "two_bone", joints = ["leftUpperArm", "leftLowerArm", "leftHand"], target = ["sin(t)", 2, 0] }

  [groups.pair.nodes.torch]
  parent = "walker/leftHand"

  [groups.pair.nodes.watcher]
  translate = [0.5, 0, -1]
  model = { file = "mannequin", play = "idle" }
  constraints.look = { type = "look_at", target = "walker/leftHand" }

  [nodes.pairs]
  use = "pair"
  repeat = 70
  translate = ["2 * i", 0, 0]
  )toml";

const Actor& actor_at(const World& world, size_t index) {
  return *world.actor(world.scene().actors().at(index));
}

TEST_F(Scenes, TheCopiesOfARepeatShareADescription) {
  const World world = start(pairs);
  EXPECT_EQ(&data_of(actor_at(world, 0).description()),
            &data_of(actor_at(world, 138).description()));
  EXPECT_NE(&data_of(actor_at(world, 0).description()), &data_of(actor_at(world, 1).description()));
}

TEST_F(Scenes, AConstraintSeesWhatAnotherModelsDidInTheSameTickOnAnyThreads) {
  World world = start(pairs);
  World threaded = world;
  for (int tick = 0; tick < 20; ++tick) {
    const size_t before = allocation_count();
    world.step();
    ASSERT_EQ(allocation_count(), before);
    threaded.step({}, on_threads(2));
    ASSERT_EQ(threaded.checksum(), world.checksum());
  }
  const Character& hero = actor_at(world, 0).description().character();
  const size_t head = hero.joint_id("head").value();
  for (size_t pair = 0; pair < 70; pair += 23) {
    const WorldPoint hand =
        actor_at(world, 2 * pair).joint(hero.joint_id("leftHand").value()).origin;
    const WorldMatrix eyes = actor_at(world, 2 * pair + 1).joint(head);
    const Vec3 looks =
        eyes.rotation() * glm::conjugate(hero.skeleton.rest_in_model(head).rotation) * hero.forward;
    EXPECT_NO_THROW(demand_near(looks, glm::normalize(Vec3{hand - eyes.origin}), 1e-3)) << pair;
  }
}

TEST_F(Scenes, DetailGivesFarModelsLowerLevelsAndLeavesHitVolumesAsTheyAre) {
  const std::string armed = pairs + R"toml(
    [groups.pair.nodes.flame]
    parent = "torch"
    volume = { radius = 0.1 }
    )toml";
  World whole = start(armed);
  World reduced = start(armed + "[detail]\nviewer = 'eye'");
  for (int tick = 0; tick < 90; ++tick) {
    whole.step();
    const size_t before = allocation_count();
    reduced.step();
    ASSERT_EQ(allocation_count(), before);
    ASSERT_EQ(reduced.volumes().back().capsule.a, whole.volumes().back().capsule.a);
  }
  EXPECT_EQ(actor_at(reduced, 1).level(), 0U);
  EXPECT_EQ(actor_at(reduced, 139).level(), 4U);
  EXPECT_NE(actor_at(reduced, 139).local_pose(), actor_at(whole, 139).local_pose());
}

TEST_F(Scenes, DetailTakesItsOwnLevelsABudgetAndImportance) {
  const std::string text = R"toml(
    [detail]
    viewer = [0, 0, 0]
    levels = [{ distance = 5, period = 3, without = ["look"] }]
    [nodes.row]
    repeat = 3
    translate = ["4 + 4 * i", 0, 0]
    importance = "1 + 9 * (i == 2)"
    model = { file = "mannequin" }
    )toml";
  const auto levels = [&](const std::vector<std::string>& overrides) {
    World world = start(text, overrides);
    world.step();
    return fmt::format("{}{}{}", actor_at(world, 0).level(), actor_at(world, 1).level(),
                       actor_at(world, 2).level());
  };
  EXPECT_EQ(levels({}), "010");
  EXPECT_EQ(levels({"detail.budget=2.1"}), "110");
  EXPECT_EQ(levels({"detail.budget=3"}), "000");
  EXPECT_CONTAINS(refuse(replaced(text, "look", "loko")), "a.toml:4:");
  EXPECT_CONTAINS(refuse("[nodes.a]\nimportance = 2"), "a.toml:2: importance is for");
}

TEST_F(Scenes, AnExpressionThatTurnsNanIsToldOfOnceWithItsLine) {
  World world = start("[nodes.a]\nrepeat = 3\n\ntranslate = [0, 'sqrt(0.1 - t)', 'sqrt(t)']");
  const World first = world;
  EXPECT_TRUE(run_to(world, 0.09).take_warnings().empty());
  const std::vector<std::string> warnings = run_to(world, 0.5).take_warnings();
  ASSERT_EQ(warnings.size(), 1U);
  EXPECT_CONTAINS(warnings[0], "a.toml:4: \"sqrt(0.1 - t)\" is not a number at 0.116667 s");
  world = first;
  EXPECT_TRUE(run_to(world, 1).take_warnings().empty());
}

TEST_F(Scenes, KeysThatWereRenamedStillOpen) {
  const std::string text = R"toml(
    [nodes.a]
    model = { file = "mannequin" }
    constraints.look = { type = "look_at", target = [5, 1, 1], max_turn = 20 }
    constraints.arm = { type = "chain", joints = ["leftUpperArm", "leftLowerArm", "leftHand"], target = [0, 3, 0], limits = { hinge = [0, 0, 1], min = -5, max = 10 } }
    )toml";
  const std::string old = replaced(
      replaced(replaced(text, "max_turn", "most_turn"), "min =", "least ="), "max =", "most =");
  const auto pose = [](const World& world) { return actor_at(world, 0).local_pose(); };
  EXPECT_EQ(pose(start(old)), pose(start(text)));
  const LocalPose wider = pose(start(text, {"nodes.a.constraints.look.max_turn=40"}));
  EXPECT_NE(wider, pose(start(text)));
  EXPECT_EQ(pose(start(old, {"nodes.a.constraints.look.most_turn=40"})), wider);
}

}  // namespace
}  // namespace sinew::test
