#include <set>

#include <gtest/gtest.h>

#include "actor/locomotion/angles.hpp"
#include "sinew/asset/compile.hpp"
#include "sinew/mannequin/mannequin.hpp"
#include "sinew/mannequin/playable.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/runtime/sample.hpp"
#include "support/allocations.hpp"
#include "support/folder.hpp"
#include "support/walking.hpp"

namespace sinew::test {
namespace {

class Walking : public testing::Test {
 protected:
  static const Character& hero() {
    static const Character character = compile(make_mannequin()).value();
    return character;
  }
  static const LocomotionDescription& playable() {
    static const LocomotionDescription description = make_playable(hero()).value();
    return description;
  }
  static Course with_box(Vec3 size, const WorldPoint& centre) {
    ColliderList list;
    list.add_plane(WorldPoint{0});
    list.add_box(size, {.origin = centre});
    return {Colliders(list), level_course().depth};
  }
  WorldPoint at(std::string_view joint) const {
    return walker.actor().joint(hero().joint_id(joint).value()).origin;
  }
  Vec3 facing() const { return walker.actor().placement().vector(z_axis); }

  Locomotion walker{playable()};
  Course level = level_course();
};

TEST_F(Walking, ClipsAreSortedByWhatTheyDoAndNotByTheirNames) {
  Character character = hero();
  const size_t count = character.clips.size();
  for (size_t c = 0; c < count; ++c) character.clip_info[c].name = "take " + std::to_string(c);
  const auto renamed = [&](const char* name) {
    return "take " + std::to_string(hero().clip_id(name).value());
  };
  const LocomotionClips clips = sort_clips(character).value();
  const auto id_of = [&](const std::string& name) { return character.clip_id(name).value(); };
  EXPECT_EQ(id_of(clips.idle), id_of(renamed("idle")));
  std::set<ClipId> gaits;
  for (const std::string& gait : clips.gaits) gaits.insert(id_of(gait));
  EXPECT_EQ(gaits, (std::set{id_of(renamed("walk")), id_of(renamed("run")),
                             id_of(renamed("cross_walk"))}));
  EXPECT_CONTAINS(sort_clips(hero(), {.gaits = {"jab"}}).error().what(), "jab");
}

TEST_F(Walking, AClipInPlaceGetsItsSpeedFromItsFeet) {
  Asset asset = make_mannequin();
  const ClipId clip = hero().clip_id("walk").value();
  const float speed = hero().clip_info[clip].travel.z / hero().clips[clip].duration();
  for (auto& track : asset.takes[clip].joints) {
    if (track.joint != hero().joint_id("hips").value()) continue;
    for (size_t k = 0; k < track.translation.times.size(); ++k)
      track.translation.values[k].z -= speed * track.translation.times[k];
  }
  const Character character = compile(asset).value();
  ASSERT_LT(glm::length(character.clip_info[clip].travel), 0.01F);
  const auto description = LocomotionDescription::make(character, {{.gaits = {"walk"}}}).value();
  EXPECT_NEAR(description.roles().back().speed, speed, 0.03F * speed);
}

TEST_F(Walking, KeepsItsSpeedAndPlantsItsFeetInEveryDirection) {
  expect_steady_on_the_level(playable());
}

TEST_F(Walking, KeepsItsFeetOutOfStairsAndSlopes) { expect_clean_on_stairs_and_slopes(playable()); }

TEST_F(Walking, NeverPopsUnderAnHourOfRandomInput) {
  expect_smooth_under_random_input(playable(), 3600);
}

TEST_F(Walking, ACharacterWithNoClipsBorrowsThemAll) {
  Asset bare = make_mannequin();
  bare.takes.clear();
  const Character character = compile(bare).value();
  EXPECT_CONTAINS(LocomotionDescription::make(character).error().what(), "needs an idle");
  expect_steady_on_the_level(make_playable(character).value());
}

TEST_F(Walking, OneThatIsNoBipedIsRefused) {
  const Character worm =
      compile({.name = "worm", .skeleton = Skeleton({{"a"}, {"b", 0, {y_axis}}})}).value();
  EXPECT_CONTAINS(make_playable(worm).error().what(), "worm: locomotion needs a biped");
}

TEST_F(Walking, AnswersAtOnceAndStopsOnBothFeet) {
  walk(walker, level, {}, 1);
  walker.step({z_axis}, level.solids, walk_tick);
  EXPECT_GT(walker.capsule().position.z, 0);
  for (const float seconds : {0.3F, 0.9F, 1.7F}) {
    walk(walker, level, {z_axis * 4.0F}, seconds);
    EXPECT_LT(walk(walker, level, {}, 2).slide, 0.02);
    const WalkReport rest = walk(walker, level, {}, 2);
    EXPECT_EQ(rest.footfalls, 0);
    EXPECT_EQ(walker.planted(), (std::array{true, true}));
    EXPECT_NEAR(at("leftFoot").z, at("rightFoot").z, 0.15);
  }
}

TEST_F(Walking, StepsRoundWhenItTurnsOnTheSpot) {
  walk(walker, level, {}, 0.5F);
  const WalkReport report = walk(walker, level, {.facing = bearing(150)}, 2);
  EXPECT_GT(glm::dot(facing(), bearing(150)), 0.999F);
  EXPECT_GE(report.footfalls, 2);
  EXPECT_LT(report.slide, 0.02);
  EXPECT_EQ(walker.capsule().position, WorldPoint{0});
}

TEST_F(Walking, LeansIntoATurn) {
  Vec3 inward{0};
  watch(walker.actor(), 1, level, 240, [&](int tick) {
    inward = bearing(1.5F * static_cast<float>(tick) + 80);
    walker.step({bearing(1.5F * static_cast<float>(tick)) * 4.0F}, level.solids, walk_tick);
  });
  EXPECT_GT(glm::dot(Vec3{at("head") - at("hips")}, inward), 0.08F);
}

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

TEST(QuickAngles, AgreeWithTheStandardLibraryToAMillionthOfARadian) {
  for (int n = -4000; n <= 4000; ++n) {
    const float radians = static_cast<float>(n) / 500;
    const Vec3 way{std::sin(radians), 0, std::cos(radians)};
    ASSERT_LT(glm::distance(detail::yaw_by(radians) * z_axis, way), 1e-6) << radians;
    ASSERT_NEAR(detail::yaw_of(3.0F * way), std::atan2(way.x, way.z), 1e-6) << radians;
  }
}

TEST_F(Walking, ADirectBlendShowsTheClipsAtTheTimesThatTheHostSets) {
  Animator direct(hero(), {.direct = {{"idle"}, {"jab", false}}});
  direct.set_direct(1, {0.2F, 2, 5});
  direct.advance(0.05F);
  LocalPose expected;
  sample(hero().skeleton, hero().clips[hero().clip_id("jab").value()], 0.3F, expected);
  const size_t arm = hero().joint_id("leftLowerArm").value();
  EXPECT_NEAR(std::abs(glm::dot(direct.pose().joint(arm).rotation, expected.joint(arm).rotation)),
              1, 1e-5);
}

}  // namespace
}  // namespace sinew::test
