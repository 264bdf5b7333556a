#include <algorithm>
#include <cmath>

#include <gtest/gtest.h>

#include "sinew/math/rotation.hpp"
#include "sinew/physics/spring.hpp"
#include "sinew/physics/sweep.hpp"
#include "support/property.hpp"

namespace sinew::test {
namespace {

constexpr float tick = 1.0F / 60;

TEST(Spring, SettlesAtItsRestLengthPlusWeightOverStiffness) {
  for (const float stiffness : {5.0F, 300.0F, 1e12F}) {
    Particle mass{{0.3F, -0.2F, 0}};
    for (int i = 0; i < 3000; ++i)
      step(mass, {.length = 1.5F, .stiffness = stiffness, .mass = 0.4F, .drag = 1}, {}, tick);
    demand_near(mass.position, {0, -1.5F - 0.4F * 9.81F / stiffness, 0}, 1e-4);
  }
}

TEST(Spring, SwingsWithThePendulumsPeriod) {
  for (const auto& [length, stiffness] : {std::pair(0.3F, 1e9F), {1.0F, 200.0F}, {4.0F, 1e4F}}) {
    const float hanging = length + 9.81F / stiffness;
    Particle mass{axis_angle(z_axis, 0.05F) * Vec3{0, -hanging, 0}};
    std::vector<float> crossings;
    for (int i = 0; crossings.size() < 11; ++i) {
      const float before = mass.position.x;
      step(mass, {.length = length, .stiffness = stiffness}, {}, tick);
      if (before * mass.position.x < 0)
        crossings.push_back((static_cast<float>(i) + before / (before - mass.position.x)) * tick);
    }
    EXPECT_NEAR((crossings[10] - crossings[0]) / 5 / (2 * pi * std::sqrt(hanging / 9.81F)), 1,
                0.002);
  }
}

TEST(Spring, NeverGainsEnergyAtAnyStiffnessOrStep) {
  for_all(200, [](Dice& dice) {
    const Spring spring{.length = dice.number(0, 2),
                        .stiffness = std::pow(10.0F, dice.number(-1, 6)),
                        .damping = dice.index(2) == 0 ? 0 : dice.number(0, 50),
                        .mass = std::pow(10.0F, dice.number(-2, 2))};
    Particle mass{dice.index(8) == 0 ? Vec3{0} : dice.vector(2), dice.vector(5)};
    const auto energy = [&] {
      const double stretch = std::max(glm::length(mass.position) - spring.length, 0.0F);
      return spring.stiffness * stretch * stretch / 2 / spring.mass + 9.81 * mass.position.y +
             glm::dot(mass.velocity, mass.velocity) / 2;
    };
    const float seconds = std::array{1e-3F, tick, 0.5F}[dice.index(3)];
    for (int i = 0; i < 300; ++i) {
      const double before = energy();
      step(mass, spring, {}, seconds);
      // Floats hold a position to a part in ten million.
      demand(energy() <= before + 1e-6 * (std::abs(before) + 30), "the energy does not grow");
    }
  });
}

TEST(Spring, NeverPushesAndFollowsAChangeOfLengthAndAJump) {
  Particle mass{{0, -0.1F, 0}};
  step(mass, {.stiffness = 1e9F, .damping = 1e3F, .gravity = Vec3{0}}, {}, 1);
  EXPECT_EQ(mass.position.y, -0.1F);

  mass = {{0, -1, 0}};
  for (int i = 0; i < 60; ++i) {
    const auto length = [](int t) { return 1 - 0.005F * static_cast<float>(t); };
    step(mass, {.length = length(i + 1), .length_before = length(i), .stiffness = 1e7F}, {}, tick);
  }
  EXPECT_NEAR(mass.position.y, -0.7, 1e-3);
  EXPECT_NEAR(mass.velocity.y, 0.3, 1e-2);
  step(mass, {.length = 0.7F, .stiffness = 1e7F}, {Vec3{0}, {500, 0, 0}}, tick);
  demand_near(mass.position, {500, -0.7F, 0}, 0.01);
  EXPECT_LT(glm::length(mass.velocity), 0.3);
}

TEST(Rope, SagsAsACatenaryWhenSlackAndIsStraightWhenNot) {
  std::vector<Particle> points(21);
  const Anchor start{{-1, 0, 0}};
  const Anchor end{{1, 0, 0}};
  for (int i = 0; i < 900; ++i)
    step(points, {.length = 2 * std::sinh(1.0F), .drag = 3}, start, &end, tick);
  for (const Particle& point : points)
    EXPECT_NEAR(point.position.y, std::cosh(point.position.x) - std::cosh(1), 0.006);
  step(points, {.length = 1.9F}, start, &end, tick);
  demand_near(points[5].position, {-0.5F, 0, 0}, 1e-5);
}

TEST(Rope, KeepsItsLengthHoweverItIsThrownAbout) {
  for_all(40, [](Dice& dice) {
    std::vector<Particle> points(Dice::count(2, 30));
    Anchor start;
    for (int i = 0; i < 200; ++i) {
      start = {start.to, start.to + dice.vector(dice.index(30) == 0 ? 100 : 0.1F)};
      step(points, {}, start, nullptr, dice.index(20) == 0 ? 50 : tick);
      demand_near(points.back().position, start.to, 1.02, "its end");
    }
  });
}

TEST(Hanging, KeepsItsAxisOnTheLineAndHalvesItsAngleEachHalfLife) {
  const Hanging hanging{.axis = x_axis,
                        .front = y_axis,
                        .tension = {0, 0, 3},
                        .facing = {0, 1, 5},
                        .half_life = 0.5F};
  Quat rotation = axis_angle(z_axis, 2) * rotation_between(x_axis, z_axis);
  for (int i = 0; i < 60; ++i) rotation = hang(rotation, hanging, tick);
  demand_near(rotation * x_axis, z_axis, 1e-5);
  EXPECT_NEAR(angle_about(z_axis, y_axis, rotation * y_axis), 0.5, 1e-4);
  EXPECT_LT(
      angle_between(hang(rotation, {.axis = x_axis, .tension = Vec3{0}, .facing = Vec3{0}}, tick),
                    rotation),
      1e-5);
}

Sweep ball(Vec3 from, Vec3 to, float radius) { return {{from, from, radius}, {to, to, radius}}; }

TEST(Sweep, AFastFistCannotPassThroughAndTheEarliestTargetWins) {
  const Sweep fist = ball({0, 0, 0}, {0, 0, 1000}, 0.05F);
  const std::array targets{ball({0, 0, 800}, {0, 0, 800}, 1),
                           ball({0, 0, 900.1F}, {0, 0, -100}, 0.05F),
                           ball({0.11F, 0, 5}, {0.11F, 0, 5}, 0.05F)};
  const Contact contact = first_contact(fist, targets).value_or(Contact{});
  EXPECT_EQ(contact.target, 1U);
  EXPECT_NEAR(contact.fraction, 900 / 2000.1, 1e-6);
  EXPECT_NEAR(contact.point.z, 1000 * contact.fraction + 0.05, 1e-3);
}

TEST(Sweep, AgreesWithASearchThroughTime) {
  for_all(300, [](Dice& dice) {
    const auto random = [&] {
      const float radius = dice.number(0.02F, 0.3F);
      const Vec3 a = dice.vector(1);
      const Vec3 b = dice.vector(1);
      const float length = dice.index(3) == 0 ? 0 : 1;
      return Sweep{{a, a + dice.vector(length), radius}, {b, b + dice.vector(length), radius}};
    };
    const Sweep p = random();
    const Sweep q = random();
    const auto gap = [&](float u) {
      const Vec3 a = glm::mix(q.from.a, q.to.a, u);
      const Vec3 way = glm::mix(q.from.b, q.to.b, u) - a;
      float least = 1e9F;
      for (int i = 0; i <= 200; ++i) {
        const Vec3 at = glm::mix(glm::mix(p.from.a, p.to.a, u), glm::mix(p.from.b, p.to.b, u),
                                 static_cast<float>(i) / 200);
        const float along =
            std::clamp(glm::dot(at - a, way) / (glm::dot(way, way) + 1e-20F), 0.0F, 1.0F);
        least = std::min(least, glm::distance(at, a + way * along));
      }
      return least - p.from.radius - q.from.radius;
    };
    const std::optional<Contact> contact = first_contact(p, q);
    const float end = contact ? contact->fraction : 1;
    if (contact) demand(gap(end) < 1e-3, "they touch at the contact");
    for (int i = 0; i < 100 && end > 0; ++i)
      demand(gap(end * static_cast<float>(i) / 100) > -1e-5, "and not before");
  });
}

TEST(Sweep, AVolumeOnJointsIsInMetresWhateverTheirScale) {
  const std::array joints{to_affine({y_axis, axis_angle(z_axis, pi / 2), Vec3{0.01F}}),
                          to_affine({x_axis})};
  const Capsule capsule = JointVolume{0, 1, 0.1F, x_axis, Vec3{0}}.place(
      joints, to_affine({z_axis, no_rotation, Vec3{2}}));
  demand_near(capsule.a, {0, 4, 1}, 1e-5);
  demand_near(capsule.b, {2, 0, 1}, 1e-5);
  EXPECT_FLOAT_EQ(capsule.radius, 0.2F);
}

}  // namespace
}  // namespace sinew::test
