#include <algorithm>
#include <cmath>

#include "scene/scenes.hpp"
#include "sinew/math/rotation.hpp"
#include "support/allocations.hpp"

namespace sinew::test {
namespace {

/// A built-in scene, with its keys and values by name.
struct Game {
  World world;

  Game(const std::string& name, uint32_t seed = 0) : world(loaded(name), seed) {}

  static const Scene& loaded(const std::string& name) {
    static const Scene arena = load_scene("arena").value();
    static const Scene fishing = load_scene("fishing").value();
    return name == "arena" ? arena : fishing;
  }
  void key(std::string_view name, bool down = true) {
    const auto keys = world.scene().keys();
    const auto found =
        std::find_if(keys.begin(), keys.end(), [&](const KeyBinding& k) { return k.key == name; });
    world.step(std::array{KeyEvent{static_cast<size_t>(found - keys.begin()), down}});
  }
  double value(std::string_view name) const {
    const auto names = world.scene().value_names();
    return world.value(
        static_cast<size_t>(std::find(names.begin(), names.end(), name) - names.begin()));
  }
  int count(std::string_view event) const {
    return static_cast<int>(std::count_if(world.events().begin(), world.events().end(),
                                          [&](const Event& e) { return e.name == event; }));
  }
  std::vector<Place> find(std::string_view name) const { return world.scene().find(name).value(); }
  Vec3 at(const Place& place) const { return world.matrix(place).translation(); }
};

/// Follows each place's largest change of velocity between ticks.
struct Jolts {
  std::vector<Place> places;
  std::vector<float> largest = std::vector<float>(places.size());
  std::vector<std::array<Vec3, 2>> last = std::vector<std::array<Vec3, 2>>(places.size());

  void watch(const Game& game) {
    for (size_t p = 0; p < places.size(); ++p) {
      const Vec3 now = game.at(places[p]);
      if (game.world.tick() > 2)
        largest[p] = std::max(largest[p], glm::length(now - 2.0F * last[p][1] + last[p][0]));
      last[p] = {last[p][1], now};
    }
  }
};

constexpr std::array strikes{"j", "l", "k"};

TEST(Arena, NoJointJoltsTwiceAsHardUnderRandomPressesAsWhenActionsPlaySingly) {
  Jolts singly{Game("arena").find("player/*")};
  for (const char* strike : strikes) {
    Game game("arena");
    for (int tick = 0; tick < 200; ++tick, singly.watch(game))
      tick == 30 ? game.key(strike) : game.world.step();
  }
  for_all(12, [&](Dice& dice) {
    Game game("arena");
    Jolts mashed{singly.places};
    const size_t rarity = std::array<size_t, 4>{3, 10, 40, 80}[dice.index(4)];
    for (int tick = 0; tick < 3600; ++tick, mashed.watch(game))
      dice.index(rarity) == 0 ? game.key(strikes[dice.index(3)]) : game.world.step();
    for (size_t j = 0; j < singly.places.size(); ++j)
      demand_near(mashed.largest[j], 0, 2 * singly.largest[j], singly.places[j].name);
  });
}

TEST(Arena, APressShowsWithinTwoTicksAndQueuedActionsPlayInOrder) {
  Game walking("arena");
  const Place hand = walking.find("player/LeftHand")[0];
  for (int phase = 0; phase < 64; ++phase, walking.world.step()) {
    Game pressed = walking;
    Game left = walking;
    pressed.key("j");
    pressed.world.step();
    left.world.step();
    left.world.step();
    EXPECT_GT(glm::distance(pressed.at(hand), left.at(hand)), 0.01) << phase;
  }
  std::string order;
  for (int tick = 0; tick < 300; ++tick) {
    tick < 4 ? walking.key(std::array{"k", "j", "l", "j"}[tick]) : walking.world.step();
    for (const Event& event : walking.world.events()) order += std::string(event.name) + ' ';
  }
  EXPECT_EQ(order, "kick jab cross jab ");
}

TEST(Arena, StandingStillLosesAPointForEachHurtAndRestartingGivesThemBack) {
  for (uint32_t seed = 0; seed < 8; ++seed) {
    Game game("arena", seed);
    game.key("s");
    const size_t allocations = allocation_count();
    int hurts = 0;
    for (int tick = 0; tick < 3600; ++tick) {
      game.world.step();
      hurts += game.count("hurt");
      ASSERT_EQ(game.value("health"), 5 - hurts);
      ASSERT_EQ(game.count("hit"), 0);
    }
    EXPECT_EQ(allocation_count(), allocations);
    EXPECT_EQ(hurts, 5);
    const Place head = game.find("player/Head")[0];
    EXPECT_LT(game.at(head).y, 0.3);
    game.key("r");
    for (int tick = 0; tick < 60; ++tick) game.world.step();
    EXPECT_EQ(game.value("health"), 5);
    EXPECT_GT(game.at(head).y, 1.4);
  }
}

TEST(Arena, TheSameSeedGivesTheSameGameAndAnotherSeedAnother) {
  const auto enemy = [](uint32_t seed) {
    Game game("arena", seed);
    for (game.key("s"); game.count("spawn") == 0;) game.world.step();
    return std::pair(game.at(game.find("enemies/0")[0]), game.world.checksum());
  };
  EXPECT_EQ(enemy(1), enemy(1));
  EXPECT_GT(glm::distance(enemy(1).first, enemy(2).first), 0.1);
}

TEST(Arena, EachActionStopsAnyEnemyIfItIsTimedToATenthOfASecond) {
  for (uint32_t seed = 0; seed < 12; ++seed) {
    Game game("arena", seed);
    for (game.key("s"); game.count("spawn") == 0;) game.world.step();
    std::array<int, 3> good_ticks{};
    for (; game.count("hurt") == 0; game.world.step()) {
      for (size_t s = 0; s < strikes.size(); ++s) {
        Game trial = game;
        trial.key(strikes[s]);
        for (int tick = 0; tick < 45 && trial.count("hit") + trial.count("hurt") == 0; ++tick)
          trial.world.step();
        good_ticks[s] += trial.count("hit");
      }
    }
    for (const int ticks : good_ticks) EXPECT_GE(ticks, 12) << seed;
  }
}

TEST(Arena, TheShippedRecordingPlaysAMinuteUnhurt) {
  Game game("arena");
  const Recording recording =
      Recording::load(SINEW_SOURCE "/scenes/arena/good-game.txt", game.world.scene()).value();
  while (game.world.tick() < 3600) game.world.step(recording.at(game.world.tick() + 1));
  EXPECT_EQ(game.value("health"), 5);
  EXPECT_GE(game.value("score"), 25);
}

TEST(Fishing, ThePoleAndTheMugKeepTheirRulesThroughAllGaitsAndKeys) {
  for_all(6, [](Dice& dice) {
    Game game("fishing");
    Game unbound = game;
    const auto place = [&](const char* name) { return game.find(name)[0]; };
    const std::array places{
        place("pole_handle"),    place("pole_tip"),           place("guide"),          place("mug"),
        place("angler/LeftArm"), place("angler/LeftForeArm"), place("angler/LeftHand")};
    Jolts bound_jolts{game.find("angler/*")};
    Jolts free_jolts = bound_jolts;
    for (int tick = 0; tick < 3600; ++tick) {
      const std::string_view key =
          dice.index(30) > 0 ? ""
                             : std::array{"1", "2", "3", "up", "up", "down", "b"}[dice.index(7)];
      const bool down = dice.index(3) > 0;
      key.empty() ? game.world.step() : game.key(key, down);
      key.empty() || key == "b" ? unbound.world.step() : unbound.key(key, down);
      bound_jolts.watch(game);
      free_jolts.watch(unbound);
      const Vec3 tip = game.at(places[1]);
      demand_near(glm::distance(game.at(places[0]), tip), 2, 1e-4, "the pole's length");
      demand_near((tip - game.at(places[2])) * Vec3{1, 0, 1}, Vec3{0}, 1e-4,
                  "the tip from the guide");
      demand(tip.y > game.at(places[0]).y && game.at(places[3]).y < tip.y,
             "the tip is above the handle and the mug");
      demand_near(game.world.matrix(places[3]).column(1), glm::normalize(tip - game.at(places[3])),
                  1e-3, "the mug's handle");
      demand(unbound.at(places[1]) == tip, "the hand does not feed back to the pole");
      demand_near(glm::distance(game.at(places[4]), game.at(places[5])), 0.28, 1e-5,
                  "the upper arm");
      demand_near(glm::distance(game.at(places[5]), game.at(places[6])), 0.25, 1e-5, "the forearm");
    }
    for (size_t j = 0; j < free_jolts.places.size(); ++j)
      demand_near(bound_jolts.largest[j], 0, 2 * free_jolts.largest[j], free_jolts.places[j].name);
  });
}

TEST(Fishing, ReelingStopsAtItsLimitsAndBindingTurnsTheHandToThePole) {
  Game game("fishing");
  const auto hold = [&](const char* key) {
    game.key(key);
    for (int tick = 0; tick < 400; ++tick) game.world.step();
    game.key(key, false);
    float sum = 0;
    for (int tick = 0; tick < 64; ++tick, game.world.step())
      sum += glm::distance(game.at(game.find("mug")[0]), game.at(game.find("pole_tip")[0]));
    return sum / 64;
  };
  EXPECT_NEAR(hold("down") - hold("up"), game.value("longest_line") - game.value("shortest_line"),
              0.05);

  const auto astray = [&] {
    float sum = 0;
    for (int tick = 0; tick < 64; ++tick, game.world.step()) {
      const Vec3 thumb =
          glm::normalize(game.world.matrix(game.find("angler/LeftHand")[0]).column(2));
      sum += std::acos(glm::dot(thumb, game.world.matrix(game.find("grip")[0]).column(1)));
    }
    return sum / 64;
  };
  const float before = astray();
  hold("b");
  EXPECT_LT(astray(), before / 2);
}

TEST_F(Scenes, NodesSitOnJointsAndConstraintsRunInTheOrderOfTheirNeeds) {
  World world = start(R"toml(
    [nodes.hero]
    rotate = [0, 90, 0]
    model = { file = "mannequin", play = "walk" }
    constraints.right = { type = "two_bone", joints = ["RightArm", "RightForeArm", "RightHand"], target = "cup" }
    constraints.left = { type = "chain", joints = ["LeftArm", "LeftForeArm", "LeftHand"], target = "shelf", limits = 170 }
    constraints.look = { type = "look_at", joints = ["Spine2", "Head"], target = { node = "hero", offset = [3, 1.6, 1] } }
    constraints.feet = { type = "feet", hips = "Hips", ground = "ramp", legs = [
      ["LeftUpLeg", "LeftLeg", "LeftFoot", "LeftToeBase"], ["RightUpLeg", "RightLeg", "RightFoot", "RightToeBase"]] }
    constraints.hair = { type = "spring_bones", joints = ["RightHandIndex1", "RightHandIndex3"], gravity = 1 }
    constraints.toe = { type = "copy", joint = "LeftToe_End", target = "ramp", position = false }
    [nodes]
    cup = { parent = "hero/LeftHand", translate = [0.05, 0, 0] }
    shelf = { parent = "hero/Hips", translate = [0, 0.3, 0.25] }
    ramp = { rotate = [0, 0, 10] })toml");
  const size_t allocations = allocation_count();
  run_to(world, 4);
  EXPECT_EQ(allocation_count(), allocations);
  demand_near(where(world, "hero/LeftHand"), where(world, "shelf"), 1e-3);
  demand_near(where(world, "hero/RightHand"), where(world, "cup"), 1e-4);
  demand_near(matrix(world, "hero/Head").column(2),
              glm::normalize(where(world, "hero") + Vec3{3, 1.6F, 1} - where(world, "hero/Head")),
              1e-4);
  demand_near(matrix(world, "hero/LeftToe_End").column(1), matrix(world, "ramp").column(1), 1e-4);
  EXPECT_NEAR(glm::dot(where(world, "hero/RightToeBase"), matrix(world, "ramp").column(1)), 0.025,
              0.002);
  EXPECT_GT(where(world, "hero/RightToeBase").y, 0.8);
}

TEST_F(Scenes, AModelHasBlendSpacesLayersAndStates) {
  World world = start(R"toml(
    values.pace = { keys = [[1, 0], [1, 1], [4, 1], [4, 2]] }
    timeline = { at = 6, queue = { node = "hero", clip = "left_cross" } }
    [nodes.hero.model]
    file = "mannequin"
    play = "idle"
    moves.go = { clips = [{ clip = "walk", at = 1 }, { clip = "run", at = 2 }], by = "pace", events.step = [0, 0.53] }
    moves.left_cross = { clip = "cross", mirror = true, layer = "upper", blend = 6 }
    layers.upper.mask = { Spine = 0.5, Spine2 = 1 }
    changes = { from = "idle", to = "go", when = "pace > 0" })toml");
  const auto speed = [&](double time) {
    const float z = where(run_to(world, time), "hero").z;
    return (where(run_to(world, time + 0.2), "hero").z - z) / 0.2;
  };
  EXPECT_EQ(speed(0.5), 0);
  EXPECT_NEAR(speed(2), 1.33 * 30 / 32, 0.01);
  EXPECT_NEAR(speed(6.2), 3.5, 0.02);
  EXPECT_GT(where(world, "hero/LeftHand").y, 1.3);
}

TEST_F(Scenes, AVolumeMeetsTheEarliestOtherOnceHoweverFastItIs) {
  World world = start(R"toml(
    values = { shields = 0, walls = 0, grazes = 0 }
    [nodes]
    wall = { translate = [-1, 0, 30], volume = { tag = "wall", radius = 0.01, to = [1, 0, 30] } }
    shield = { translate = [0, 0, 29.9], volume = { tag = "shield", radius = 0.01 }, visible = "t < 1.5" }
    ghost = { translate = [0, 0, "29.95 + t - 3"], volume = { radius = 0.2, meets.wall = "graze" } }
    [nodes.shots]
    repeat = 2
    spawn.every = 1
    fly = { to = "shield", speed = 1e5 }
    volume = { radius = 0.01, meets = { wall = "thud", shield = "clang" } }
    [[rules]]
    on = "thud"
    destroy = true
    count.walls = 1
    [[rules]]
    on = "clang"
    node = "shots"
    destroy = true
    count.shields = 1
    [[rules]]
    on = "graze"
    count.grazes = 1)toml");
  run_to(world, 4.5);
  EXPECT_EQ((std::array{world.value(0), world.value(1), world.value(2)}),
            (std::array{1.0, 3.0, 1.0}));
}

TEST_F(Scenes, SlipsInModelsAndGamePartsNameTheLineAndTheCause) {
  const std::string hero = "nodes.hero.model.file = 'mannequin'\n";
  for (const auto& [line, cause] : std::vector<std::pair<std::string, std::string>>{
           {"nodes.a.parent = 'hero/LeftHnad'",
            R"(no joint "LeftHnad" in mannequin; did you mean "LeftHand"?)"},
           {"nodes.a.surface = { of = 'hero', vertex = 99999 }",
            "no vertex 99999 in mannequin, which has"},
           {"nodes.a.spring = { from = 'hero', length = 1, mass = 0 }",
            "mass must be more than 0, not 0"},
           {"nodes.a.rod = { handle = 'hero', over = 'hero', length = 'z' }\nvalues.z = 0",
            "length must be more than 0"},
           {"nodes.hero.model.moves.x.clip = 'jba'",
            R"(no clip "jba" in mannequin; did you mean "jab"?)"},
           {"nodes.a.volume = { radius = 1, meets.x = 'y' }", R"(no volume has the tag "x")"},
           {"rules = { on = 'bonce' }",
            R"(nothing raises an event "bonce"; did you mean "bounce"?)"},
           {"rules = [{ on = 'a', event = 'b' }, { on = 'b', event = 'a' }]", "a cycle of rules"},
           {"nodes.hero.constraints.c = { type = 'copy', joint = 'Head', target = 'hat' "
            "}\nnodes.hat.parent = 'hero/Head'",
            "constraint c -> hat"}}) {
    const std::string message = refuse(hero + line);
    EXPECT_CONTAINS(message, cause);
    EXPECT_TRUE(message.starts_with("a.toml:2: ") || message.starts_with("a.toml:3: a cycle"))
        << message;
  }
}

}  // namespace
}  // namespace sinew::test
