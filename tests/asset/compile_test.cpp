#include <cmath>

#include <gtest/gtest.h>

#include "sinew/asset/compile.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/sample.hpp"
#include "support/folder.hpp"
#include "support/rigs.hpp"
#include "support/scalar.hpp"

namespace sinew::test {
namespace {

template <class T, class Value, class Slope>
Track<T> random_track(Dice& dice, Value value, Slope slope) {
  Track<T> track{.interpolation = static_cast<Interpolation>(dice.index(3))};
  float time = dice.number(0, 0.2F);
  for (size_t left = dice.index(5); left > 0; --left) {
    track.add(time, value());
    track.slopes_in.push_back(slope());
    track.slopes_out.push_back(slope());
    time += dice.number(0.1F, 0.3F);
  }
  return track;
}

Take random_take(Dice& dice, const Skeleton& skeleton) {
  Take take{.name = "take", .duration = 1};
  const auto small = [&] { return dice.vector(0.2F); };
  for (size_t j = 0; j < skeleton.size(); ++j) {
    const Transform rest = skeleton.joints()[j].rest;
    take.joints.push_back({j, random_track<Vec3>(dice, small, small),
                           random_track<Quat>(
                               dice, [&] { return rest.rotation * from_euler(dice.vector(0.7F)); },
                               [&] { return dice.rotation(); }),
                           random_track<Vec3>(dice, [&] { return rest.scale + small(); }, small)});
  }
  const auto weight = [&] { return dice.number(0, 1); };
  for (size_t m = 0; m < skeleton.morphs().size(); ++m)
    take.morphs.push_back({m, random_track<float>(dice, weight, weight)});
  return take;
}

Asset swinging_arm(const Track<Quat>& rotation) {
  return {.name = "arm.fbx",
          .skeleton = chain({"shoulder", "hand"}),
          .takes = {{.name = "swing",
                     .duration = rotation.times.back(),
                     .joints = {{.rotation = rotation}}}}};
}

TEST(Track, CubicKeysFollowTheClosedForm) {
  // t^3 has these values and slopes.
  const Track<float> track{Interpolation::cubic, {1, 3}, {1, 27}, {3, 27}, {3, 27}};
  EXPECT_FLOAT_EQ(track.at(1.5F), 3.375F);
  EXPECT_EQ(track.at(0), 1);
  EXPECT_EQ(track.at(9), 27);
}

TEST(Compile, TheSkinStaysWithinTheBoundAtAnyMoment) {
  for_all(25, [](Dice& dice) {
    Asset asset{.skeleton = random_skeleton(dice, Dice::count(1, 6), Dice::count(0, 2))};
    asset.model.skin = random_skin(dice, asset.skeleton, 5);
    std::vector<Influence> influences;
    asset.model.meshes = {random_mesh(dice, 20, 5, asset.skeleton.morphs().size(), influences)};
    asset.takes = {random_take(dice, asset.skeleton)};
    const Character character = compile(asset).value();
    demand(character.warnings.empty(), "the bound is met");
    const double bound = 2e-4 * character.size;

    LocalPose played;
    for (int moment = 0; moment < 200; ++moment) {
      const float time = dice.number(0, 1);
      const LocalPose truth = evaluate(asset.skeleton, asset.takes[0], time);
      const auto palette =
          scalar::to_palette(asset.model.skin, scalar::to_model(asset.skeleton, truth));
      const SkinnedMesh expected =
          scalar::skin(asset.model.meshes[0], influences, palette, truth.morph_weights());
      sample(character.skeleton, character.clips[0], time, played);
      const SkinnedMesh actual = skin(*character.model, to_model(character.skeleton, played))[0];
      for (size_t v = 0; v < 20; ++v)
        demand_near(actual.positions[v], expected.positions[v], bound, "a vertex");
    }
  });
}

TEST(Compile, ACompactClipStaysWithinTheBoundAtEveryFrame) {
  for_all(25, [](Dice& dice) {
    Asset asset{.skeleton = random_skeleton(dice, Dice::count(1, 6), Dice::count(0, 2))};
    asset.takes = {random_take(dice, asset.skeleton)};
    asset.takes[0].frame_rate = 24;
    const Character character = compile(asset, {}, {.layout = ClipLayout::compact}).value();
    demand(character.warnings.empty() && character.clips[0].layout() == ClipLayout::compact,
           "the bound is met, in that layout");
    LocalPose played;
    for (int frame = 0; frame <= 24; ++frame) {
      const float time = static_cast<float>(frame) / 24;
      sample(character.skeleton, character.clips[0], time, played);
      const auto actual = scalar::to_model(asset.skeleton, played);
      const auto truth =
          scalar::to_model(asset.skeleton, evaluate(asset.skeleton, asset.takes[0], time));
      for (size_t j = 0; j < truth.size(); ++j)
        demand_near(actual[j].translation(), truth[j].translation(), 2e-4 * character.size,
                    "a joint");
    }
  });
}

TEST(Compile, StepKeysStaySteps) {
  const Quat turned = axis_angle(z_axis, 1);
  const Character character =
      compile(swinging_arm({Interpolation::step, {0, 0.337F, 1}, {no_rotation, turned, turned}}))
          .value();
  EXPECT_EQ(character.clips[0].key_count(), 4U);
  LocalPose pose;
  sample(character.skeleton, character.clips[0], 0.33699F, pose);
  EXPECT_LT(angle_between(pose.joint(0).rotation, no_rotation), 1e-4);
  sample(character.skeleton, character.clips[0], 0.337F, pose);
  EXPECT_LT(angle_between(pose.joint(0).rotation, turned), 1e-4);
}

TEST(Compile, KeysFollowTheToleranceAndNotTheFilesRate) {
  Track<Quat> dense;
  for (int k = 0; k <= 1000; ++k) {
    const float time = static_cast<float>(k) / 1000;
    dense.add(time, axis_angle(z_axis, std::sin(3 * time)));
  }
  const Character fine = compile(swinging_arm(dense)).value();
  const Character coarse = compile(swinging_arm(dense), {}, {.tolerance = 0.01F}).value();
  EXPECT_LT(fine.clips[0].key_count(), 150U);
  EXPECT_LT(coarse.clips[0].key_count(), fine.clips[0].key_count() / 4);
  EXPECT_GT(coarse.clip_info[0].error, fine.clip_info[0].error);
}

TEST(Compile, WarnsOfABoundThatItCannotMeet) {
  const Track<Quat> turn{.times = {0, 1}, .values = {no_rotation, axis_angle(z_axis, 3)}};
  const Character character = compile(swinging_arm(turn), {}, {.tolerance = 1e-6F}).value();
  ASSERT_EQ(character.warnings.size(), 1U);
  EXPECT_CONTAINS(character.warnings[0], "arm.fbx: clip \"swing\" strays");
}

TEST(Compile, MeasuresTravelAndWhetherTheEndsMeet) {
  Asset asset = swinging_arm(
      {.times = {0, 1, 2}, .values = {no_rotation, axis_angle(z_axis, 1), no_rotation}});
  asset.takes[0].joints[0].translation = {.times = {0, 2}, .values = {{0, 1, 0}, {3, 1, 4}}};
  const ClipInfo whole = compile(asset).value().clip_info[0];
  demand_near(whole.travel, {3, 0, 4}, 1e-5);
  EXPECT_TRUE(whole.loops);
  asset.takes[0].duration = 1;
  EXPECT_FALSE(compile(asset).value().clip_info[0].loops);
}

TEST(Character, AClipAnswersToItsIndexItsTakeAndItsFile) {
  const Character character =
      compile(swinging_arm({.times = {0}, .values = {no_rotation}})).value();
  for (const char* name : {"0", "swing", "arm"}) EXPECT_EQ(character.clip_id(name).value(), 0U);
  EXPECT_STREQ(character.clip_id("1").error().what(), "arm.fbx: no clip \"1\"; there is 0 \"arm\"");
}

TEST(Compile, RefusesScalesThatOverflowDownTheTree) {
  const Track<Vec3> swell{.times = {0, 1}, .values = {Vec3{1}, Vec3{1e16F}}};
  const Take take{.name = "swell",
                  .duration = 1,
                  .joints = {{.joint = 0, .scale = swell}, {.joint = 1, .scale = swell}}};
  const Result<Character> character =
      compile({.name = "a.glb", .skeleton = chain({"a", "b"}), .takes = {take}});
  ASSERT_FALSE(character);
  EXPECT_STREQ(character.error().what(),
               "a.glb: clip \"swell\": it moves a joint or a morph out of range");
}

TEST(Compile, AFewWildKeysCostABoundedNumberOfKeysAndAWarning) {
  Track<Vec3> wild{.interpolation = Interpolation::cubic};
  for (int k = 0; k < 40; ++k) wild.add(static_cast<float>(k) * 10, Vec3{0});
  wild.slopes_in = wild.slopes_out = std::vector(wild.times.size(), Vec3{1e3F, 0, 0});
  const Take take{.name = "wild", .duration = wild.times.back(), .joints = {{0, wild}}};
  const Character character = compile({.skeleton = chain({"a", "b"}), .takes = {take}}).value();
  EXPECT_LT(character.clips[0].key_count(), 21'000U);
  EXPECT_CONTAINS(character.warnings.at(0), "strays");
}

}  // namespace
}  // namespace sinew::test
