// What motion matching makes of takes, before it plays them.

#include "locomotion/capture.hpp"
#include "sinew/cooked/cooked.hpp"

namespace sinew::test {
namespace {

std::string why_at(const LocomotionDescription& description, const char* clip, float time) {
  for (const MatchingRange& range : description.matching()->ranges) {
    if (range.clip == description.actor().character().clip_id(clip).value() &&
        time < range.seconds.to)
      return range.why;
  }
  return "it is in no range";
}

TEST_F(Matching, IsPickedForCaptureAndNotForCyclesUnlessTheMethodIsStated) {
  EXPECT_NE(matching().matching(), nullptr);
  EXPECT_EQ(playable().matching(), nullptr);
  const LocomotionDescription on_gaits =
      LocomotionDescription::make(captured(), {{.method = LocomotionMethod::gaits}}).value();
  EXPECT_EQ(on_gaits.matching(), nullptr);
  // Its idle and its gaits are cut out of the takes.
  std::vector<float> speeds;
  for (const LocomotionRole& role : on_gaits.roles()) speeds.push_back(role.speed);
  std::sort(speeds.begin(), speeds.end());
  ASSERT_EQ(speeds.size(), 3U);
  EXPECT_NEAR(speeds[1], 1.25, 0.06);
  EXPECT_NEAR(speeds[2], 3.3, 0.15);
  EXPECT_CONTAINS(
      make_playable(without_clips(hero()), {{.method = LocomotionMethod::matching}}).error().what(),
      "matching needs takes that walk or run");
}

TEST_F(Matching, LeavesOutWhatIsNotLocomotionByItsMotion) {
  Character character = captured();
  const LocalPose rest = hero().skeleton.rest_pose();
  const auto turning = [](const char* name, Quat turn) {
    return [turn, joint = hero().joint_id(name).value()](LocalPose& pose) {
      Transform own = pose.joint(joint);
      own.rotation = turn * own.rotation;
      pose.set_joint(joint, own);
    };
  };
  const LocomotionInput ahead{z_axis * 1.25F};
  Stage stage(hero());
  const auto add = [&](const char* name, const LocomotionInput& input, float seconds,
                       const std::function<void(LocalPose&)>& change) {
    stage.record(ahead, 4);
    stage.record(input, seconds, change);
    stage.record(ahead, 4);
    stage.cut(character, name);
  };
  add("a", {}, 2, [&](LocalPose& pose) { pose = rest; });
  add("b", {ahead.velocity, {}, true}, 0.6F, {});
  add("c", ahead, 2, turning("spine", axis_angle(x_axis, 1.3F)));
  add("d", {}, 2,
      [&](LocalPose& pose) { pose.set_joint(0, {{0, 0.15F, 0}, axis_angle(x_axis, -pi / 2)}); });
  add("e", ahead, 0.02F, turning("hips", axis_angle(y_axis, 2)));
  const LocomotionDescription description = make_playable(character).value();
  EXPECT_EQ(why_at(description, "a", 5), "a T-pose");
  EXPECT_EQ(why_at(description, "b", 4.3F), "a jump or a skip");
  EXPECT_EQ(why_at(description, "c", 5), "crouching or bending");
  EXPECT_EQ(why_at(description, "d", 5), "lying or crawling");
  EXPECT_EQ(why_at(description, "e", 4), "a glitch");
  for (const char* name : {"a", "b", "c", "d", "e"})
    EXPECT_EQ(why_at(description, name, 2), "") << name;
  for (int second = 3; second < 60; ++second)
    EXPECT_EQ(why_at(description, "walking", static_cast<float>(second)), "") << second;
}

TEST_F(Matching, SaysWhatItCoversAndWhatToRecordNext) {
  const MatchingReport& report = *matching().matching();
  const auto covers = [&](float speed) {
    return std::any_of(report.speeds.begin(), report.speeds.end(), [&](const MatchingSpeeds& own) {
      return own.direction == 0 && own.min <= speed && speed <= own.max;
    });
  };
  EXPECT_TRUE(covers(1.25F) && covers(3.3F) && !covers(2) && !covers(5));
  EXPECT_EQ(std::count(report.missing.begin(), report.missing.end(), "a steady walk sideways"), 1);
  EXPECT_EQ(std::count(report.missing.begin(), report.missing.end(), "stops from a run"), 0);
  EXPECT_TRUE(report.mirrored);
}

TEST_F(Matching, FitsItsSteeringToThePerformer) {
  Character heavy = without_clips(hero());
  Stage stage(hero(), 0.45F);
  stage.ramble(1.25F, 24);
  stage.cut(heavy, "walking");
  const LocomotionDescription description = make_playable(heavy).value();
  const MatchingReport& usual = *matching().matching();
  EXPECT_NEAR(usual.half_life, 0.2, 0.06);
  // It may be somewhat harder than the performer's 6 m/s2 and 200 degrees a second.
  EXPECT_NEAR(usual.max_acceleration / 6, 1.3, 0.3);
  EXPECT_NEAR(usual.turn_speed / radians(200), 1.3, 0.3);
  EXPECT_GT(description.matching()->half_life, usual.half_life);
  EXPECT_LT(description.matching()->agility, 0.8 * usual.agility);
}

TEST_F(Matching, ARangeCanBeLeftOutTaggedOrFavoured) {
  Character character = captured();
  Stage stage(hero());
  stage.ramble(1.25F, 12);
  stage.cut(character, "other");
  const ClipId other = character.clip_id("other").value();
  const auto share_of_other = [&] {
    int count = 0;
    for (int tick = 0; tick < 900; ++tick) {
      const int leg = tick / 150;
      walker.step({bearing(static_cast<float>(leg) * 70) * 1.25F}, level.solids, walk_tick);
      count += walker.matched() && walker.matched()->clip == other ? 1 : 0;
    }
    return count / 900.0;
  };
  const auto mark = [&](const ClipRange& range) {
    character.clip_info[other].ranges = {range};
    walker = Locomotion(make_playable(read_cooked(to_cooked(character)).value()).value());
  };
  mark({0, 100, true});
  EXPECT_EQ(share_of_other(), 0);
  EXPECT_EQ(why_at(walker.description(), "other", 2), "the recipe says so");
  mark({0, 100, false, "", 10});
  EXPECT_GT(share_of_other(), 0.8);
  mark({0, 100, false, "tired"});
  EXPECT_EQ(share_of_other(), 0);
  walker.prefer(walker.description().tag_id("tired").value());
  EXPECT_GT(share_of_other(), 0.8);
  EXPECT_CONTAINS(walker.description().tag_id("tierd").error().what(), "did you mean \"tired\"");
}

TEST_F(Matching, ACookedFileKeepsWhatWasMeasuredAndPlaysTheSameBits) {
  const std::string bytes = to_cooked(captured());
  Locomotion own(LocomotionDescription::make(captured()).value());
  walker = Locomotion(LocomotionDescription::make(read_cooked(bytes).value()).value());
  for (int tick = 0; tick < 400; ++tick) {
    for (Locomotion* who : {&own, &walker})
      who->step({bearing(static_cast<float>(tick)) * 1.25F}, level.solids, walk_tick);
  }
  EXPECT_TRUE(walker.matched());
  EXPECT_EQ(walker.checksum(), own.checksum());
  // Each frame of a track has twenty floats.
  const size_t frames = captured().clips[0].key_count() + captured().clips[1].key_count();
  EXPECT_GT(bytes.size() - bytes.rfind("takes"), 80 * (frames - 2));
}

TEST_F(Matching, ReportsItsProgress) {
  std::vector<size_t> reports;
  const auto report = [&](size_t done, size_t total) { reports.push_back(100 * done / total); };
  make_playable(captured(), {.work = {.progress = report}}).value();
  EXPECT_EQ(reports, (std::vector<size_t>{25, 50, 75, 100}));
}

}  // namespace
}  // namespace sinew::test
