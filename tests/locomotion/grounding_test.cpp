#include "sinew/locomotion/grounding.hpp"

#include "locomotion/walking.hpp"
#include "support/allocations.hpp"

namespace sinew::test {
namespace {

TEST_F(Walking, KeepsItsFeetOutOfStairsAndSlopes) { expect_clean_on_stairs_and_slopes(playable()); }

TEST_F(Walking, FootPlacementAloneTakesStairsWithNoJumpOfTheHips) {
  for (const float rise : {0.17F, -0.17F}) {
    const Course course = stairs_course(3, rise, 0.3F, 10);
    const auto ground = [&](const WorldPoint& point) {
      return WorldGround{course.solids.ray({point.x, 5, point.z}, -10.0F * y_axis)->point.y};
    };
    Actor actor(
        ActorDescription::make(hero(), {{.base = "walk"}, {{"feet", FeetConstraint{}}}}).value());
    const auto step = [&](int /*tick*/) {
      actor.animate(walk_tick);
      actor.move();
      const WorldPoint origin = actor.placement().origin;
      actor.set_position({origin.x, ground(origin).height, origin.z});
      actor.constrain(ground);
      actor.finish();
    };
    watch(actor, 1, course, 60, step);
    const WalkReport report = watch(actor, 1, course, 300, step);
    EXPECT_LT(report.depth, 0.02) << rise;
    EXPECT_LT(report.hips_acceleration, 15) << rise;
  }
}

TEST_F(Walking, LandsOnTheFloorFromAnyHeight) {
  for (const double height : {1.0, 5.0, 40.0, 300.0}) {
    walker.teleport({{0, height, 0}});
    double lowest = height;
    const WalkReport report = watch(walker.actor(), 1, level, 540, [&](int /*tick*/) {
      walker.step({}, level.solids, walk_tick);
      lowest = std::min(lowest, at("hips").y);
    });
    EXPECT_LT(report.depth, 0.02) << height;
    EXPECT_GT(lowest, 0.45) << height;
    EXPECT_NEAR(at("hips").y, 0.95, 0.06) << height;
  }
}

TEST_F(Walking, ClimbsOpenStairs) {
  for (const float speed : {0.8F, 1.4F, 3.0F}) {
    walker.teleport({});
    const WalkReport report =
        walk(walker, open_stairs_course(2, 0.18F, 0.28F, 12), {z_axis * speed}, 7 / speed);
    EXPECT_NEAR(walker.capsule().position.y, 12 * 0.18, 1e-3) << speed;
    EXPECT_LT(report.depth, 0.02) << speed;
  }
}

TEST_F(Walking, OneThatStartsInsideASolidIsPutOutsideIt) {
  for (const Vec3 size : {Vec3{1, 6, 9}, Vec3{20, 3, 20}}) {
    const Course course = with_box(size, {0.2, 0, 0});
    walker.teleport({});
    walk(walker, course, {}, 0.1F);
    const WorldPoint start = walker.capsule().position;
    EXPECT_TRUE(size.x == 1 ? start.x < -0.3 : std::abs(start.y - 1.5) < 1e-3);
    EXPECT_NEAR(walk(walker, course, {-x_axis}, 3).mean_velocity.x, -0.9, 0.1);
  }
}

TEST_F(Walking, TakesTwoStairsAtATimeRatherThanPatter) {
  for (const float rise : {0.18F, -0.18F}) {
    const WalkReport report =
        walk_steadily(playable(), stairs_course(1, rise, 0.28F, 60), {z_axis * 1.4F}, 10);
    EXPECT_NEAR(report.mean_velocity.z, 1.4, 0.01);
    EXPECT_LE(report.steps, 28);
    EXPECT_LT(report.depth, 0.02);
  }
}

TEST_F(Walking, GroundingAloneLeavesALevelWalkAsItIsAndPutsItOnStairs) {
  const ActorDescription description = ActorDescription::make(hero(), {{.base = "walk"}}).value();
  const size_t foot = hero().joint_id("leftFoot").value();
  for (const float rise : {0.0F, 0.12F, -0.12F}) {
    const Course course = stairs_course(3, rise, 0.4F, 10);
    Actor actor(description);
    Grounding grounding = Grounding::make(hero()).value();
    float moved = 0;
    const auto step = [&](int /*tick*/) {
      actor.step(walk_tick);
      const WorldPoint origin = actor.placement().origin;
      actor.set_position(course.solids.ray({origin.x, 9, origin.z}, -20.0F * y_axis).value().point);
      const Vec3 own = actor.pose().joints[foot].translation();
      grounding.solve(actor, course.solids, walk_tick);
      moved = std::max(moved, glm::distance(own, actor.pose().joints[foot].translation()));
    };
    watch(actor, 1, course, 60, step);
    const size_t allocations = allocation_count();
    step(0);
    EXPECT_EQ(allocation_count(), allocations);
    const WalkReport report = watch(actor, 1, course, 300, step);
    EXPECT_LT(report.depth, 0.02) << rise;
    EXPECT_LT(report.hips_acceleration, 15) << rise;
    EXPECT_TRUE(rise != 0 || moved < 0.03F) << moved;
  }
}

}  // namespace
}  // namespace sinew::test
