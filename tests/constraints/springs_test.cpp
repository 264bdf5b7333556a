#include <gtest/gtest.h>

#include "sinew/constraints/spring_bones.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "support/property.hpp"

namespace sinew::test {
namespace {

/// A strand of two bones of 1 m that sticks out along X from a body.
struct Strand {
  Skeleton skeleton{{{"body", no_parent}, {"a", 0}, {"b", 1, {x_axis}}, {"c", 2, {x_axis}}}, {}};
  LocalPose local = skeleton.rest_pose();
  ModelPose model = to_model(skeleton, local);
  std::array<BoneTip, 2> tips;

  template <class Springs>
  void step(const Springs& springs, float seconds) {
    to_model(skeleton, local = skeleton.rest_pose(), model);
    Poser poser(skeleton, local, model);
    solve(poser, springs, tips, seconds);
  }
  Vec3 at(size_t joint) const { return model.joints[joint].translation(); }
};

TEST(SpringColliders, AFallingBoneComesToRestOnASphereOrACapsule) {
  for (const float half_length : {0.0F, 3.0F}) {
    const std::array colliders{BoneCollider{0, {0, -1, -half_length}, {0, -1, half_length}, 0.4F}};
    Strand strand;
    for (int i = 0; i < 600; ++i) {
      strand.step(SpringBones{.joints = std::array<size_t, 3>{1, 2, 3},
                              .frequency = 0.1F,
                              .damping = 3,
                              .gravity = {0, -9.81F, 0},
                              .colliders = colliders,
                              .radius = 0.1F},
                  1.0F / 60);
      ASSERT_GT(glm::distance(strand.at(2), -y_axis), 0.499F);
      ASSERT_NEAR(glm::length(strand.at(2)), 1, 1e-4);
    }
    EXPECT_NEAR(glm::distance(strand.at(2), -y_axis), 0.5F, 1e-3);
  }
}

TEST(AvatarSprings, HangAlongTheSumOfStiffnessAndGravityAtAnyRate) {
  const Avatar avatar{{{.joint = 1, .tip = x_axis, .stiffness = 4, .gravity = {0, -0.8F, 0}},
                       {.joint = 2, .tip = x_axis, .stiffness = 4}}};
  for (const int rate : {30, 60, 240}) {
    Strand strand;
    for (int i = 0; i < 8 * rate; ++i)
      strand.step(AvatarSprings{avatar}, 1.0F / static_cast<float>(rate));
    demand_near(strand.at(2), glm::normalize(Vec3{4, -0.8F, 0}), 0.01, "the first tip");
    demand_near(strand.at(3), 2.0F * strand.at(2), 0.01, "the second tip");
  }
}

TEST(AvatarSprings, TrailAMovingBodyUnlessItIsTheirCentre) {
  for (const bool centred : {false, true}) {
    const std::optional<size_t> centre = centred ? std::optional<size_t>(0) : std::nullopt;
    const Avatar avatar{{{.joint = 1, .tip = x_axis, .centre = centre},
                         {.joint = 2, .tip = x_axis, .centre = centre}}};
    Strand strand;
    for (int i = 0; i < 20; ++i)
      strand.step(AvatarSprings{avatar, to_affine({{0, 0, 0.02F * static_cast<float>(i)}})},
                  1.0F / 60);
    EXPECT_TRUE(centred ? std::abs(strand.at(2).z) < 1e-4F : strand.at(2).z < -0.1F)
        << strand.at(2).z;
  }
}

}  // namespace
}  // namespace sinew::test
