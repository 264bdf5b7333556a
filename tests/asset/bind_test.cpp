#include <gtest/gtest.h>

#include "asset/match.hpp"
#include "sinew/asset/compile.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "support/folder.hpp"
#include "support/rigs.hpp"

namespace sinew::test {
namespace {

using Matches = std::vector<std::optional<size_t>>;

/// A leg of two bones of `length`, hanging from hips that stand on it.
Asset make_leg(std::string name, float length) {
  const Transform bone{{0, -length, 0}};
  return {.name = std::move(name),
          .skeleton = Skeleton(
              {{"Hips", no_parent, {{0, 2 * length, 0}}}, {"Knee", 0, bone}, {"Foot", 1, bone}})};
}

/// Steps a metre forward, with the knee bent at a right angle.
Asset make_step() {
  Asset asset = make_leg("step.fbx", 0.5F);
  asset.takes = {
      {.name = "step",
       .duration = 1,
       .joints = {
           {.joint = 0, .translation = {.times = {0, 1}, .values = {{0, 1, 0}, {0, 1, 1}}}},
           {.joint = 1, .rotation = {.times = {0}, .values = {axis_angle(x_axis, pi / 2)}}}}}};
  return asset;
}

Vec3 foot_after_step(const Asset& character) {
  const BoundTakes bound = bind_takes(make_step(), compile(character).value()).value();
  EXPECT_TRUE(bound.warnings.empty());
  return to_model(character.skeleton, evaluate(character.skeleton, bound.takes.at(0), 1))
      .joints.back()
      .translation();
}

TEST(MatchJoints, IgnoresPrefixesAndLetterCase) {
  const std::vector<std::string> prefixes{"",           "mixamorig:", "mixamorig1:", "mixamorig",
                                          "mixamorig7", "mixamorig_", "Beta:",       "Character1_",
                                          "Armature|",  "Bip01 "};
  for (const std::string& a : prefixes) {
    for (const std::string& b : prefixes) {
      const Skeleton from = chain({a + "Hips", a + "Spine", a + "Tail", a + "LeftHand"});
      const Skeleton to = chain({b + "Lefthand", b + "HIPS", b + "Spine1", b + "Spine"});
      EXPECT_EQ(match_joints(from, to), (Matches{1, 3, std::nullopt, 0})) << a << " to " << b;
    }
  }
}

TEST(MatchJoints, DoesNotPairJointsByTheirNumbersOrByHavingNoName) {
  EXPECT_EQ(match_joints(chain({"bone1", "bone2", ""}), chain({"joint1", "joint2", ""})),
            Matches(3));
}

TEST(MatchJoints, PairsNamesakesInOrder) {
  EXPECT_EQ(match_joints(chain({"a", "a"}), chain({"b", "a", "a"})), (Matches{1, 2}));
}

TEST(BindTakes, TheSameRigGetsTheSameMotion) {
  demand_near(foot_after_step(make_leg("hero.fbx", 0.5F)), {0, 0.5, 0.5}, 1e-6);
}

TEST(BindTakes, ALargerCharacterKeepsItsBonesAndTakesLongerSteps) {
  demand_near(foot_after_step(make_leg("giant.fbx", 1.5F)), {0, 1.5, 1.5}, 1e-5);
}

TEST(BindTakes, ACarrierNodeWithOtherUnitsAndAxesMakesNoDifference) {
  const Quat tipped = axis_angle(x_axis, pi / 2);
  const Transform bone{{0, -50, 0}};
  const Asset character{
      .skeleton = Skeleton({{"Armature", no_parent, {Vec3{0}, tipped, Vec3{0.01F}}, false},
                            {"Hips", 0, {{0, 0, -100}, glm::conjugate(tipped)}},
                            {"Knee", 1, bone},
                            {"Foot", 2, bone}})};
  demand_near(foot_after_step(character), {0, 0.5, 0.5}, 1e-5);
}

TEST(BindTakes, OtherJointAxesMakeNoDifference) {
  const Quat over = axis_angle(z_axis, pi);
  const Transform bone{{0, 0.5, 0}};
  const Asset character{
      .skeleton =
          Skeleton({{"Hips", no_parent, {{0, 1, 0}, over}}, {"Knee", 0, bone}, {"Foot", 1, bone}})};
  demand_near(foot_after_step(character), {0, 0.5, 0.5}, 1e-5);
}

TEST(BindTakes, AMapPairsTheJointsOfACreature) {
  const Transform bone{{0, -0.5, 0}};
  const Character bird =
      compile({.name = "bird.glb",
               .skeleton = Skeleton(
                   {{"body", no_parent, {{0, 1, 0}}}, {"hock", 0, bone}, {"claw", 1, bone}})})
          .value();
  std::vector<JointPair> map{{"Hips", "body"}, {"Knee", "hock"}, {"Foot", ""}};
  const BoundTakes bound = bind_takes(make_step(), bird, map).value();
  demand_near(to_model(bird.skeleton, evaluate(bird.skeleton, bound.takes.at(0), 1))
                  .joints[2]
                  .translation(),
              {0, 0.5, 0.5}, 1e-5);
  EXPECT_EQ(bound.binding.left_out, std::vector<std::string>{"Foot"});
  map[1] = {"Knee", "hok", "map.txt:2"};
  EXPECT_CONTAINS(bind_takes(make_step(), bird, map).error().what(),
                  R"(map.txt:2: no joint "hok" in bird.glb; did you mean "hock"?)");
}

TEST(BindTakes, AClipThatSharesNoJointIsAnError) {
  const Character fox{.name = "fox.glb", .skeleton = chain({"tail", "snout"})};
  EXPECT_STREQ(bind_takes(make_step(), fox).error().what(),
               "step.fbx: shares no animated joint with fox.glb (it has \"Hips\", the character "
               "\"tail\"); a map can pair them");
}

}  // namespace
}  // namespace sinew::test
