#include "sinew/physics/colliders.hpp"

#include <gtest/gtest.h>

#include "sinew/math/rotation.hpp"
#include "sinew/physics/body.hpp"
#include "sinew/physics/mover.hpp"
#include "support/property.hpp"

namespace sinew::test {
namespace {

/// Returns the distance from a point to a box at the origin.
double distance_to_box(const WorldPoint& point, Vec3 size) {
  return glm::length(glm::max(glm::abs(point) - WorldPoint{size / 2.0F}, 0.0));
}

TEST(Colliders, ARayMeetsEachShapeWhereGeometrySays) {
  ColliderList list;
  list.add_plane({0, -2, 0});
  list.add_sphere({10, 0, 0}, 1);
  list.add_capsule({{20, 0, -1}, {20, 0, 1}, 0.5F});
  list.add_box({2, 1, 2}, {.origin = {30, 0, 0}});
  const Colliders world(list);
  for (const auto& [x, height] : {std::pair(0.0, -2.0), {10.6, 0.8}, {20.3, 0.4}, {30.9, 0.5}}) {
    const WorldHit hit = world.ray({x, 5, 0}, {0, -10, 0}).value();
    EXPECT_NEAR(hit.point.y, height, 1e-5) << x;
    EXPECT_NEAR(hit.fraction, (5 - height) / 10, 1e-6) << x;
  }
  demand_near(world.ray({10.6, 5, 0}, {0, -10, 0})->normal, {0.6F, 0.8F, 0}, 1e-5);
  EXPECT_FALSE(world.ray({0, 5, 0}, {0, -6, 0}));
  EXPECT_THROW(list.add_mesh(std::array{x_axis}, std::array{0U, 0U, 1U}), std::invalid_argument);
}

TEST(Colliders, ASweptCapsuleStopsExactlyWhereItTouchesABox) {
  for_all(300, [](Dice& dice) {
    const Vec3 size = Vec3{1.1F} + dice.vector(1);
    ColliderList list;
    list.add_box(size, {});
    const WorldPoint start{dice.rotation() * x_axis * 5.0F};
    const WorldCapsule capsule{start, start + WorldPoint{dice.vector(0.7F)},
                               dice.number(0.05F, 0.6F)};
    const Vec3 offset = (dice.vector(1.5F) - Vec3{start}) * 2.0F;
    const auto gap_at = [&](double fraction) {
      double gap = 1e9;
      for (int i = 0; i <= 300; ++i)
        gap = std::min(gap, distance_to_box(glm::mix(capsule.a, capsule.b, i / 300.0) +
                                                WorldPoint{offset} * fraction,
                                            size));
      return gap - capsule.radius;
    };
    const std::optional<WorldHit> hit = Colliders(list).sweep(capsule, offset);
    if (hit) demand_near(gap_at(hit->fraction), 0, 2e-3, "the gap at the hit");
    for (int i = 0; i < 20; ++i)
      demand(gap_at((hit ? hit->fraction : 1) * static_cast<double>(i) / 20) > -2e-3,
             "nothing is met earlier");
  });
}

TEST(Colliders, ContainWhatIsInsideAClosedShapeAndNothingBehindASheet) {
  for_all(300, [](Dice& dice) {
    const Vec3 size = Vec3{1.1F} + dice.vector(1);
    ColliderList list;
    list.add_box(size, {});
    list.add_sphere({5, 0, 0}, 1);
    list.add_mesh(std::array{Vec3{-9, 3, -9}, Vec3{9, 3, -9}, Vec3{0, 3, 9}},
                  std::array{0U, 1U, 2U});
    const Colliders world(list);
    const WorldPoint point{dice.vector(1.2F)};
    demand(world.contains(point) == (distance_to_box(point, size) == 0), "the box");
    demand(world.contains(point + WorldPoint{5, 0, 0}) == (glm::length(point) < 1), "the sphere");
    demand(!world.contains(point + WorldPoint{0, 3, 0}), "the sheet");
  });
}

TEST(Colliders, TheTreeFindsWhatTryingEveryTriangleDoes) {
  Dice dice(1);
  ColliderList all;
  std::vector<Colliders> singles;
  for (int t = 0; t < 300; ++t) {
    const Vec3 centre = dice.vector(5);
    const std::array corners{centre + dice.vector(1), centre + dice.vector(1),
                             centre + dice.vector(1)};
    ColliderList one;
    for (ColliderList* list : {&one, &all}) list->add_mesh(corners, std::array{0U, 1U, 2U});
    singles.emplace_back(one);
  }
  const Colliders world(all);
  for (int r = 0; r < 200; ++r) {
    const WorldPoint from{dice.vector(6)};
    const WorldCapsule ball{from, from, r % 2 == 0 ? 0 : 0.2F};
    const Vec3 offset = dice.vector(8);
    float first = 2;
    for (const Colliders& one : singles)
      first = std::min(first, one.sweep(ball, offset).value_or(WorldHit{2}).fraction);
    ASSERT_EQ(world.sweep(ball, offset).value_or(WorldHit{2}).fraction, first) << r;
  }
}

/// Walks for three seconds over a floor with a box on it, whose near edge is at z = 1.
CapsuleState walk_at_box(float height, float slope_degrees, Vec3 velocity) {
  ColliderList list;
  list.add_plane(WorldPoint{0});
  const Quat tilt = axis_angle(x_axis, radians(-slope_degrees));
  const Vec3 centre = Vec3{0, height, 1} + tilt * Vec3{0, -5, 10};
  list.add_box({40, 10, 20}, to_matrix(WorldTransform{WorldPoint{centre}, tilt}));
  const Colliders world(list);
  CapsuleState capsule{.grounded = true};
  for (int tick = 0; tick < 180; ++tick) {
    capsule.velocity = velocity + y_axis * capsule.velocity.y;
    move(capsule, {}, world, 1.0F / 60);
    demand(capsule.grounded, "it stays on the ground");
  }
  return capsule;
}

TEST(Capsule, StepsUpAndClimbsSlopesWithNoLossOfSpeed) {
  demand_near(walk_at_box(0.3F, 0, z_axis).position, {0, 0.3F, 3}, 1e-3);
  demand_near(walk_at_box(0, 40, z_axis).position, {0, 2 * std::tan(radians(40)), 3}, 1e-3);
}

TEST(Capsule, SlidesAlongAWallAndRefusesASteepSlope) {
  demand_near(walk_at_box(2, 0, {1, 0, 1}).position, {3, 0, 1 - CapsuleSettings{}.radius}, 0.01);
  EXPECT_LT(walk_at_box(0, 55, z_axis).position.y, 0.01);
}

TEST(Capsule, FallsAsAStoneDoesAndNeverPassesThroughAThinFloor) {
  ColliderList list;
  list.add_box({9, 0.001F, 9}, {});
  const Colliders world(list);
  CapsuleState capsule{{0, 200, 0}};
  for (int tick = 0; tick < 60; ++tick) move(capsule, {}, world, 1.0F / 60);
  EXPECT_NEAR(capsule.position.y, 200 - 9.81 / 2, 1e-3);
  for (int tick = 0; tick < 600; ++tick) move(capsule, {}, world, 1.0F / 60);
  EXPECT_TRUE(capsule.grounded);
  EXPECT_NEAR(capsule.position.y, 0, 1e-3);
}

TEST(Colliders, ABodyBouncesOffOne) {
  ColliderList list;
  list.add_plane({1, 0, 0}, -x_axis);
  const Colliders world(list);
  Body body{.position = {0, 5, 0}, .velocity = {4, 0, 0}};
  EXPECT_TRUE(step(body, {Vec3{0}, 0, 0.5F, 0, &world, 0.2F}, 0.5F));
  demand_near(body.velocity, {-2, 0, 0}, 1e-5);
  EXPECT_NEAR(body.position.x, 0.8 - 2 * 0.3, 1e-3);
}

}  // namespace
}  // namespace sinew::test
