// A C host that runs the phases of a step itself gets what a C++ one does.

#include <cstring>

#include <gtest/gtest.h>

#include "sinew.h"
#include "sinew/sinew.hpp"

namespace sinew::test {
namespace {

class CPhases : public testing::Test {
 protected:
  static constexpr float tick = 1.0F / 60;

  CPhases() { check(sinew_character_load("mannequin", nullptr, 0, &character)); }
  ~CPhases() override {
    sinew_description_free(description);
    sinew_character_free(character);
  }

  static void check(SinewStatus status) { ASSERT_EQ(status, SINEW_OK) << sinew_last_error(); }

  static void expect_pose(const SinewActor* actor, const Actor& expected) {
    const std::vector<Affine>& joints = expected.pose().joints;
    std::vector<SinewMatrix> matrices(joints.size());
    check(sinew_actor_model_pose(actor, matrices.data(), matrices.size()));
    for (size_t j = 0; j < joints.size(); ++j) {
      const auto& rows = matrices[j].rows;
      EXPECT_EQ(Vec3(rows[0][3], rows[1][3], rows[2][3]), joints[j].point(Vec3{0})) << j;
    }
  }

  const Character hero = load_character("mannequin").value();
  SinewCharacter* character = nullptr;
  SinewDescription* description = nullptr;
};

TEST_F(CPhases, ThePhasesMakeAStepAndTheAnimatorTakesOverFromAHostsPose) {
  const SinewActorOptions options{.size = sizeof options, .base = "walk"};
  check(sinew_description_create(character, &options, &description));
  SinewActors* actors = nullptr;
  check(sinew_actors_create(description, 1, &actors));
  SinewActor* actor = sinew_actors_at(actors, 0);
  Actor expected(ActorDescription::make(hero, {.animator = {.base = "walk"}}).value());
  std::vector<SinewTransform> rest(hero.skeleton.size());
  check(sinew_character_rest_pose(character, rest.data(), rest.size()));
  for (int step = 0; step < 30; ++step) {
    check(sinew_actor_animate(actor, tick));
    check(sinew_actor_move(actor));
    check(sinew_actor_simulate(actor, nullptr));
    check(sinew_actor_constrain(actor, nullptr));
    check(sinew_actor_finish(actor));
    expected.step(tick);
    if (step != 25) continue;
    check(sinew_actor_set_pose(actor, rest.data(), rest.size()));
    check(sinew_actor_take_over(actor, 0.3F));
    expected.set_pose(hero.skeleton.rest_pose());
    expected.take_over(0.3F);
  }
  expect_pose(actor, expected);

  SinewVec3 travel{};
  float turn = 1;
  check(sinew_actor_root_motion(actor, &travel, &turn));
  EXPECT_GT(travel.z, 0.01F);
  EXPECT_EQ(turn, 0);
  std::vector<Affine> palette(hero.model->skin.size());
  std::vector<SinewMatrix> given(palette.size());
  expected.write_palette(palette);
  check(sinew_actor_palette(actor, given.data(), given.size()));
  EXPECT_EQ(std::memcmp(given.data(), palette.data(), given.size() * sizeof(SinewMatrix)), 0);
  sinew_actors_free(actors);
}

TEST_F(CPhases, AWalkerFollowsTheHostsCapsule) {
  check(sinew_description_create_walking(character, nullptr, &description));
  SinewWalker* walker = nullptr;
  check(sinew_walker_create(description, nullptr, &walker));
  SinewColliders* floor = nullptr;
  const SinewShape plane{.size = sizeof plane, .kind = SINEW_PLANE};
  check(sinew_colliders_create(&plane, 1, &floor));
  const SinewSolids solids{.size = sizeof solids, .colliders = floor};
  const SinewWalkerInput input{.velocity = {0, 0, 1.4F}};
  SinewCapsuleState capsule{.velocity = input.velocity, .grounded = 1};
  size_t footsteps = 0;
  for (int step = 0; step < 180; ++step) {
    capsule.position.z += 1.4 * tick;
    check(sinew_walker_follow(walker, &capsule, &input, &solids, tick));
    footsteps += sinew_walker_event_count(walker);
  }
  SinewPlacement placement{};
  check(sinew_actor_placement(sinew_walker_actor(walker), &placement));
  EXPECT_NEAR(placement.position.z, 4.2, 0.05);
  // A walk takes about two steps a second.
  EXPECT_NEAR(static_cast<double>(footsteps), 6, 1);
  SinewWalkerMotion motion{.leads = 1};
  check(sinew_walker_motion(walker, &motion));
  EXPECT_EQ(motion.leads, 0);
  sinew_walker_free(walker);
  sinew_colliders_free(floor);
}

}  // namespace
}  // namespace sinew::test
