// Edits of takes, judged by where the joints go.

#include "sinew/asset/edit.hpp"
#include "sinew/math/rotation.hpp"

#include <gtest/gtest.h>

#include "sinew/asset/compile.hpp"
#include "support/remodel.hpp"

namespace sinew::test {
namespace {

Vec3 place_in(const Character& character, const Take& take, Role role, float time) {
  return pose_in(character.skeleton, take, time)
      .joints[character.humanoid.joint(role).value_or(0)]
      .translation();
}

TEST(EditTake, TrimmingAndRetimingKeepThePoses) {
  const Character hero = compile(mannequin()).value();
  const Take& kick = mannequin_take("kick");
  const Take edited = retime_take(trim_take(kick, {0.21F, 0.81F}), -2);
  EXPECT_NEAR(edited.duration, 0.3F, 1e-6F);
  for (const float time : {0.0F, 0.11F, 0.3F}) {
    EXPECT_LT(glm::distance(place_in(hero, edited, Role::right_foot, time),
                            place_in(hero, kick, Role::right_foot, 0.81F - 2 * time)),
              1e-4F);
  }
}

TEST(EditTake, MirroringSwapsSidesWhateverTheJointsAxes) {
  Remodel rig;
  Dice dice(7);
  rig.reorient(dice);
  const Asset asset = rig.build({"kick"});
  const Character hero = compile(asset).value();
  const Take mirrored = mirror_take(hero, asset.takes[0]);
  for (const float time : {0.0F, 0.3F, 0.5F}) {
    for (const auto& [from, to] : {std::pair(Role::right_toes, Role::left_toes),
                                   {Role::left_hand, Role::right_hand},
                                   {Role::head, Role::head}}) {
      EXPECT_LT(glm::distance(place_in(hero, mirrored, to, time),
                              place_in(hero, asset.takes[0], from, time) * Vec3{-1, 1, 1}),
                2e-3F);
    }
  }
}

TEST(EditTake, FindsTheCycleOfAKnownPeriod) {
  const Skeleton arm({{"shoulder"}, {"elbow", 0, {y_axis}}, {"hand", 1, {y_axis}}});
  Take take{.duration = 3, .frame_rate = 60, .joints = {{0}, {1}}};
  for (int frame = 0; frame <= 180; ++frame) {
    const float time = static_cast<float>(frame) / 60;
    // A drift makes two periods a worse match than one.
    take.joints[0].rotation.add(time,
                                axis_angle(x_axis, std::sin(2 * pi * time / 0.8F) + 0.02F * time));
    take.joints[1].rotation.add(time, axis_angle(x_axis, std::cos(2 * pi * time / 0.8F)));
  }
  const Cycle cycle = find_cycle(arm, take).value_or(Cycle{});
  EXPECT_NEAR(cycle.window.to - cycle.window.from, 0.8F, 0.02F);
  EXPECT_LT(cycle.mismatch, 0.1F);
  EXPECT_FALSE(find_cycle(arm, {.duration = 3}));
}

TEST(EditTake, RootMotionMovesBetweenRootAndHipsAndNoJointNotices) {
  Asset asset = Remodel().build({"run"});
  add_root_bone(asset);
  const Character hero = compile(asset).value();
  const size_t root = find_root_bone(hero).value_or(99);
  ASSERT_EQ(root, 0U);
  const Take& run = asset.takes[0];
  const Take rooted = move_root_motion(hero, run, RootMotionMode::root);
  const Take back = move_root_motion(hero, rooted, RootMotionMode::hips);
  const float end = run.duration;
  for (const Take* take : {&rooted, &back})
    EXPECT_LT(glm::distance(place_in(hero, *take, Role::left_hand, end),
                            place_in(hero, run, Role::left_hand, end)),
              1e-4F);
  const Vec3 travel = place_in(hero, run, Role::hips, end) - place_in(hero, run, Role::hips, 0);
  const auto root_at = [&](const Take& take, float time) {
    return pose_in(hero.skeleton, take, time).joints[root].translation();
  };
  EXPECT_GT(travel.z, 1);
  EXPECT_LT(glm::distance(root_at(rooted, end) - root_at(rooted, 0), travel), 0.01F);
  EXPECT_NEAR(root_at(rooted, end / 3).y, 0, 1e-5F);
  EXPECT_LT(glm::length(root_at(back, end)), 1e-5F);
}

}  // namespace
}  // namespace sinew::test
