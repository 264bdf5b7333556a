// How motion matching plays.

#include "locomotion/capture.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/sample.hpp"
#include "support/allocations.hpp"

namespace sinew::test {
namespace {

/// What was seen over a course of starts, turns, reversals and stops.
struct Run {
  /// How far the knees, the ankles and the hands were from those of the frame that was said to
  /// play, as the root of the mean square.
  double stray = 0;
  double max_offset = 0;
  /// The share of ticks in which a foot was on the floor, and all of it moved at over 0.3 m/s.
  double skate = 0;
  double matched_share = 0;
  double transitions_a_second = 0;
  /// The transitions that went back by a few frames, or to the mirror image of those.
  int rewinds = 0;
};

/// Returns the mean square of how far the distances between some joints are from a frame's.
double unlikeness(const Locomotion& walker, const MatchedFrame& frame) {
  const Character& character = walker.description().actor().character();
  LocalPose local;
  sample(character.skeleton, character.clips[frame.clip], frame.time, local);
  const ModelPose own = to_model(character.skeleton, local);
  double sum = 0;
  for (const std::string part : {"LowerLeg", "Foot", "Hand"}) {
    const auto gap = [&](const ModelPose& pose, const char* side, const std::string& other) {
      return glm::distance(pose.joints[character.joint_id(side + part).value()].translation(),
                           pose.joints[character.joint_id(other).value()].translation());
    };
    sum += std::pow(gap(walker.actor().pose(), "left", "head") -
                        gap(own, frame.mirrored ? "right" : "left", "head"),
                    2) +
           std::pow(gap(walker.actor().pose(), "left", "right" + part) -
                        gap(own, "left", "right" + part),
                    2);
  }
  return sum / 6;
}

/// The ankle and the toes of each foot, with heights over where they are at rest.
using Feet = std::array<std::array<WorldPoint, 2>, 2>;

Feet feet_of(const Locomotion& walker) {
  const Character& character = walker.description().actor().character();
  const auto at = [&](const char* name) {
    const size_t joint = character.joint_id(name).value();
    return walker.actor().joint(joint).origin -
           WorldPoint{0, character.skeleton.rest_in_model(joint).translation.y, 0};
  };
  return {{{at("leftFoot"), at("leftToes")}, {at("rightFoot"), at("rightToes")}}};
}

bool skates(const Feet& before, const Feet& now) {
  const auto slides = [&](size_t side, size_t end) {
    return std::max(before[side][end].y, now[side][end].y) < 0.005 &&
           glm::distance(before[side][end], now[side][end]) > 0.3 * walk_tick;
  };
  return (slides(0, 0) && slides(0, 1)) || (slides(1, 0) && slides(1, 1));
}

Run run_course(Locomotion& walker, float speed) {
  const Course level = level_course();
  Run run;
  std::optional<MatchedFrame> last;
  int matched = 0;
  int wanted = 0;
  const auto observe = [&](const std::optional<MatchedFrame>& frame) {
    const std::optional<MatchedFrame> before = std::exchange(last, frame);
    if (!frame) return;
    run.stray += unlikeness(walker, *frame);
    run.max_offset = std::max(run.max_offset, glm::distance(frame->wanted[0], frame->matched[0]));
    if (!before || walker.description().actor().character().clip_info[frame->clip].loops) return;
    const float step = before->clip == frame->clip ? frame->time - before->time : 100;
    run.transitions_a_second +=
        step < 0 || step > 0.05 || before->mirrored != frame->mirrored ? 1 : 0;
    run.rewinds += step < 0 && step > -1 ? 1 : 0;
  };
  for (const float degrees : {0.0F, 90.0F, -90.0F, NAN, 135.0F, 90.0F, -45.0F, NAN}) {
    const Vec3 velocity = std::isnan(degrees) ? Vec3{0} : bearing(degrees) * speed;
    for (int tick = 0; tick < 200; ++tick) {
      const Feet before = feet_of(walker);
      walker.step({velocity}, level.solids, walk_tick);
      observe(walker.matched());
      run.skate += skates(before, feet_of(walker)) ? 1.0 / 1600 : 0;
      wanted += velocity != Vec3{0} ? 1 : 0;
      matched += velocity != Vec3{0} && last ? 1 : 0;
    }
    EXPECT_LT(glm::distance(walker.velocity(), velocity), 1e-3) << degrees;
  }
  run.stray = std::sqrt(run.stray / matched);
  run.matched_share = static_cast<double>(matched) / wanted;
  run.transitions_a_second /= wanted * double{walk_tick};
  return run;
}

void expect_a_good_course(Locomotion& walker, float speed) {
  const Run run = run_course(walker, speed);
  SCOPED_TRACE(speed);
  EXPECT_GT(run.matched_share, 0.98);
  EXPECT_LT(run.stray, 0.05);
  EXPECT_LT(run.max_offset, 0.4);
  EXPECT_LT(run.skate, 0.015);
  EXPECT_LT(run.transitions_a_second, 2);
  EXPECT_EQ(run.rewinds, 0);
}

TEST_F(Matching, ShowsItsTakesOverACourseAndStaysWithItsCapsule) {
  for (const float speed : {1.25F, 1.1F, 3.3F}) expect_a_good_course(walker, speed);
}

TEST_F(Matching, ShortTakesServeAsLongOnesDo) {
  Character character = without_clips(hero());
  Stage stage(hero());
  stage.ramble(1.25F, 24);
  stage.cut(character, "take", 3.5F);
  walker = Locomotion(make_playable(character).value());
  expect_a_good_course(walker, 1.25F);
}

TEST_F(Matching, AnswersAtOnceAndComesToACleanIdle) {
  walk(walker, level, {}, 1);
  for (const float speed : {1.25F, 3.3F}) {
    walker.step({x_axis * speed}, level.solids, walk_tick);
    EXPECT_TRUE(walker.matched());
    walk(walker, level, {x_axis * speed}, 2);
    walk(walker, level, {}, 4);
    const WalkReport rest = walk(walker, level, {}, 6);
    EXPECT_FALSE(walker.matched());
    EXPECT_EQ(rest.footfalls, 0);
    EXPECT_LT(rest.slide, 0.005);
    EXPECT_LT(rest.joint_acceleration, 5);
    EXPECT_LT(glm::length(horizontal(at("hips") - walker.capsule().position)), 0.16);
  }
}

TEST_F(Matching, OneSettingGoesFromWeightToSnap) {
  const auto ground_covered = [&](const LocomotionDescription& description) {
    walker = Locomotion(description);
    walk(walker, level, {z_axis * 3.3F}, 0.6F);
    return std::pair(walker.capsule().position.z, at("hips").z);
  };
  const auto heavy = ground_covered(make_playable(captured(), {.settings = {.snap = 0}}).value());
  const auto quick = ground_covered(make_playable(captured(), {.settings = {.snap = 1}}).value());
  EXPECT_GT(quick.second, heavy.second + 0.2);
  EXPECT_NEAR(quick.first, ground_covered(playable()).first, 0.03);
}

TEST_F(Matching, GaitsFillInWhereTheTakesHaveNothing) {
  for (const auto& [input, share] : {std::pair(LocomotionInput{z_axis * 1.25F}, 1.0),
                                     {{x_axis, z_axis}, 0.0},
                                     {{z_axis * 3.3F}, 1.0},
                                     {{z_axis * 6.0F}, 0.0},
                                     {{z_axis * 0.3F}, 0.0},
                                     {{z_axis * 1.25F, z_axis}, 1.0}}) {
    const WalkReport change = walk(walker, level, input, 2);
    EXPECT_LT(change.joint_acceleration, 1000);
    EXPECT_EQ(share_matched(input, 2), share) << input.velocity.z;
  }
}

TEST_F(Matching, KeepsItsFeetOutOfStairsAndNeverPops) {
  for (const float rise : {0.17F, -0.17F, 0.05F}) {
    const WalkReport report =
        walk_steadily(matching(), stairs_course(3, rise, 0.3F, 12), {z_axis * 1.25F}, 7);
    EXPECT_LT(report.depth, 0.02) << rise;
    EXPECT_NEAR(report.mean_velocity.z, 1.25, 0.04) << rise;
  }
  expect_smooth_under_random_input(matching(), 200);
}

TEST_F(Matching, AnActionAndAJumpTakeTheBodyAndGiveItBack) {
  Character character = captured();
  character.clips.push_back(hero().clips[hero().clip_id("jab").value()]);
  character.clip_info.push_back({"jab"});
  walker = Locomotion(make_playable(character).value());
  const LocomotionInput ahead{z_axis * 1.25F};
  walk(walker, level, ahead, 2);
  walker.actor().animator().queue(character.clip_id("jab").value());
  EXPECT_LT(share_matched(ahead, 0.4F), 0.2);
  walk(walker, level, ahead, 2);
  EXPECT_GT(walk(walker, level, {ahead.velocity, {}, true}, 2).max_clearance, 0.5);
  EXPECT_EQ(share_matched(ahead, 1), 1);
}

TEST_F(Matching, RollsBackBitForBitAloneOrInAGroupAndAllocatesNothing) {
  std::vector<Locomotion> group(5, walker);
  std::vector<LocomotionInput> inputs(group.size());
  const auto input_at = [](int tick) {
    const int leg = tick / 50;
    return LocomotionInput{
        bearing(static_cast<float>(leg * 77)) * static_cast<float>(leg % 4) * 1.15F,
        {},
        tick % 233 == 0};
  };
  for (int tick = 0; tick < 230; ++tick) walker.step(input_at(tick), level.solids, walk_tick);
  Snapshot snapshot;
  walker.save(snapshot);
  for (Locomotion& member : group) member.restore(snapshot).value();
  size_t allocations = 0;
  for (int tick = 230; tick < 900; ++tick) {
    const size_t before = allocation_count();
    walker.step(input_at(tick), level.solids, walk_tick);
    std::fill(inputs.begin(), inputs.end(), input_at(tick));
    step(group, inputs, level.solids, walk_tick);
    allocations += tick > 230 ? allocation_count() - before : 0;
  }
  EXPECT_EQ(allocations, 0U);
  EXPECT_EQ(group[3].checksum(), walker.checksum());
  EXPECT_FALSE(Locomotion(playable()).restore(snapshot));
}

TEST_F(Matching, InputThatIsNoNumberAndOddStepsDoNoHarm) {
  for (const float seconds : {NAN, -1.0F, 0.0F, 1e9F, 1e-9F, 0.4F, walk_tick}) {
    for (const float speed : {NAN, 1e30F, 1e-30F, 1.0F}) {
      walk(walker, level, {z_axis * 1.25F}, 1);
      walker.step({Vec3{speed}, Vec3{speed}}, level.solids, seconds);
    }
  }
  EXPECT_TRUE(walk(walker, level, {}, 5).finite);
  EXPECT_LT(walk(walker, level, {}, 1).max_clearance, 0.01);
}

}  // namespace
}  // namespace sinew::test
