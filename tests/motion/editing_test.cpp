#include <cmath>

#include <gtest/gtest.h>

#include "motion/performers.hpp"
#include "sinew/asset/compile.hpp"
#include "sinew/mannequin/mannequin.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/motion/edit.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/sample.hpp"
#include "support/property.hpp"

namespace sinew::test {
namespace {

const Character& mannequin() {
  static const Character character = compile(make_mannequin()).value();
  return character;
}

const Clip& clip(std::string_view name) {
  return mannequin().clips[mannequin().clip_id(name).value()];
}

ModelPose posed(const Skeleton& skeleton, const Clip& played, float time) {
  LocalPose local;
  sample(skeleton, played, time, local);
  return to_model(skeleton, local);
}

Vec3 where(const ModelPose& pose, std::string_view joint) {
  return pose.joints[mannequin().joint_id(joint).value()].translation();
}

/// Walks a quarter of a circle of radius 2 each second, under a node that is turned and scaled.
Character make_circler() {
  const Transform armature{.rotation = axis_angle(x_axis, -pi / 2), .scale = Vec3{0.01F}};
  Character character{.skeleton = Skeleton({{"Armature", no_parent, armature, false},
                                            {"Hips", 0, {{0, 0, 100}}},
                                            {"Head", 1, {{0, 0, 50}}}}),
                      .size = 2};
  add_clip(character, "arc", 1, [&](float time, LocalPose& pose) {
    const Quat turn = axis_angle(y_axis, time * pi / 2);
    const Transform hips{Vec3{2, 1 + 0.05F * std::sin(4 * pi * time), 0} + turn * Vec3{-2, 0, 0},
                         turn * armature.rotation, armature.scale};
    pose.set_joint(1, to_transform(inverse(to_affine(armature)) * to_affine(hips)));
  });
  return character;
}

TEST(RootMotion, ThePathAndTheClipInPlaceMakeUpTheClip) {
  const Character circler = make_circler();
  for (const auto& [character, whole] : {std::pair(&circler, circler.clips.data()),
                                         {&mannequin(), &clip("run")},
                                         {&mannequin(), &clip("fall")}}) {
    const auto [in_place, path, carriers] = split_root_motion(*character, *whole);
    for (int i = 0; i <= 20; ++i) {
      const float time = whole->duration() * static_cast<float>(i) / 20;
      const size_t hips = character->joint_id("Hips").value();
      const Affine left = posed(character->skeleton, in_place, time).joints[hips];
      demand_near((to_affine(path.at(time).move({})) * left).translation(),
                  posed(character->skeleton, *whole, time).joints[hips].translation(), 1e-3);
      EXPECT_LT(std::hypot(left.translation().x, left.translation().z), 0.35);
    }
  }
}

TEST(RootMotion, ATurningLoopGoesRoundItsCircleAtAnyStep) {
  const Character circler = make_circler();
  for (const int steps : {1, 13, 600}) {
    Animator animator(circler, {.base = "arc"});
    Transform node;
    for (int i = 1; i <= steps; ++i) {
      animator.advance(10 / static_cast<float>(steps));
      node = animator.root_motion().move(node);
      const Vec3 hips = to_affine(node).point(
          to_model(circler.skeleton, animator.pose()).joints[1].translation());
      ASSERT_NEAR(std::hypot(hips.x - 2, hips.z), 2, 2e-3) << i;
    }
    demand_near(node.translation, {4, 0, 0}, 2e-3);
    demand_near(node.rotation * z_axis, -z_axis, 1e-3);
  }
}

TEST(RootMotion, ALungeStaysInThePose) {
  EXPECT_EQ(split_root_motion(mannequin(), clip("kick")).path.between(0, 0.5, false).translation,
            Vec3{0});
}

TEST(CloseLoop, MeetsInPoseAndVelocityAndLeavesTheStartAlone) {
  Character character{.skeleton = chain({"Hips", "Arm"})};
  add_clip(character, "short", 1.8F, [](float time, LocalPose& pose) {
    pose.set_joint(0, {y_axis, axis_angle(x_axis, 0.5F * std::sin(pi * time))});
  });
  const Clip closed = close_loop(character.skeleton, character.clips[0]);
  const auto tip = [&](const Clip& played, float time) {
    return posed(character.skeleton, played, time).joints[1].translation();
  };
  demand_near(tip(closed, 1.8F), tip(closed, 0), 1e-4);
  demand_near((tip(closed, 1.8F) - tip(closed, 1.79F)) * 100.0F,
              (tip(closed, 0.01F) - tip(closed, 0)) * 100.0F, 0.12);
  demand_near(tip(closed, 1.2F), tip(character.clips[0], 1.2F), 1e-4);
}

TEST(Mirror, SwapsLeftAndRightWhateverTheJointsAxes) {
  // The same figure and motion, with every joint's axes turned at random.
  Dice dice(7);
  const Skeleton& plain = mannequin().skeleton;
  std::vector<Quat> axes;
  std::vector<Joint> joints(plain.joints().begin(), plain.joints().end());
  const auto twisted = [&](size_t j, const Transform& local) {
    const Quat above =
        joints[j].parent == no_parent ? no_rotation : glm::conjugate(axes[joints[j].parent]);
    return Transform{above * local.translation, above * local.rotation * axes[j]};
  };
  for (size_t j = 0; j < joints.size(); ++j) {
    axes.push_back(dice.rotation());
    joints[j].rest = twisted(j, joints[j].rest);
  }
  Character odd{.skeleton = Skeleton(joints)};
  add_clip(odd, "kick", 1.3F, [&](float time, LocalPose& pose) {
    sample(plain, clip("kick"), time, pose);
    for (size_t j = 0; j < joints.size(); ++j) pose.set_joint(j, twisted(j, pose.joint(j)));
  });
  const ModelPose own = posed(plain, clip("kick"), 0.5F);
  const ModelPose mirrored = posed(odd.skeleton, mirror(odd.skeleton, odd.clips[0]), 0.5F);
  for (const auto& [a, b] : {std::pair("LeftToe_End", "RightToe_End"),
                             {"RightHandPinky4", "LeftHandPinky4"},
                             {"HeadTop_End", "HeadTop_End"}})
    demand_near(where(mirrored, a), where(own, b) * Vec3{-1, 1, 1}, 1e-3, a);
}

TEST(Contacts, AreFoundWhetherTheClipTravelsOrPlaysInPlace) {
  // The gait model lands the left heel at 0 and the right at a half, and lifts the toes 0.6 and
  // 0.31 on.
  for (const auto& [name, stance] : {std::pair("walk", 0.6F), {"run", 0.31F}}) {
    const float cycle = clip(name).duration();
    for (const Clip& played : {clip(name), split_root_motion(mannequin(), clip(name)).in_place}) {
      const auto [left, right] = find_contacts(mannequin().skeleton, played, true);
      ASSERT_EQ(left.planted.size() + right.planted.size(), 2U) << name;
      EXPECT_NEAR(std::remainder(left.planted[0].from / cycle, 1), 0, 0.06) << name;
      EXPECT_NEAR(right.planted[0].from / cycle, 0.5, 0.06) << name;
      EXPECT_NEAR((right.planted[0].to - right.planted[0].from) / cycle, stance, 0.08) << name;
    }
  }
}

TEST(Contacts, DoNotHoldUpAGaitThatTheyPutBeforeItsStart) {
  const Move go{.name = "go", .clips = {{"walk", {0, 0}}, {"run", {1, 0}}}, .by = {"pace", ""}};
  Animator animator(mannequin(), {.base = "go", .values = {{"pace", 1}}, .moves = {go}});
  animator.advance(0.1F);
  const ModelPose first = to_model(mannequin().skeleton, animator.pose());
  animator.advance(clip("run").duration());
  const ModelPose next = to_model(mannequin().skeleton, animator.pose());
  for (size_t j = 0; j < first.joints.size(); ++j)
    demand_near(first.joints[j].translation(), next.joints[j].translation(), 0.01);
}

TEST(Contacts, KeepABlendOfGaitsInStep) {
  // The mirrored run starts on the other foot, so in step by time alone the legs would cancel out.
  Animator animator(
      mannequin(),
      {.base = "go",
       .values = {{"x", 0.5F}},
       .moves = {{.name = "go", .clips = {{"walk", {0, 0}}, {"run", {1, 0}, true}}, .by = {"x"}}}});
  float travelled = 0;
  for (int cycle = 0; cycle < 20; ++cycle) {
    float widest = 0;
    for (int i = 0; i < 53; ++i) {
      animator.advance(tick);
      travelled += animator.root_motion().translation.z;
      const ModelPose pose = to_model(mannequin().skeleton, animator.pose());
      widest = std::max(widest, where(pose, "LeftFoot").z - where(pose, "RightFoot").z);
    }
    EXPECT_GT(widest, 0.55) << cycle;
  }
  // Each cycle takes the mean of 32 and 21 frames, and covers the mean of the strides.
  EXPECT_NEAR(travelled, 20 * (1.33 + 2.45) / 2, 0.1);
}

}  // namespace
}  // namespace sinew::test
