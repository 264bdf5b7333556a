// What other characters, a host and a network do to a walker.

#include "locomotion/heroes.hpp"

namespace sinew::test {
namespace {

using Kind = LocomotionEvent::Kind;

TEST_P(Heroes, SlidePastOrPushOneAnotherByTheirMasses) {
  const double both = 2 * playable().capsule().radius;
  // Returns where the two end, after one has run at the other.
  const auto meet = [&](double aside, float mass) {
    start_at(WorldPoint{0}, floor);
    Locomotion other(playable(), {{human(aside), 0, human(2)}});
    other.set_settings({.mass = mass});
    double nearest = HUGE_VAL;
    for (int tick = 0; tick < 200; ++tick) {
      keep_apart(std::array{&*hero, &other}, walk_tick);
      hero->step({z_axis * 3.0F * size}, floor, walk_tick);
      other.step({}, floor, walk_tick);
      nearest = std::min(nearest, glm::distance(place(), other.capsule().position));
    }
    EXPECT_TRUE(mass == 0 || nearest > both - human(0.01)) << nearest;
    return std::pair(place().z / size, other.capsule().position.z / size);
  };
  EXPECT_GT(meet(0.15, 75).first, 7);
  EXPECT_GT(meet(0, 75).second, 3.5);
  EXPECT_LT(meet(0, 1e5F).second, 2.05);
  EXPECT_EQ(meet(0, 0).second, 2);
}

TEST_F(Walking, ACrowdThatIsPressedIntoACornerDoesNotOverlap) {
  ColliderList list;
  list.add_plane(WorldPoint{0});
  list.add_plane({0, 0, 2}, -z_axis);
  list.add_plane({2, 0, 0}, -x_axis);
  const Colliders corner(list);
  std::vector<Locomotion> crowd;
  crowd.reserve(16);
  for (int w = 0; w < 16; ++w)
    crowd.emplace_back(playable(), WorldTransform{{-(w % 4), 0, -w / 4}});
  const std::vector<LocomotionInput> inputs(crowd.size(), {{1.5F, 0, 1.3F}});
  double nearest = HUGE_VAL;
  for (int tick = 0; tick < 400; ++tick) {
    keep_apart(crowd, walk_tick);
    step(crowd, inputs, corner, walk_tick);
    for (const Locomotion& a : crowd) {
      for (const Locomotion* b = crowd.data(); b != &a; ++b)
        nearest = std::min(nearest, glm::distance(a.capsule().position, b->capsule().position));
    }
  }
  EXPECT_GT(nearest, 1.8 * playable().capsule().radius);
}

TEST_P(Heroes, StaggerFromAPushWithoutTurning) {
  start_at(WorldPoint{0}, floor);
  hero->push(-z_axis * 3.0F * size);
  int steps = 0;
  run(floor, {}, 2, [&] { steps += raised(Kind::footstep) ? 1 : 0; });
  EXPECT_LT(place().z, -human(0.45));
  EXPECT_GT(steps, 0);
  EXPECT_NEAR(hero->heading(), 0, 0.01);
  EXPECT_EQ(hero->velocity(), Vec3{0});
}

TEST_P(Heroes, GoOnAfterAStopOfTimeAsIfThereHadBeenNone) {
  start_at(WorldPoint{0}, floor);
  const LocomotionInput input{z_axis * playable().run_speed()};
  run(floor, input, 1.5F);
  Locomotion twin = *hero;
  const WorldPoint toe = at("leftToes");
  hero->stop_time(0.1F);
  run(floor, input, 0.1F, [&] { ASSERT_EQ(at("leftToes"), toe); });
  hero->step(input, floor, 0);
  run(floor, input, 1, [&] {
    twin.step(input, floor, walk_tick);
    ASSERT_LT(glm::distance(at("leftToes"), twin.actor().joint(joint("leftToes")).origin), 1e-4);
  });
}

TEST_P(Heroes, TakeACorrectionWithNoLossOfStride) {
  start_at(WorldPoint{0}, floor);
  const LocomotionInput input{z_axis * playable().run_speed()};
  run(floor, input, 2);
  for (const float degrees : {0.0F, 90.0F, 200.0F}) {
    Locomotion twin = *hero;
    const Vec3 offset = bearing(degrees) * 0.05F;
    hero->correct(offset);
    const auto gap = [&](const char* name) {
      return at(name) - twin.actor().joint(joint(name)).origin;
    };
    WorldPoint before{0};
    run(floor, input, 0.25F, [&] {
      twin.step(input, floor, walk_tick);
      ASSERT_EQ(hero->velocity(), twin.velocity());
      ASSERT_LT(glm::distance(place() - twin.capsule().position, WorldPoint{offset}), 1e-4);
      // Matching may rightly choose another frame from the new place.
      if (playable().matching() == nullptr) {
        ASSERT_LT(glm::distance(gap("leftToes"), std::exchange(before, gap("leftToes"))), 0.015);
      }
    });
    run(floor, input, 0.6F);
  }
}

TEST_P(Heroes, StopAtAPointAndAFacingWithNoCreeping) {
  int round = 0;
  for (const float distance : {0.01F, 0.15F, 0.6F, 2.0F, 7.0F}) {
    for (const float speed : {playable().walk_speed(), playable().run_speed()}) {
      SCOPED_TRACE(testing::Message() << distance << " m at " << speed);
      start_at(WorldPoint{0}, floor);
      if (++round % 3 == 0) run(floor, {z_axis * speed}, 1);
      const WorldPoint goal =
          place() + WorldPoint{bearing(static_cast<float>(77 * round)) * distance * size};
      const Vec3 facing = bearing(static_cast<float>(130 * round));
      hero->stop_at(StopTarget{goal, facing, speed});
      int ticks = 0;
      int creeping = 0;
      for (; !raised(Kind::arrival) && ticks < 1000; ++ticks) {
        const WorldPoint before = place();
        hero->step({x_axis}, floor, walk_tick);
        creeping +=
            place() != before && glm::distance(place(), before) < human(0.05) * walk_tick ? 1 : 0;
      }
      EXPECT_LT(static_cast<float>(ticks) * walk_tick, distance * size / speed + 3.5F);
      EXPECT_LT(creeping, 20);
      const WorldPoint stopped = place();
      run(floor, {}, 1.5F);
      EXPECT_EQ(place(), stopped);
      EXPECT_LT(glm::distance(stopped, goal), 0.002);
      EXPECT_GT(glm::dot(bearing(hero->heading() / radians(1)), facing), std::cos(radians(1)));
      const Vec3 body{(at("leftFoot") + at("rightFoot")) / 2.0 - goal};
      EXPECT_LT(glm::length(horizontal(body)), human(0.15));
    }
  }
}

TEST_P(Heroes, DriveARemoteCopyWithTenSmallStatesASecond) {
  static_assert(sizeof(RemoteState) < 100);
  const Colliders level = level_with({{{40, 0.8F, 0.1F}, {0, 0.4, 9}}});
  start_at(WorldPoint{0}, level);
  Locomotion copy(playable(), {{1, 0, 0}});
  LocomotionInput told;
  double farthest = 0;
  double highest = 0;
  int unlike = 0;
  for (int tick = 0; tick < 600; ++tick) {
    const Vec3 velocity =
        tick < 560 ? bearing(static_cast<float>(tick / 50 % 2 * 30 - 15)) * (2.5F * size) : Vec3{0};
    if (const std::optional<Ledge> ledge = hero->find_ledge(level, velocity))
      hero->traverse(*ledge);
    hero->set_stance(tick > 400 && tick < 480 ? 1 : 0);
    hero->step({velocity, {}, tick == 40}, level, walk_tick);
    copy.step(told, level, walk_tick);
    if (tick % 6 == 0) told = copy.receive(hero->remote_state()).value();
    const WorldPoint hips = copy.actor().joint(joint("hips")).origin;
    if (tick > 100) farthest = std::max(farthest, glm::distance(hips, at("hips")));
    if (std::abs(hips.z - human(9)) < human(0.1)) highest = std::max(highest, hips.y);
    unlike += copy.stance() != hero->stance() ? 1 : 0;
  }
  EXPECT_GT(place().z, human(12));
  EXPECT_GT(highest, human(1));
  EXPECT_LT(farthest, human(0.4));
  EXPECT_LT(unlike, 14);
  EXPECT_LT(glm::distance(copy.capsule().position, place()), 0.02);

  for (const RemoteState& bad :
       {RemoteState{.position = WorldPoint{NAN}}, {.action = 100000}, {.stance = 9}})
    EXPECT_FALSE(copy.receive(bad));
}

}  // namespace
}  // namespace sinew::test
