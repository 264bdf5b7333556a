// What a host can ask of an animator beyond playing and queueing.

#include <gtest/gtest.h>

#include "motion/performers.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/motion/crowd.hpp"
#include "sinew/runtime/make_character.hpp"
#include "sinew/runtime/sample.hpp"
#include "support/folder.hpp"

namespace sinew::test {
namespace {

ClipKeys keyed(const std::vector<Joint>& joints, const std::string& name,
               const std::function<void(float, LocalPose&)>& pose_at) {
  ClipKeys clip{name};
  for (int k = 0; k <= 120; ++k) {
    KeyPose& key =
        clip.keys.emplace_back(KeyPose{static_cast<float>(k) / 60, Skeleton(joints).rest_pose()});
    pose_at(key.time, key.pose);
  }
  return clip;
}

/// Each clip takes two seconds. "climb" goes 2 m along Z and 1 m up as its arm turns by a radian,
/// and "spin" turns the arm through half a turn from rest.
CharacterParts climber_parts(float arm_length = 1) {
  const std::vector<Joint> joints{{"Hips", no_parent, {y_axis}}, {"Arm", 0, {arm_length * y_axis}}};
  return {"climber",
          joints,
          {keyed(joints, "climb",
                 [=](float time, LocalPose& pose) {
                   pose.set_joint(0, {{0, 1 + time / 2, time}});
                   pose.set_joint(1, {arm_length * y_axis, axis_angle(x_axis, time / 2)});
                 }),
           keyed(joints, "spin",
                 [=](float time, LocalPose& pose) {
                   pose.set_joint(1, {arm_length * y_axis, axis_angle(x_axis, 2.6F + time)});
                 }),
           keyed(joints, "stand", [](float, LocalPose&) {})}};
}

const Character climber = make_character(climber_parts()).value();

TEST(OwnCharacter, ItsFaultsAreNamed) {
  EXPECT_NEAR(climber.clip_info[0].travel.z, 2, 1e-3);
  const auto refusal = [](const std::function<void(CharacterParts&)>& spoil) {
    CharacterParts parts = climber_parts();
    spoil(parts);
    return std::string(make_character(std::move(parts)).error().what());
  };
  EXPECT_CONTAINS(refusal([](CharacterParts& parts) { parts.joints[0].parent = 1; }), "Hips");
  EXPECT_CONTAINS(refusal([](CharacterParts& parts) { parts.clips[1].keys.clear(); }), "spin");
  EXPECT_CONTAINS(refusal([](CharacterParts& parts) { parts.clips[1].keys[7].time = 0; }), "key 7");
  EXPECT_CONTAINS(refusal([](CharacterParts& parts) { parts.clips[0].keys[3].pose = {}; }),
                  "key 3");
  Character nameless = climber;
  nameless.clip_info.clear();
  EXPECT_CONTAINS(Repertoire::make(nameless).error().what(), "clip_info");
}

TEST(Animator, AMoveStartsAtATimeWithNoEarlierEvents) {
  Animator animator(climber,
                    {.moves = {{.name = "climb", .events = {{"early", 0.5F}, {"late", 1.25F}}}}});
  for (const bool action : {false, true}) {
    if (action) animator.queue_at(0, 1.2F);
    if (!action) animator.play_at(0, 1.2F, 0, Transition::cut);
    animator.advance(0.1F);
    EXPECT_NEAR(animator.status().time, 1.3, 1e-5);
    ASSERT_EQ(animator.events().size(), 1U);
    EXPECT_EQ(animator.events()[0].name, "late");
  }
}

TEST(Animator, AClipAsAuthoredIsItsSampleToTheEnd) {
  Animator animator(climber, {.base = "climb", .moves = {Move::as_authored("climb")}});
  LocalPose authored;
  for (int step = 1; step <= 150; ++step) {
    animator.advance(tick);
    sample(climber.skeleton, climber.clips[0], static_cast<float>(step) * tick, authored);
    for (const size_t j : {0U, 1U})
      ASSERT_NO_THROW(
          demand_near(to_affine(animator.pose().joint(j)), to_affine(authored.joint(j)), 1e-5))
          << step;
    ASSERT_EQ(animator.root_motion().translation, Vec3{0});
    if (step != 60) continue;
    EXPECT_NEAR(animator.velocity(0).linear.y, 0.5, 0.01);
    EXPECT_NEAR(animator.velocity(1).angular.x, 0.5, 0.01);
  }
}

TEST(Animator, GivesEveryJointsVelocityAtOnce) {
  Animator animator(climber, {.base = "climb", .moves = {Move::as_authored("climb")}});
  run(animator, 1);
  std::array<JointVelocity, 2> all;
  animator.velocities(all);
  EXPECT_NO_THROW(demand_near(all[0].linear, {0, 0.5, 1}, 0.01));
  EXPECT_NO_THROW(demand_near(all[0].angular, Vec3{0}, 0.01));
  EXPECT_NO_THROW(demand_near(all[1].linear, Vec3{0}, 0.01));
  EXPECT_NO_THROW(demand_near(all[1].angular, {0.5, 0, 0}, 0.01));
  EXPECT_THROW(animator.velocities(std::span(all).first(1)), std::invalid_argument);
}

TEST(Animator, RootMotionTakesThePartsThatItIsToldTo) {
  const auto travel = [](const RootMotionOptions& options) {
    Animator animator(climber, {.base = "climb", .root_motion = options});
    animator.advance(4);
    return animator.root_motion().translation;
  };
  EXPECT_NO_THROW(demand_near(travel({}), {0, 0, 4}, 0.01));
  EXPECT_NO_THROW(demand_near(travel({.vertical = true}), {0, 2, 4}, 0.01));
  EXPECT_NO_THROW(demand_near(travel({.horizontal = false, .vertical = true}), {0, 2, 0}, 0.01));
  EXPECT_EQ(travel(RootMotionOptions::none()), Vec3{0});
  EXPECT_CONTAINS(Repertoire::make(climber, {.root_motion = {.joint = "Hip"}}).error().what(),
                  "Hips");
}

TEST(Animator, RefusesTheSnapshotOfACharacterWithOtherBoneLengths) {
  Snapshot snapshot;
  Animator(climber).save(snapshot);
  EXPECT_TRUE(Animator(make_character(climber_parts()).value()).restore(snapshot));
  EXPECT_FALSE(Animator(make_character(climber_parts(1.1F)).value()).restore(snapshot));
}

TEST(Crowd, ACrossFadeDoesNotFlipAJointThatPassesHalfATurn) {
  const Repertoire moves =
      Repertoire::make(climber, {.base = "stand", .close_loops = false}).value();
  const CrowdRig rig(moves, *climber.model);
  Crowd crowd(moves, 1);
  crowd.play(0, 1, 1);
  LocalPose pose;
  Quat last = no_rotation;
  for (int step = 0; step < 70; ++step) {
    crowd.advance(tick);
    crowd.local_pose(rig, 0, pose);
    ASSERT_LT(angle_between(last, pose.joint(1).rotation), 0.2) << step;
    last = pose.joint(1).rotation;
  }
  EXPECT_GT(angle_between(last, no_rotation), 2);
}

}  // namespace
}  // namespace sinew::test
