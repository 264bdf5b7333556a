#include <cmath>

#include <gtest/gtest.h>

#include "sinew/math/rotation.hpp"
#include "sinew/physics/body.hpp"
#include "support/property.hpp"

namespace sinew::test {
namespace {

constexpr float g = 9.81F;

TEST(Body, FallsAsSemiImplicitEulerDoes) {
  constexpr float dt = 1.0F / 60;
  Body body{.position = {0, 100, 0}, .velocity = {2, 3, 0}};
  for (int n = 1; n <= 120; ++n) {
    step(body, {}, dt);
    const auto steps = static_cast<float>(n);
    demand_near(body.position,
                {2 * steps * dt, 100 + 3 * steps * dt - g * dt * dt * steps * (steps + 1) / 2, 0},
                2e-4);
  }
}

TEST(Body, BouncesAgreeWithTheClosedForm) {
  // From a height h, it first lands at sqrt(2h/g), and bounce k rises to h e^2k and lasts 2 e^k
  // times that.
  for (const float dt : {1.0F / 60, 1.0F / 1000}) {
    constexpr float height = 5;
    constexpr float e = 0.8F;
    Body body{.position = {0, 1 + height, 0}};
    int ticks = 0;
    float landing = std::sqrt(2 * height / g);
    for (int bounce = 0; bounce < 4; ++bounce) {
      float peak = 0;
      for (++ticks; !step(body, {.ground = 1, .restitution = e}, dt); ++ticks)
        peak = std::max(peak, body.position.y - 1);
      const auto k = static_cast<float>(bounce);
      // The method is of the first order: each bounce can be out by about a step.
      const float speed = std::sqrt(2 * g * height) * std::pow(e, k);
      EXPECT_NEAR(peak, height * std::pow(e, 2 * k), (k + 1) * speed * dt);
      EXPECT_NEAR(static_cast<float>(ticks) * dt, landing, (k + 1) * (k + 1) * dt);
      EXPECT_EQ(body.position.y, 1);
      landing += 2 * e * speed / g;
    }
  }
}

TEST(Body, ABounceTurnsTheSpeedAround) {
  Body body{.position = {0, 0.01F, 0}, .velocity = {3, -4, 0}};
  EXPECT_TRUE(step(body, {.acceleration = Vec3{0}, .restitution = 0.75F, .friction = 0}, 0.1F));
  EXPECT_EQ(body.velocity, Vec3(3, 3, 0));
}

TEST(Body, ComesToRestExactlyAndStaysThere) {
  for_all(100, [](Dice& dice) {
    const Surroundings surroundings{{0, -dice.number(3, 50), 0},
                                    dice.number(-9, 9),
                                    dice.number(0, 0.9F),
                                    dice.number(0.2F, 1)};
    Body body{{0, surroundings.ground + dice.number(0, 5), 0},
              dice.vector(5),
              no_rotation,
              dice.vector(9)};
    for (int tick = 0; tick < 5000; ++tick) step(body, surroundings, 1.0F / 60);
    const Body resting = body;
    demand(resting.position.y == surroundings.ground && resting.velocity == Vec3{0},
           "it lies on the ground");
    for (int tick = 0; tick < 100; ++tick) {
      demand(!step(body, surroundings, 1.0F / 60), "it does not strike it");
      demand(body.position == resting.position && body.rotation == resting.rotation,
             "it does not stir");
    }
  });
}

TEST(Body, SlidesAsFarAsFrictionLets) {
  Body body{.velocity = {4, 0, 0}};
  for (int tick = 0; tick < 2000; ++tick) step(body, {.friction = 0.4F}, 0.001F);
  EXPECT_NEAR(body.position.x, 16 / (2 * 0.4 * g), 0.005);
}

TEST(Body, SpinsAboutAWorldAxis) {
  const Quat start = axis_angle(x_axis, 1);
  Body body{.position = {0, 100, 0}, .rotation = start, .spin = {0, 2, 0}};
  for (int tick = 0; tick < 60; ++tick) step(body, {}, 1.0F / 60);
  EXPECT_LT(angle_between(body.rotation, axis_angle(y_axis, 2) * start), 1e-5);
}

}  // namespace
}  // namespace sinew::test
