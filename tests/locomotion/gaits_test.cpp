#include <set>

#include "locomotion/walking.hpp"
#include "sinew/runtime/sample.hpp"

namespace sinew::test {
namespace {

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

TEST_F(Walking, ACharacterWithNoClipsBorrowsThemAll) {
  Asset bare = make_mannequin();
  bare.takes.clear();
  const Character character = compile(bare).value();
  EXPECT_CONTAINS(LocomotionDescription::make(character).error().what(), "needs an idle");
  expect_steady_on_the_level(make_playable(character).value());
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

TEST_F(Walking, AtAClipsOwnVelocityItShowsThatClip) {
  for (const auto& [role, clip, speed, direction] : playable().roles()) {
    if (role != "gait") continue;
    const Character& character = playable().actor().character();
    const std::string& name = character.clip_info[clip].name;
    Locomotion own(LocomotionDescription::make(character, {{.gaits = {name}}}).value());
    EXPECT_LT(stray_from(character.clips[clip], own,
                         {bearing(direction / radians(1)) * speed, z_axis}, 2),
              0.01)
        << name;
  }
  // With all the others there to blend with, too.
  const ClipId run = hero().clip_id("run").value();
  EXPECT_LT(stray_from(hero().clips[run], walker,
                       {hero().clip_info[run].travel / hero().clips[run].duration()}, 2),
            0.01);
}

TEST_F(Walking, BorrowedStepsKeepTheCharactersOwnUpperBody) {
  Asset asset = make_mannequin();
  asset.takes = {asset.takes[hero().clip_id("walk").value()]};
  const size_t arm = hero().joint_id("leftUpperArm").value();
  std::erase_if(asset.takes[0].joints,
                [&](const JointTracks& track) { return track.joint == arm; });
  walker = Locomotion(make_playable(compile(asset).value()).value());
  for (const float degrees : {0.0F, 90.0F, 180.0F, -90.0F}) {
    walk(walker, level, {bearing(degrees), z_axis}, 2);
    EXPECT_GT(at("leftLowerArm").y, at("rightLowerArm").y + 0.15) << degrees;
  }
}

TEST_F(Walking, WithNoGaitThatGoesBackOneIsPlayedFromItsEnd) {
  walker = Locomotion(LocomotionDescription::make(hero(), {{.gaits = {"walk"}}}).value());
  walk(walker, level, {-z_axis, z_axis}, 2);
  const WalkReport report = walk(walker, level, {-z_axis, z_axis}, 3);
  EXPECT_LT(report.planted_slide, 0.02);
  EXPECT_GT(at("leftUpperLeg").x, at("rightUpperLeg").x + 0.15);
}

/// A character with a start, a stop and a pivot, which are known by their raised left arms.
class Transitions : public Walking {
 protected:
  Transitions() {
    Character character = hero();
    const size_t arm = character.joint_id("leftUpperArm").value();
    const auto record = [&](const char* name, Vec3 before, Vec3 after) {
      Locomotion actor(
          make_playable(hero(),
                        {.settings = {.half_life = 0.2F, .turn_speed = radians(240), .lean = 0}})
              .value());
      walk(actor, level, {before}, 2);
      const WorldPoint start = actor.actor().placement().origin;
      std::vector<KeyPose> keys;
      for (int tick = 0; tick <= 240; ++tick) {
        actor.step({tick < 80 ? before : after}, level.solids, walk_tick);
        LocalPose pose = actor.actor().local_pose();
        pose.set_joint(0, to_transform(actor.actor().placement().relative_to(start) *
                                       to_affine(pose.joint(0))));
        pose.set_joint(arm, character.skeleton.rest_pose().joint(arm));
        keys.push_back({static_cast<float>(tick) * walk_tick, pose});
      }
      character.clips.emplace_back(character.skeleton, keys);
      character.clip_info.push_back({name});
    };
    record("first", Vec3{0}, z_axis * 1.3F);
    record("second", z_axis * 1.3F, Vec3{0});
    record("third", z_axis * 1.3F, bearing(175) * 1.3F);
    walker = Locomotion(make_playable(character).value());
  }

  /// Walks for a moment, and returns whether a transition showed at the end of it.
  bool shows_after(Vec3 velocity, float seconds, bool swivels = false) {
    const WalkReport report = walk(walker, level, {velocity}, seconds);
    // In a pivot the feet swivel.
    EXPECT_TRUE(swivels || report.planted_slide < 0.02) << report.planted_slide;
    return at("leftLowerArm").y > at("rightLowerArm").y + 0.1;
  }
};

TEST_F(Transitions, AreFoundByTheirMotion) {
  std::vector<std::string> found;
  for (const LocomotionRole& role : walker.description().roles()) {
    if (role.clip >= hero().clips.size() && role.clip < hero().clips.size() + 3)
      found.emplace_back(role.role);
  }
  EXPECT_EQ(found, (std::vector<std::string>{"start", "stop", "pivot"}));
  EXPECT_CONTAINS(sort_clips(hero(), {.transitions = {"idle"}}).error().what(),
                  "\"idle\" cannot be a transition");
}

TEST_F(Transitions, PlayWhenTheyAreCalledForAndThenGiveWay) {
  EXPECT_FALSE(shows_after(Vec3{0}, 1));
  EXPECT_TRUE(shows_after(z_axis * 1.3F, 0.3F));
  EXPECT_FALSE(shows_after(z_axis * 1.3F, 3));
  EXPECT_TRUE(shows_after(bearing(175) * 1.3F, 0.35F, true));
  EXPECT_FALSE(shows_after(bearing(175) * 1.3F, 3, true));
  EXPECT_GT(glm::dot(Vec3{at("rightUpperLeg") - at("leftUpperLeg")}, x_axis), 0.15F);
  EXPECT_TRUE(shows_after(Vec3{0}, 0.35F));
  EXPECT_FALSE(shows_after(Vec3{0}, 3));
  EXPECT_NEAR(at("leftFoot").z, at("rightFoot").z, 0.15);
  // None is for a run.
  EXPECT_FALSE(shows_after(bearing(175) * 4.0F, 0.3F));
}

}  // namespace
}  // namespace sinew::test
