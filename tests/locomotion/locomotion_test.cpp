#include "locomotion/walking.hpp"
#include "support/allocations.hpp"

namespace sinew::test {
namespace {

TEST_F(Walking, StandsAgainstAWallAndSlidesAlongIt) {
  const Course course = with_box({100, 3, 1}, {0, 1.5, 3.5});
  walk(walker, course, {z_axis * 3.0F}, 3);
  EXPECT_EQ(walk(walker, course, {z_axis * 3.0F}, 2).footfalls, 0);
  EXPECT_NEAR(walker.capsule().position.z, 3 - playable().capsule().radius, 0.02);
  EXPECT_LT(std::max(at("leftToes").z, at("rightToes").z), 3);
  walk(walker, course, {{1, 0, 1}}, 1);
  EXPECT_NEAR(walk(walker, course, {{1, 0, 1}}, 2).mean_velocity.x, 1, 0.05);
}

TEST_F(Walking, JumpsOnceForEachPressToTheHeightThatIsSet) {
  double top = 0;
  int landings = 0;
  const WalkReport report = watch(walker.actor(), 1, level, 200, [&](int tick) {
    const bool flew = !walker.capsule().grounded && tick > 0;
    walker.step({.jump = tick > 10}, level.solids, walk_tick);
    top = std::max(top, walker.capsule().position.y);
    landings += flew && walker.capsule().grounded ? 1 : 0;
  });
  EXPECT_NEAR(top, 0.75 * playable().scale(), 0.01);
  EXPECT_EQ(landings, 1);
  EXPECT_LT(report.depth, 0.02);
}

TEST_F(Walking, LayersAndLookAtWorkOnTopOfIt) {
  const ActorOptions options{{.moves = {{.name = "wave", .clips = {{"jab"}}, .layer = "arms"}},
                              .layers = {{.name = "arms", .mask = {{"leftShoulder"}}}}},
                             {{"look", LookAtConstraint{}}}};
  walker = Locomotion(make_playable(hero(), {.actor = options}).value());
  walker.actor().set_target(0, {1000, 2, 1000});
  walk(walker, level, {z_axis}, 2);
  walker.actor().animator().queue(
      walker.description().actor().repertoire().move_id("wave").value());
  const WalkReport report = walk(walker, level, {z_axis}, 0.35F);
  EXPECT_GT(at("leftHand").y, 1.2);
  EXPECT_NEAR(report.mean_velocity.z, 1, 0.01);
  const size_t head = hero().joint_id("head").value();
  const Vec3 sight = walker.actor().joint(head).rotation() *
                     glm::conjugate(hero().skeleton.rest_in_model(head).rotation) * z_axis;
  EXPECT_GT(glm::dot(sight, bearing(45)), 0.98F);
}

TEST_F(Walking, AnActionTakesTheBodyAndGivesItBack) {
  walk(walker, level, {z_axis * 1.5F}, 2);
  walker.actor().animator().queue(hero().clip_id("kick").value());
  double highest = 0;
  const WalkReport report = watch(walker.actor(), 1, level, 240, [&](int /*tick*/) {
    walker.step({z_axis * 1.5F}, level.solids, walk_tick);
    highest = std::max(highest, at("rightFoot").y);
  });
  EXPECT_GT(highest, 0.6);
  EXPECT_LT(report.depth, 0.02);
  EXPECT_NEAR(walk(walker, level, {z_axis * 1.5F}, 1).mean_velocity.z, 1.5, 0.01);
}

TEST_F(Walking, AWarpedActionEndsAtItsTargetEvenOnALedge) {
  const Course course = with_box({4, 0.8F, 4}, {0, 0.4, 4});
  for (const WorldPoint target : {WorldPoint{0.7, 0, 1.2}, WorldPoint{0.5, 0.8, 2.6}}) {
    walker.queue_to(hero().clip_id("kick").value(), {target, bearing(30), 0.6F});
    walk(walker, course, {}, 0.65F);
    EXPECT_LT(glm::distance(walker.capsule().position, target), 0.02);
    EXPECT_GT(glm::dot(facing(), bearing(30)), 0.999F);
    walk(walker, course, {}, 2);
    EXPECT_NEAR(at("leftToes").y, target.y, 0.05);
  }
}

TEST_F(Walking, FollowsACapsuleThatTheHostMoves) {
  const Course course = stairs_course(4, 0.17F, 0.3F, 10);
  CapsuleState capsule{.grounded = true};
  const auto step = [&](int /*tick*/) {
    capsule.velocity.z = 1.2F;
    move(capsule, {}, course.solids, walk_tick);
    walker.follow(capsule, {z_axis * 1.2F}, course.solids, walk_tick);
  };
  watch(walker.actor(), 1, course, 90, step);
  const WalkReport report = watch(walker.actor(), 1, course, 400, step);
  EXPECT_LT(report.depth, 0.02);
  EXPECT_LT(report.hips_acceleration, 15);
  EXPECT_LT(glm::distance(walker.actor().placement().origin, capsule.position), 0.01);
}

TEST_F(Walking, ASnapshotGoesOnBitForBitAndAStepAllocatesNothing) {
  const Course course = stairs_course(2, 0.17F, 0.3F, 10);
  const auto play = [&](Locomotion& who, int from, int to) {
    for (int tick = from; tick < to; ++tick)
      who.step({bearing(static_cast<float>(tick % 170 - 80)) * 2.0F, {}, tick % 97 == 0},
               course.solids, walk_tick);
  };
  play(walker, 0, 200);
  Snapshot snapshot;
  walker.save(snapshot);
  const size_t allocations = allocation_count();
  play(walker, 200, 600);
  EXPECT_EQ(allocation_count(), allocations);
  Locomotion other(playable());
  EXPECT_NE(other.checksum(), walker.checksum());
  other.restore(snapshot).value();
  play(other, 200, 600);
  EXPECT_EQ(other.checksum(), walker.checksum());
  EXPECT_FALSE(
      Locomotion(make_playable(hero(), {.settings = {.lean = 0}}).value()).restore(snapshot));
}

TEST_F(Walking, InputThatIsNoNumberAndOddStepsDoNoHarm) {
  for (const float seconds : {NAN, -1.0F, 0.0F, 1e9F, walk_tick}) {
    for (const float speed : {NAN, 1e30F, 1e-30F})
      walker.step({Vec3{speed}, Vec3{speed}, true}, level.solids, seconds);
  }
  walk(walker, level, {}, 20);
  const WalkReport report = walk(walker, level, {}, 1);
  EXPECT_TRUE(report.finite);
  EXPECT_LT(report.max_clearance, 0.01);
}

TEST_F(Walking, NeverPopsUnderRandomInput) { expect_smooth_under_random_input(playable(), 600); }

TEST_F(Walking, CoversTheSameGroundAndJumpsAsHighAtAnyStep) {
  const auto run = [&](int rate) {
    Locomotion own(playable());
    std::vector<WorldPoint> places;
    for (int half = 0; half < 12; ++half) {
      for (int tick = 0; tick < rate / 2; ++tick)
        own.step({half < 9 ? bearing(half < 4 ? 20 : 100) * 3.0F : Vec3{0}, {}, half == 7},
                 level.solids, 1 / static_cast<float>(rate));
      places.push_back(own.capsule().position);
    }
    return places;
  };
  const std::vector<WorldPoint> fine = run(240);
  // Half a second into a jump, by the law of a thrown stone.
  const double gravity = playable().capsule().gravity;
  EXPECT_NEAR(fine[7].y, std::sqrt(2 * gravity * 0.75 * playable().scale()) / 2 - gravity / 8,
              1e-3);
  for (const int rate : {2, 4, 10, 30, 60}) {
    const std::vector<WorldPoint> coarse = run(rate);
    EXPECT_NEAR(coarse[7].y, fine[7].y, 1e-3) << rate;
    EXPECT_LT(glm::distance(coarse.back(), fine.back()), 0.005 * glm::length(fine.back())) << rate;
  }
}

TEST_F(Walking, ManyAtOnceHaveTheBitsOfEachAloneAtAnyLevelOfDetail) {
  const Course course = stairs_course(2, 0.17F, 0.3F, 10);
  const LocomotionDescription looking =
      playable().with({.constraints = {{"look", LookAtConstraint{}}}}).value();
  std::vector<Locomotion> together;
  for (size_t w = 0; w < 21; ++w) {
    together.emplace_back(w % 4 == 0 ? looking : playable());
    together.back().actor().set_level(w % 7 < 3 ? 0 : w % 5);
    if (w % 4 == 0) together.back().actor().set_target(0, {3, 1, 4});
  }
  std::vector<Locomotion> alone = together;
  std::vector<LocomotionInput> inputs(together.size());
  const size_t joints = hero().model->skin.size();
  std::vector<Affine> palettes(together.size() * joints);
  size_t allocations = 0;
  for (size_t tick = 0; tick < 300; ++tick) {
    for (size_t w = 0; w < alone.size(); ++w) {
      inputs[w] = {bearing(static_cast<float>((tick / 40 * 70 + w * 9) % 150) - 75) *
                       static_cast<float>(w % 5),
                   {},
                   (tick + w) % 97 == 0};
      alone[w].step(inputs[w], course.solids, walk_tick);
    }
    const size_t before = allocation_count();
    step(together, inputs, course.solids, walk_tick, {.palettes = palettes});
    allocations += tick > 0 ? allocation_count() - before : 0;
  }
  EXPECT_EQ(allocations, 0U);
  std::vector<Affine> palette(joints);
  for (size_t w = 0; w < alone.size(); ++w) {
    EXPECT_EQ(together[w].checksum(), alone[w].checksum()) << w;
    alone[w].actor().write_palette(palette);
    EXPECT_TRUE(alone[w].actor().level() > 0 ||
                std::equal(palette.begin(), palette.end(), &palettes[w * joints]))
        << w;
  }
}

TEST_F(Walking, ItsWayAndItsFootfallsAreTheSameAtEveryLevelOfDetail) {
  const Course course = stairs_course(2, 0.17F, 0.3F, 10);
  Locomotion far = walker;
  far.actor().set_level(4);
  int posed = 0;
  for (int tick = 0; tick < 320; ++tick) {
    for (Locomotion* each : {&walker, &far})
      each->step({z_axis * 1.5F, {}, tick == 250}, course.solids, walk_tick);
    ASSERT_EQ(far.actor().placement().origin, walker.actor().placement().origin);
    ASSERT_EQ(far.planted(), walker.planted());
    posed += far.actor().posed() ? 1 : 0;
  }
  EXPECT_NEAR(posed, 40, 2);
}

}  // namespace
}  // namespace sinew::test
