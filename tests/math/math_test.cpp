#include <cmath>

#include <gtest/gtest.h>
#include <glm/gtc/quaternion.hpp>

#include "sinew/math/curve.hpp"
#include "sinew/math/rotation.hpp"
#include "support/property.hpp"
#include "support/scalar.hpp"

namespace sinew::test {
namespace {

TEST(Repeatable, AgreesWithTheCLibrary) {
  for_all(2000, [](Dice& dice) {
    const double angle = dice.number(-1, 1) * std::pow(10.0, dice.number(-3, 6));
    demand_near(repeatable::sin(angle), std::sin(angle), 1e-15, "sin");
    demand_near(repeatable::cos(angle), std::cos(angle), 1e-15, "cos");
    const double x = dice.number(-1, 1);
    demand_near(repeatable::atan2(angle, x), std::atan2(angle, x), 2e-15, "atan2");
    demand_near(repeatable::exp(600 * x) / std::exp(600 * x), 1, 1e-15, "exp");
    demand_near(repeatable::log(std::exp(9 * x)), 9 * x, 4e-15, "log");
  });
}

TEST(Rotation, EulerOrdersTurnAboutFixedAxesInTheOrderNamed) {
  const Vec3 angles{0.3F, -1.1F, 2.0F};
  const Quat x = glm::angleAxis(angles.x, x_axis);
  const Quat y = glm::angleAxis(angles.y, y_axis);
  const Quat z = glm::angleAxis(angles.z, z_axis);
  for (const auto& [order, expected] : {std::pair(EulerOrder::xyz, z * y * x),
                                        {EulerOrder::xzy, y * z * x},
                                        {EulerOrder::yzx, x * z * y},
                                        {EulerOrder::yxz, z * x * y},
                                        {EulerOrder::zxy, y * x * z},
                                        {EulerOrder::zyx, x * y * z}}) {
    EXPECT_LT(angle_between(from_euler(angles, order), expected), 1e-6);
  }
}

TEST(Rotation, SlerpTurnsSteadilyTheShortWay) {
  for_all(300, [](Dice& dice) {
    const Quat from = dice.rotation();
    const Vec3 axis = glm::normalize(dice.vector(1));
    const float angle = 3.1F * std::pow(dice.number(0, 1), 3.0F);
    const float u = dice.number(0, 1);
    const Quat expected = glm::angleAxis(angle * u, axis) * from;
    demand_near(angle_between(slerp(from, -(glm::angleAxis(angle, axis) * from), u), expected), 0,
                2e-6, "the miss");
  });
}

TEST(Rotation, BetweenTwoVectorsWorksForOppositeOnes) {
  for_all(200, [](Dice& dice) {
    const Vec3 from = glm::normalize(dice.vector(1));
    for (const Vec3 to : {glm::normalize(dice.vector(1)), from, -from}) {
      demand_near(rotation_between(from, to) * from, to, 1e-5);
    }
  });
}

TEST(Transform, AgreesWithMatricesAndSurvivesTheRoundTrip) {
  for_all(300, [](Dice& dice) {
    Transform transform{dice.vector(5), dice.rotation(), 1.0F + dice.vector(0.8F)};
    if (dice.index(2) == 0) transform.scale[static_cast<int>(dice.index(3))] *= -1;
    const Affine matrix = to_affine(transform);
    demand_near(matrix, scalar::to_affine(scalar::to_matrix(transform)), 1e-5);
    demand_near(to_affine(to_transform(matrix)), matrix, 1e-5);
    demand_near(inverse(matrix) * matrix, Affine{}, 1e-4);
  });
}

TEST(Transform, AFlattenedMatrixStillHasARotation) {
  const Quat turn = axis_angle(y_axis, 1);
  EXPECT_LT(
      angle_between(to_transform(to_affine({.rotation = turn, .scale = {0, 1, 1}})).rotation, turn),
      1e-6);
  EXPECT_EQ(to_transform(to_affine({.scale = Vec3{0}})).rotation, no_rotation);
}

TEST(Curve, DampingHalvesTheGapInAHalfLifeWhateverTheStep) {
  float value = 1;
  for (int step = 0; step < 10; ++step) value = damp(value, 3.0F, 0.5F, 0.05F);
  EXPECT_NEAR(value, 2, 1e-5);
  EXPECT_NEAR(damp(1.0F, 3.0F, 0.5F, 0.5F), 2, 1e-6);
}

}  // namespace
}  // namespace sinew::test
