// The solver alone, against closed forms.

#include <gtest/gtest.h>

#include "physics/ragdoll/step.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/physics/colliders.hpp"

namespace sinew::test {
namespace {

constexpr float gravity = 9.81F, tick = 1.0F / 60;

/// A row of rods of 40 cm along X, from the origin, with ball joints that turn nearly freely.
struct Rods {
  explicit Rods(int count, Quat rotation = no_rotation) : rig(bodies_of(count)) {
    for (const detail::Link& link : rig.links)
      limbs.push_back(
          {.motion = {rotation * x_axis * (0.2F + 0.4F * static_cast<float>(limbs.size())),
                      rotation},
           .anchor = x_axis * 0.2F,
           .low = link.low,
           .high = link.high});
  }
  static std::vector<RagdollBody> bodies_of(int count) {
    std::vector<RagdollBody> bodies;
    bodies.reserve(static_cast<size_t>(count));
    for (int b = 0; b < count; ++b)
      bodies.push_back({.parent = b - 1,
                        .to = x_axis * 0.4F,
                        .radius = 0.05F,
                        .mass = 2 + static_cast<float>(b),
                        .inertia = 0.04F,
                        .anchor = x_axis * 0.4F,
                        .min_angles = Vec3{-2},
                        .max_angles = Vec3{2}});
    return bodies;
  }

  void step(detail::RagdollForces forces, const CollisionWorld* world = nullptr) {
    forces.seconds = tick;
    detail::step_ragdolls(std::array{detail::RagdollTurn{{rig, state, limbs}, forces, world}});
  }
  Vec3 place(size_t body) const { return state.in_world(limbs[body].motion.position); }
  /// Returns the linear one, and the angular one about the origin.
  std::pair<Vec3, Vec3> momenta() const {
    std::pair sum(Vec3{0}, Vec3{0});
    for (size_t b = 0; b < limbs.size(); ++b) {
      const auto& [position, rotation, velocity, spin] = limbs[b].motion;
      sum.first += velocity * rig.links[b].mass;
      sum.second +=
          glm::cross(position, velocity) * rig.links[b].mass + spin * rig.links[b].inertia;
    }
    return sum;
  }

  detail::RagdollRig rig;
  detail::RagdollPhysics state;
  std::vector<detail::RagdollLimb> limbs;
};

TEST(RagdollSolver, FallsFreelyAsHalfGTSquared) {
  Rods rods(4);
  for (int n = 0; n < 120; ++n) rods.step({.gravity = gravity, .damping = 3});
  for (size_t b = 0; b < 4; ++b) {
    EXPECT_NEAR(rods.place(b).y, -gravity * 2 * 2 / 2, 0.025);
    EXPECT_NEAR(rods.limbs[b].motion.velocity.y, -gravity * 2, 0.002);
  }
}

TEST(RagdollSolver, SwingsWithThePeriodOfACompoundPendulum) {
  constexpr float amplitude = 0.2F;
  Rods rods(2, axis_angle(z_axis, -pi / 2));
  detail::RigidMotion& bob = rods.limbs[1].motion;
  bob.rotation = axis_angle(z_axis, amplitude - pi / 2);
  bob.position = -y_axis * 0.4F + bob.rotation * x_axis * 0.2F;
  std::vector<float> crossings;
  for (int n = 0; n < 600; ++n) {
    const float before = bob.position.x;
    rods.step({.gravity = gravity, .pinned = true});
    if (before > 0 && bob.position.x <= 0)
      crossings.push_back((static_cast<float>(n) + before / (before - bob.position.x)) * tick);
  }
  const float period = 2 * pi * std::sqrt((0.04F + 3 * 0.2F * 0.2F) / (3 * gravity * 0.2F)) *
                       (1 + amplitude * amplitude / 16);
  ASSERT_GT(crossings.size(), 8U);
  EXPECT_NEAR((crossings[8] - crossings[0]) / 8, period, 0.003 * period);
}

TEST(RagdollSolver, KeepsItsMomentaInFlightWhateverItsMusclesDo) {
  Rods rods(5);
  for (size_t b = 0; b < 5; ++b) {
    const auto n = static_cast<float>(b);
    rods.limbs[b].motion.velocity = Vec3{0.3F, n - 2, n * n / 4 - 2} / 3.0F;
    rods.limbs[b].target = axis_angle(y_axis, 0.7F);
  }
  const auto [linear, angular] = rods.momenta();
  for (int n = 0; n < 60; ++n) rods.step({.friction = 1, .power = 3, .damping = 3});
  EXPECT_LT(glm::distance(rods.momenta().first, linear), 1e-3 * glm::length(linear));
  EXPECT_LT(glm::distance(rods.momenta().second, angular), 0.03 * glm::length(angular));
  EXPECT_GT(angle_between(rods.limbs[0].motion.rotation, rods.limbs[1].motion.rotation), 0.3);
}

TEST(RagdollSolver, SlidesDownASlopeByCoulombsLawOrStays) {
  for (const auto& [degrees, friction] :
       {std::pair(30.0F, 0.0F), {30.0F, 0.3F}, {45.0F, 0.8F}, {30.0F, 0.8F}}) {
    const Quat tilt = axis_angle(z_axis, -radians(degrees));
    ColliderList list;
    list.add_plane(tilt * y_axis * -0.05F, tilt * y_axis);
    const Colliders slope(list);
    Rods rods(3, tilt);
    const Vec3 start = rods.place(1);
    for (int n = 0; n < 120; ++n)
      rods.step({.gravity = gravity, .friction = friction, .rolling = 0.03F}, &slope);
    const float acceleration =
        gravity *
        std::max(std::sin(radians(degrees)) - friction * std::cos(radians(degrees)), 0.0F);
    EXPECT_NEAR(glm::distance(rods.place(1), start), acceleration * 2,
                0.02 * acceleration * 2 + 0.005)
        << degrees << " " << friction;
  }
}

}  // namespace
}  // namespace sinew::test
