#include <gtest/gtest.h>

#include "formats/samples.hpp"
#include "sinew/constraints/gaze.hpp"
#include "sinew/formats/save.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "support/property.hpp"

namespace sinew::test {
namespace {

class Vrm : public testing::Test {
 protected:
  std::string write(const std::string& name, const std::string& extensions) const {
    return folder.write(name, sample_vrm(extensions));
  }

  Folder folder;
  /// One avatar, in the terms of each version.
  const std::string modern = write("new.vrm", sample_vrm_1());
  const std::string old = write("old.vrm", sample_vrm_0());
};

TEST_F(Vrm, EachVersionAndItsCookedFileGiveTheSameSpringsAndExpressions) {
  for (const std::string& file :
       {modern, old, folder.write("a.sinew", to_cooked(load_character(modern).value()))}) {
    const Character character = load_character(file).value();
    const SpringJoint& spring = character.avatar.springs.at(0);
    EXPECT_EQ(spring.joint, character.joint_id("root").value());
    EXPECT_EQ(spring.tip, y_axis);
    EXPECT_EQ(Vec2(spring.stiffness, spring.drag), Vec2(2, 0.25));
    const BoneCollider& collider = character.avatar.colliders.at(spring.colliders.at(0));
    EXPECT_EQ(Vec4(collider.to, collider.radius), Vec4(1, 2, 3, 0.5));
    std::array<float, 1> weights{};
    add_expressions(character.avatar,
                    std::array{ExpressionWeight{character.expression_id("Joy").value(), 0.5F}},
                    weights);
    EXPECT_EQ(weights[0], 0.25F);
    EXPECT_CONTAINS(character.expression_id("hapy").error().what(), "did you mean \"happy\"?");
  }
}

TEST_F(Vrm, AnExpressionWeakensThoseThatItOverrides) {
  const Character character = load_character(modern).value();
  std::array<float, 1> weights{};
  add_expressions(character.avatar,
                  std::array{ExpressionWeight{character.expression_id("happy").value(), 0.5F},
                             ExpressionWeight{character.expression_id("blink").value(), 1}},
                  weights);
  EXPECT_EQ(weights[0], 0.25F + 0.5F);
}

TEST_F(Vrm, AnAnimationBringsItsExpressions) {
  // The weight is the node's X, which goes from 0 to 6.
  std::string gltf =
      replaced(sample_gltf(), R"("skins")", R"("extensions": {"VRMC_vrm_animation": {"expressions":
      {"preset": {"happy": {"node": 0}}}}}, "skins")");
  gltf = replaced(replaced(gltf, R"("mesh": 0, "skin": 0, )", ""),
                  R"("node": 2, "path": "weights")", R"("node": 2, "path": "none")");
  gltf = replaced(gltf, R"(, "interpolation": "STEP")", "");
  const Character character =
      load_character(modern, {folder.write("smile.vrma", to_glb(gltf, sample_gltf_buffer()))})
          .value();
  EXPECT_NEAR(pose_of(character, 3, 1.2F).morph_weights.at(0), 0.5 * 0.6, 1e-3);
  EXPECT_NEAR(pose_of(character, 3, 2).morph_weights.at(0), 0.5, 1e-3);
}

TEST(Gaze, TurnsEachEyeByItsRangeUpToItsLimit) {
  Character face{
      .skeleton = Skeleton(
          {{"head", no_parent}, {"left", 0, {0.03F * x_axis}}, {"right", 0, {-0.03F * x_axis}}},
          {})};
  face.humanoid.set(Role::head, 0);
  face.humanoid.set(Role::left_eye, 1);
  face.humanoid.set(Role::right_eye, 2);
  face.avatar.eyes.inward = {radians(90), radians(10)};
  face.avatar.eyes.outward = {radians(30), radians(20)};
  LocalPose local = face.skeleton.rest_pose();
  ModelPose model = to_model(face.skeleton, local);
  Poser poser(face.skeleton, local, model);
  solve(poser, Gaze{face, {1, 0, 1}});
  EXPECT_NEAR(model.joints[1].column(2).x, std::sin(radians(20)), 1e-4);
  EXPECT_NEAR(model.joints[2].column(2).x, std::sin(radians(5)), 1e-4);
}

}  // namespace
}  // namespace sinew::test
