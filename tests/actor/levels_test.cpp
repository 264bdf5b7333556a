#include <gtest/gtest.h>

#include "motion/performers.hpp"
#include "sinew/actor/actor.hpp"
#include "sinew/asset/compile.hpp"
#include "sinew/mannequin/mannequin.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "support/folder.hpp"

namespace sinew::test {
namespace {

class Levels : public testing::Test {
 protected:
  static const Character& hero() {
    static const Character character = compile(make_mannequin()).value();
    return character;
  }
  static ActorOptions options() {
    return {.animator = {.base = "walk",
                         .moves = {{.name = "walk", .events = {{"step", 0.2F}}},
                                   {.name = "guard", .clips = {{"jab"}}, .layer = "arms"}},
                         .layers = {{.name = "arms", .mask = {{"leftShoulder"}}, .base = "guard"}}},
            .constraints = {{"look", LookAtConstraint{}}, {"feet", FeetConstraint{}}}};
  }
  static Actor make(const ActorOptions& given) {
    Actor actor(ActorDescription::make(hero(), given).value());
    actor.set_target(0, {1000, 2, 1000});
    return actor;
  }
  static WorldGround slope(const WorldPoint& at) { return {0.3 * at.x, {-0.3F, 1, 0}}; }

  /// Returns actors at 1, 2, 3… metres from the origin.
  static std::vector<Actor> in_a_row(size_t count) {
    std::vector<Actor> actors(count, make(options()));
    for (size_t a = 0; a < count; ++a) actors[a].set_position({a + 1, 0, 0});
    return actors;
  }
  static size_t count_at(std::span<const Actor> actors, size_t level) {
    return std::ranges::count(actors, level, &Actor::level);
  }
};

TEST_F(Levels, RootMotionEventsAndHitVolumesAreTheSameAtEveryLevel) {
  for (const bool armed : {false, true}) {
    ActorOptions given = options();
    given.levels = default_levels(hero());
    given.levels->back().without.layers = true;
    if (armed) given.volumes = {{"fist", "leftIndexDistal", 0.1F}, {"boot", "rightToes", 0.1F}};
    Actor whole = make(given);
    Actor reduced = whole;
    size_t events = 0;
    size_t other_poses = 0;
    for (size_t s = 0; s < 400; ++s) {
      reduced.set_level(s / 60 % 5);
      for (Actor* actor : {&whole, &reduced}) actor->step(tick, slope);
      ASSERT_EQ(reduced.placement().origin, whole.placement().origin);
      ASSERT_EQ(reduced.animator().events().size(), whole.animator().events().size());
      events += whole.animator().events().size();
      other_poses += reduced.local_pose() == whole.local_pose() ? 0 : 1;
      for (size_t v = 0; v < given.volumes.size(); ++v)
        ASSERT_EQ(reduced.volume(v)->to.a, whole.volume(v)->to.a) << s;
    }
    EXPECT_GT(events, 4U);
    EXPECT_GT(other_poses, 250U);
  }
}

TEST_F(Levels, AChangeOfLevelFadesWhatItLeavesOut) {
  ActorOptions given = options();
  given.levels = {{10, 1, 0.3F, {.layers = true, .feet = true, .look = true}}};
  Actor actor = make(given);
  // With its clips stopped, only the level moves it.
  actor.animator().play_at(id(actor.animator(), "run"), 0.2F, 0, Transition::cut);
  actor.set_speed(0);
  actor.step(tick, slope);
  for (const size_t level : {1U, 0U}) {
    actor.set_level(level);
    const ModelPose start = actor.pose();
    float max_step = 0;
    float max_way = 0;
    for (int s = 0; s < 30; ++s) {
      const ModelPose before = actor.pose();
      actor.step(tick, slope);
      for (size_t j = 0; j < start.joints.size(); ++j) {
        max_step = std::max(max_step, glm::distance(before.joints[j].translation(),
                                                    actor.pose().joints[j].translation()));
        max_way = std::max(max_way, glm::distance(start.joints[j].translation(),
                                                  actor.pose().joints[j].translation()));
      }
    }
    EXPECT_GT(max_way, 0.2);
    // An even fade over a quarter of a second goes a fifteenth of the way in a step.
    EXPECT_LT(max_step, max_way / 8);
  }
}

TEST_F(Levels, AtALowerRateActorsTakeTurnsAndTheirPalettesAreThoseOfTheirPoses) {
  std::vector<Actor> actors = in_a_row(200);
  for (Actor& actor : actors) actor.set_level(3);
  const std::span<const SkinEntry> skin = hero().model->skin;
  std::vector<Affine> palettes(actors.size() * skin.size());
  std::vector<Affine> expected(skin.size());
  size_t all_posed = 0;
  step(actors, tick, {.palettes = palettes});
  for (int s = 0; s < 8; ++s) {
    step(actors, tick, {.palettes = palettes});
    const auto posed = std::ranges::count(actors, true, &Actor::posed);
    EXPECT_NEAR(posed, 50, 20);
    all_posed += posed;
    to_palette(skin, actors[7].pose(), expected);
    for (size_t e = 0; e < skin.size(); ++e)
      EXPECT_NO_THROW(demand_near(palettes[7 * skin.size() + e], expected[e], 1e-5));
  }
  EXPECT_EQ(all_posed, 2 * actors.size());
}

TEST_F(Levels, AreChosenByDistanceSizeAndImportanceAndDoNotWaver) {
  const std::vector<DetailLevel> levels = default_levels(hero());
  std::vector<Actor> actors = in_a_row(150);
  choose_levels(actors, {});
  for (size_t a = 0; a < actors.size(); ++a)
    EXPECT_EQ(actors[a].level(), std::ranges::count_if(levels, [&](const DetailLevel& level) {
                return level.distance <= static_cast<float>(a + 1);
              }));

  const std::span one = std::span(actors).first(1);
  const auto level_at = [&](float share, float scale = 1, float importance = 1) {
    one[0].place({{levels[1].distance * share, 0, 0}, no_rotation, Vec3{scale}});
    choose_levels(one, {.importance = {&importance, 1}});
    return one[0].level();
  };
  EXPECT_EQ(level_at(0.95F), 1U);
  EXPECT_EQ(level_at(1.01F), 2U);
  EXPECT_EQ(level_at(0.95F), 2U);
  EXPECT_EQ(level_at(0.85F), 1U);
  EXPECT_EQ(level_at(1.2F, 3), 0U);
  EXPECT_EQ(level_at(1.2F, 1, 3), 0U);
  EXPECT_EQ(level_at(0, 1, 0), 4U);
}

TEST_F(Levels, ABudgetGoesToTheNearestAndBoundsHowManyArePosed) {
  size_t last_whole = 0;
  for (const float budget : {0.0F, 200.0F, 400.0F, 1000.0F}) {
    std::vector<Actor> actors = in_a_row(1000);
    choose_levels(actors, {.budget = budget});
    // Distances within about 2% of each other count as the same.
    for (size_t a = 0; a < 950; ++a)
      ASSERT_LE(actors[a].level(), actors[a + 1 + a / 25].level()) << budget;
    const size_t whole = count_at(actors, 0);
    EXPECT_LE(whole, budget);
    EXPECT_TRUE(budget == 0 ? count_at(actors, 4) == actors.size() : whole > last_whole) << budget;
    last_whole = whole;
  }
  EXPECT_EQ(last_whole, 1000U);
}

TEST_F(Levels, FaultyOnesAreRefused) {
  const auto refusal = [](std::vector<DetailLevel> levels) {
    return std::string(
        ActorDescription::make(hero(), {.levels = std::move(levels)}).error().what());
  };
  EXPECT_CONTAINS(refusal({{10}, {5}}), "level of detail 2: its distance");
  EXPECT_CONTAINS(refusal({{10, 0}}), "level of detail 1: its period");
  EXPECT_THROW(make(options()).set_level(5), std::invalid_argument);
}

}  // namespace
}  // namespace sinew::test
