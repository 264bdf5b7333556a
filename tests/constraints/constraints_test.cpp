#include <cmath>

#include <gtest/gtest.h>

#include "sinew/constraints/feet.hpp"
#include "sinew/constraints/ik.hpp"
#include "sinew/constraints/order.hpp"
#include "sinew/constraints/rod.hpp"
#include "sinew/constraints/spring_bones.hpp"
#include "sinew/constraints/surface.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/sample.hpp"
#include "sinew/runtime/skinning.hpp"
#include "support/allocations.hpp"
#include "support/folder.hpp"
#include "support/rigs.hpp"

namespace sinew::test {
namespace {

constexpr float tick = 1.0F / 60;

struct Posed {
  Skeleton skeleton;
  LocalPose local = skeleton.rest_pose();
  ModelPose model = to_model(skeleton, local);
  Poser poser{skeleton, local, model};

  Vec3 at(size_t joint) const { return model.joints[joint].translation(); }
  float bone(size_t joint) const { return glm::distance(at(joint - 1), at(joint)); }
  void reset() { to_model(skeleton, local = skeleton.rest_pose(), model); }
};

Character random_character(Dice& dice) {
  Character character{.name = "thing", .skeleton = random_skeleton(dice, 9, 2)};
  std::vector<Influence> influences;
  Model model{random_skin(dice, character.skeleton, 6), {random_mesh(dice, 30, 6, 2, influences)}};
  for (uint32_t v = 0; v < 30; ++v) model.meshes[0].indices.push_back(v);
  model.meshes[0].skinning = static_cast<Skinning>(dice.index(2));
  character.model = std::make_shared<Model>(model);
  character.clips.emplace_back(character.skeleton, random_keys(dice, character.skeleton, 4));
  return character;
}

TEST(SurfacePoint, IsWhereTheSkinIsWithMorphsAndEveryInfluence) {
  for_all(60, [](Dice& dice) {
    const Character character = random_character(dice);
    LocalPose local;
    sample(character.skeleton, character.clips[0], 0.2F, local);
    const ModelPose pose = to_model(character.skeleton, local);
    const SkinnedMesh mesh = skin(*character.model, pose)[0];
    const SurfacePoint vertex = SurfacePoint::at_vertex(character, 7).value();
    const size_t allocations = allocation_count();
    const SurfaceFrame frame = evaluate(vertex, pose);
    demand(allocation_count() == allocations, "a query allocates nothing");
    demand_near(frame.position, mesh.positions[7], 1e-4);
    demand_near(frame.normal, mesh.normals[7], 1e-3, "the normal");
    demand_near(frame.transform().rotation * z_axis, frame.normal, 1e-4, "the frame's Z");
    demand_near(evaluate(SurfacePoint::in_triangle(character, 1, {2, 1, 1}).value(),
                         character.skeleton, character.clips[0], 0.2F)
                    .position,
                0.5F * mesh.positions[3] + 0.25F * (mesh.positions[4] + mesh.positions[5]), 1e-4);
  });
}

TEST(SurfacePoint, NoPointOfAnyTriangleIsNearerThanTheNearest) {
  for_all(30, [](Dice& dice) {
    const Character character = random_character(dice);
    const ModelPose rest = to_model(character.skeleton, character.skeleton.rest_pose());
    const std::vector<Vec3> at = skin(*character.model, rest)[0].positions;
    const Vec3 wanted = dice.vector(1.5F);
    const float found = glm::distance(
        evaluate(SurfacePoint::nearest(character, wanted).value(), rest).position, wanted);
    for (int i = 0; i < 3000; ++i) {
      const size_t first = 3 * dice.index(10);
      const Vec3 other = glm::mix(glm::mix(at[first], at[first + 1], dice.number(0, 1)),
                                  at[first + 2], dice.number(0, 1));
      demand(found <= glm::distance(other, wanted) + 1e-5, "it is the nearest");
    }
  });
}

/// One vertex a metre from the axis of two bones, and bound equally to both.
Character make_sleeve(Skinning skinning) {
  Mesh mesh{.positions = {{0, 0, 1}}, .normals = {z_axis}, .skinning = skinning};
  set_influences(mesh, std::array<Influence, 2>{{{0, 0, 1}, {0, 1, 1}}}, 0);
  return {.name = "sleeve",
          .skeleton = Skeleton({{"a"}, {"b", 0}}),
          .model = std::make_shared<Model>(Model{{{0}, {1}}, {mesh}})};
}

TEST(SurfacePoint, DualQuaternionsKeepATwistedLimbsRadiusAndTheFrameTurnsWithTheSkin) {
  const ModelPose pose{{Affine{}, to_affine({{0, 0.2F, 0}, axis_angle(y_axis, 2)})}};
  const Vec3 way = axis_angle(y_axis, 1) * z_axis;
  const SurfaceFrame linear =
      evaluate(SurfacePoint::at_vertex(make_sleeve(Skinning::linear), 0).value(), pose);
  const SurfaceFrame dual =
      evaluate(SurfacePoint::at_vertex(make_sleeve(Skinning::dual_quaternion), 0).value(), pose);
  demand_near(linear.position, way * std::cos(1.0F) + 0.1F * y_axis, 1e-5);
  demand_near(dual.position, way + 0.1F * y_axis, 1e-5);
  demand_near(dual.tangent, axis_angle(y_axis, 1) * x_axis, 1e-5);
  EXPECT_CONTAINS(SurfacePoint::at_vertex(make_sleeve(Skinning::linear), 1).error().what(),
                  "no vertex 1 in sleeve, which has 1");
}

TEST(Rod, ItsTipIsOverTheGuideOrItLiesLevel) {
  for_all(200, [](Dice& dice) {
    const Vec3 handle = dice.vector(2);
    const Vec3 over = dice.vector(2);
    const Vec3 level{over.x - handle.x, 0, over.z - handle.z};
    const Transform frame = Rod().place(handle, over, 2, tick);
    const float d = glm::length(level);
    demand_near(frame.rotation * y_axis * 2.0F,
                d < 2 ? level + y_axis * std::sqrt(4 - d * d) : level * (2 / d), 1e-4);
    demand_near(frame.rotation * x_axis, glm::normalize(glm::cross(y_axis, level)), 1e-4,
                "its side");
  });
}

TEST(Rod, DoesNotFlipThroughUprightAndKeepsItsSideThere) {
  for (const float miss : {0.0F, 1e-6F, 0.01F}) {
    Rod rod;
    Quat last = rod.place({miss, 0, -1}, Vec3{0}, 2, tick).rotation;
    for (int i = -100; i <= 100; ++i) {
      const Quat now =
          rod.place({miss, 0, 0.01F * static_cast<float>(i)}, Vec3{0}, 2, tick).rotation;
      ASSERT_LT(angle_between(std::exchange(last, now), now), 0.22);
      if (i == 0 && miss == 0) demand_near(now * x_axis, x_axis, 1e-5);
    }
    EXPECT_LT((last * z_axis).y, -0.49) << "the reel hangs under it again";
  }
}

/// An arm under a node that may be mirrored and scaled, or three bones with no tree.
Skeleton random_arm(Dice& dice) {
  const Vec3 upper = glm::normalize(dice.vector(1)) * dice.number(0.1F, 0.6F);
  const float ratio = dice.index(4) == 0 ? 1 : dice.number(0.3F, 2);
  const Vec3 lower =
      std::array{upper, -upper, dice.rotation() * upper, dice.rotation() * upper}[dice.index(4)] *
      ratio;
  if (dice.index(4) == 0)
    return Skeleton(
        {{"root"}, {"a", no_parent}, {"b", no_parent, {upper}}, {"c", no_parent, {upper + lower}}});
  const Vec3 scale = std::array{Vec3{1}, Vec3{0.01F}, Vec3{1, -1, 1}}[dice.index(3)];
  return Skeleton({{"root", no_parent, {dice.vector(1), dice.rotation(), scale}},
                   {"a", 0, {Vec3{0}, dice.rotation()}},
                   {"b", 1, {upper / scale.x}},
                   {"c", 2, {lower / scale.x}}});
}

TEST(Poser, UpdatesOnlyABranchAndGivesTheBitsOfTheWholeSkeleton) {
  for_all(40, [](Dice& dice) {
    // Its joints are in no particular order, so a branch's are not side by side.
    Posed posed{random_skeleton(dice, Dice::count(1, 70), 0)};
    const auto any_joint = [&] { return dice.index(posed.skeleton.size()); };
    for (int edit = 0; edit < 10; ++edit) {
      posed.poser.turn(std::array{any_joint(), any_joint(), any_joint()}, dice.rotation());
      posed.poser.shift(any_joint(), dice.vector(0.1F));
      demand(posed.model.joints == to_model(posed.skeleton, posed.local).joints,
             "the model pose is that of the local one");
    }
  });
}

TEST(TwoBoneIk, ReachesAnyReachableTargetAndPointsAtOthers) {
  for_all(3000, [](Dice& dice) {
    Posed arm{random_arm(dice)};
    const float a = arm.bone(2);
    const float b = arm.bone(3);
    const Vec3 line = normalize_or(arm.at(3) - arm.at(1), y_axis);
    const Vec3 way = std::array{line, -line, glm::normalize(dice.vector(1))}[dice.index(3)];
    const float reach = std::array{a + b, std::abs(a - b), 0.0F, 9.0F,
                                   dice.number(std::abs(a - b), a + b)}[dice.index(5)];
    TwoBoneIk ik{{1, 2, 3}, arm.at(1) + way * reach};
    if (dice.index(2) == 0)
      ik.pole = std::array{ik.target, arm.at(1), dice.vector(2)}[dice.index(3)];
    solve(arm.poser, ik);
    demand_near(arm.bone(2), a, 1e-5, "the upper bone");
    demand_near(arm.bone(3), b, 1e-5, "the lower bone");
    const float nearest = std::clamp(reach, std::abs(a - b), a + b);
    demand_near(glm::distance(arm.at(3), ik.target), std::abs(nearest - reach), 1e-4, "the miss");
  });
}

TEST(TwoBoneIk, BendsTowardItsPoleFadesAndSlowsTowardStraight) {
  Posed arm{chain({"a", "b", "c"})};
  solve(arm.poser, TwoBoneIk{{0, 1, 2}, {0, 2, 0}, Vec3{-5, 0, 0}});
  demand_near(arm.at(1), {-std::sqrt(0.75F), 1.5F, 0}, 1e-5);
  arm.reset();
  solve(arm.poser, TwoBoneIk{.joints = {0, 1, 2}, .target = {2, 1, 0}, .weight = 0.5F});
  demand_near(arm.at(2), {std::sqrt(2.0F), 1 + std::sqrt(2.0F), 0}, 1e-5);
  arm.reset();
  solve(arm.poser, TwoBoneIk{.joints = {0, 1, 2}, .target = {2, 1, 0}, .softness = 0.1F});
  EXPECT_NEAR(arm.at(2).x, 2 - 0.2 / std::exp(1), 1e-5);
  const Vec3 before = arm.at(2);
  solve(arm.poser, TwoBoneIk{{0, 1, 2}, Vec3{NAN}});
  EXPECT_EQ(arm.at(2), before);
}

TEST(Hold, SharesATwistAlongTheForearmAndNeverFlipsOrLetsGo) {
  Posed arm{Skeleton({{"arm"},
                      {"forearm", 0, {{1, 0, -0.5F}}},
                      {"twist", 1, {{0.5F, 0, 0}}},
                      {"hand", 1, {x_axis}}})};
  const std::array<size_t, 1> twists{2};
  Hold hold{.joints = {0, 1, 3}, .in_hand = {{0.1F, 0, 0}}, .wrist = {.twist_joints = twists}};
  hold.target = {{2.1F, 0, -0.5F}, axis_angle(x_axis, 1)};
  solve(arm.poser, hold);
  for (const auto& [joint, twist] : {std::pair(1U, 0.5), {2U, 0.75}, {3U, 1.0}})
    EXPECT_NEAR(twist_angle(arm.poser.rotation(joint), x_axis), twist, 1e-3);

  for (const Vec3 axis : {x_axis, y_axis, glm::normalize(Vec3{1, 0, 1})}) {
    Quat last = no_rotation;
    for (int degrees = 0; degrees <= 360; ++degrees) {
      arm.reset();
      hold.target = {{1.9F, 0, -0.45F}, axis_angle(axis, radians(static_cast<float>(degrees)))};
      solve(arm.poser, hold);
      demand_near(arm.model.joints[3].point(hold.in_hand.translation), hold.target.translation,
                  1e-3);
      ASSERT_LT(angle_between(no_rotation, arm.local.joint(3).rotation), radians(90));
      const Quat now = arm.poser.rotation(3);
      ASSERT_TRUE(angle_between(std::exchange(last, now), now) < 0.1 || degrees == 0) << degrees;
    }
  }
}

TEST(LookAt, SharesTheTurnAlongTheChainUpToItsLimit) {
  Posed spine{chain({"chest", "neck", "head"})};
  const std::array<size_t, 3> joints{0, 1, 2};
  solve(spine.poser, LookAt{joints, {5, 3, 5}});
  for (const size_t j : joints)
    EXPECT_NEAR(twist_angle(spine.local.joint(j).rotation, y_axis), pi / 12, 1e-5);
  spine.reset();
  solve(spine.poser, LookAt{joints, {1, 4, 1.5F}});
  demand_near(spine.poser.rotation(2) * z_axis, glm::normalize(Vec3{1, 4, 1.5F} - spine.at(2)),
              1e-5);
  spine.reset();
  solve(spine.poser,
        LookAt{.joints = joints, .target = {5, 3, 0}, .max_turn = 0.5F, .weight = 0.5F});
  EXPECT_NEAR(twist_angle(spine.poser.rotation(2), y_axis), 0.25, 1e-5);
}

TEST(ChainIk, ReachesWhatItCanAndKeepsItsLimits) {
  for_all(100, [](Dice& dice) {
    Posed tail{chain({"a", "b", "c", "d", "e"})};
    const std::array<size_t, 5> joints{0, 1, 2, 3, 4};
    const Vec3 target = y_axis + (dice.index(5) == 0 ? y_axis : glm::normalize(dice.vector(1))) *
                                     dice.number(0.5F, 3.5F);
    solve(tail.poser, ChainIk{joints, {}, target, 200});
    demand_near(tail.at(4), target, 1e-3);

    tail.reset();
    const std::array<JointLimit, 4> limits{
        {{.max_angle = 0.5F}, {x_axis, 0, 2}, {x_axis, -0.2F, 0.1F}, {.max_angle = 0.3F}}};
    const float before = glm::distance(tail.at(4), target);
    solve(tail.poser, ChainIk{joints, limits, target});
    demand(glm::distance(tail.at(4), target) <= before + 1e-4, "it gets no farther");
    for (size_t j = 0; j < limits.size(); ++j) {
      const Quat bend = tail.local.joint(j).rotation;
      const float angle =
          limits[j].hinge ? twist_angle(bend, x_axis) : angle_between(bend, no_rotation);
      demand(angle >= limits[j].min_angle - 1e-4 && angle <= limits[j].max_angle + 1e-4,
             "a joint keeps its limit");
      if (limits[j].hinge) demand_near(bend * x_axis, x_axis, 1e-4, "a hinge's axis");
    }
  });
}

TEST(Constraints, RunInTheOrderOfTheirNeedsAndACycleNamesItsMembers) {
  const Skeleton body({{"spine"}, {"left", 0}, {"left hand", 1}, {"right", 0}, {"right hand", 3}});
  std::vector<Footprint> list{{"clap", {3, 4}, {2}}, {"reach", {1, 2}}, {"lean", {0}}};
  EXPECT_EQ(order_constraints(body, list).value(), (std::vector<uint32_t>{2, 1, 0}));
  list[1].reads = {4};
  EXPECT_STREQ(order_constraints(body, list).error().what(),
               "a cycle of constraints: clap -> reach -> clap");
}

Skeleton make_legs() {
  std::vector<Joint> joints{{"hips", no_parent, {{0, 0.9F, 0}}}};
  for (const float side : {0.2F, -0.2F}) {
    const auto hip = static_cast<int>(joints.size());
    joints.insert(joints.end(), {{"hip", 0, {{side, 0, 0}}},
                                 {"knee", hip, {{0, -0.4F, 0.15F}}},
                                 {"ankle", hip + 1, {{0, -0.4F, -0.15F}}}});
  }
  return Skeleton(joints);
}
constexpr std::array<Leg, 2> legs{{{{1, 2, 3}}, {{4, 5, 6}}}};

TEST(Feet, StandOnASlope) {
  Posed figure{make_legs()};
  const Vec3 normal = glm::normalize(Vec3{-0.5F, 1, 0});
  std::array<FootState, 2> states;
  solve(figure.poser,
        {.legs = legs, .ground = [&](Vec3 at) { return Ground{1 + 0.5F * at.x, normal}; }}, states,
        tick);
  for (const size_t ankle : {3U, 6U}) {
    EXPECT_NEAR(glm::dot(figure.at(ankle) - y_axis, normal), 0.1, 1e-4);
    demand_near(figure.poser.rotation(ankle) * y_axis, normal, 1e-4);
  }
}

TEST(Feet, StayWhereTheyLandedAndLetGoSmoothlyWhenDraggedFar) {
  Posed figure{make_legs()};
  std::array<FootState, 2> states;
  float last = 0;
  for (int i = 0; i < 120; ++i) {
    figure.reset();
    const float z = 0.004F * static_cast<float>(i);
    solve(figure.poser, {.legs = legs, .placement = to_affine({{0, 0, z}})}, states, tick);
    const float foot = z + figure.at(3).z;
    ASSERT_NEAR(foot, std::exchange(last, foot), z < 0.2F ? 1e-4 : 0.04) << i;
  }
  EXPECT_GT(last, 0.15);
}

TEST(SpringBones, TrailTheirRootSettleAndStayStable) {
  for (const float frequency : {0.5F, 3.0F, 1e9F}) {
    Posed tail{chain({"a", "b", "c"})};
    const std::array<size_t, 3> joints{0, 1, 2};
    std::array<BoneTip, 2> tips;
    const auto move_to = [&](float x) {
      tail.reset();
      solve(tail.poser,
            {.joints = joints, .frequency = frequency, .placement = to_affine({{x, 0, 0}})}, tips,
            tick);
      return tail.at(2).x;
    };
    move_to(0);
    EXPECT_NEAR(move_to(1000), 0, 1e-3) << "a jump does not whip it";
    EXPECT_EQ(move_to(1000.1F) < -0.02, frequency < 10);
    EXPECT_NEAR(tail.bone(2), 1, 1e-5);
    for (int i = 0; i < 900; ++i) move_to(1000.1F);
    EXPECT_NEAR(tail.at(2).x, 0, 5e-3) << frequency;
  }
}

}  // namespace
}  // namespace sinew::test
