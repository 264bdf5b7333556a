#include "check.hpp"
#include "sinew/constraints/feet.hpp"
#include "sinew/constraints/ik.hpp"
#include "sinew/constraints/order.hpp"
#include "sinew/constraints/poser.hpp"
#include "sinew/constraints/rod.hpp"
#include "sinew/constraints/spring_bones.hpp"
#include "sinew/constraints/surface.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/physics/body.hpp"
#include "sinew/physics/spring.hpp"
#include "sinew/physics/sweep.hpp"

namespace released {
using namespace sinew;
namespace {

void check_solvers() {
  const Skeleton pole = make_pole();
  LocalPose local = pole.rest_pose();
  ModelPose model = to_model(pole, local);
  Poser poser(pole, local, model);
  const std::array<size_t, 3> joints{0, 1, 2};
  poser.turn(joints, axis_angle(z_axis, -pi / 2));
  poser.shift(0, y_axis);
  CHECK(near(poser.position(2), {2, 1, 0}) && near(poser.turn_from_rest(2) * y_axis, x_axis));
  poser.set_local(0, poser.skeleton().joints()[0].rest);
  CHECK(poser.local(0).translation == Vec3{0});

  solve(poser, TwoBoneIk{joints, {1, 1, 0}, z_axis, 0, 1});
  CHECK(near(poser.position(2), {1, 1, 0}, 1e-3F));
  solve(poser, Hold{joints, {}, {{0, 1, 1}}, x_axis, 0, Wrist{1, 1, 0.5F, {}}, 1});
  CHECK(near(poser.position(2), {0, 1, 1}, 1e-3F));
  const std::array limits{JointLimit{std::nullopt, -pi, pi}, JointLimit{}};
  solve(poser, ChainIk{joints, limits, {-1, 1, 0}, 32, 1});
  CHECK(near(poser.position(2), {-1, 1, 0}, 1e-2F) && longest_chain >= 64);
  solve(poser, CopyTransform{2, Vec3{0}, no_rotation, 1});
  solve(poser, LookAt{std::span(joints).last(1), {1, 0, 1}, z_axis, radians(90), 1});
  CHECK(near(poser.rotation(2) * z_axis, glm::normalize(Vec3{1, 0, 1}), 1e-2F));

  std::array<BoneTip, 2> tips{BoneTip{false, Vec3{0}, Vec3{0}, Vec3{0}}};
  solve(poser, SpringBones{joints, 2, 0.3F, Vec3{0}, Affine{}, 1}, tips, 0.1F);
  CHECK(tips[0].started && near(tips[0].position, poser.position(1), 1e-3F));
  const std::vector footprints{Footprint{"late", {2}, {1}}, Footprint{"early", {0}, {}}};
  CHECK(order_constraints(pole, footprints).value() == std::vector<uint32_t>{1, 0});
  CHECK(near(Rod().place(Vec3{0}, {3, 0, 0}, 5, 0.1F).rotation * y_axis, {0.6F, 0.8F, 0}));
}

}  // namespace

void check_constraints(const Character& hero) {
  check_solvers();
  const auto joint = [&](const char* name) { return hero.joint_id(name).value(); };
  LocalPose local = hero.skeleton.rest_pose();
  ModelPose pose = to_model(hero.skeleton, local);
  SurfacePoint chest = SurfacePoint::nearest(hero, {0, 1.35F, 0.3F}).value();
  chest.set_up(hero.skeleton, y_axis);
  const SurfaceFrame frame = evaluate(chest, pose);
  CHECK(frame.normal.z > 0.8F && near(frame.transform().rotation * x_axis, frame.tangent));
  CHECK(evaluate(chest, hero.skeleton, hero.clips[0], 0).position.y > 1 && !chest.joints().empty());
  CHECK(SurfacePoint::at_vertex(hero, 0, 0) && SurfacePoint::in_triangle(hero, 0, Vec3{1}, 0));

  const std::array legs{
      Leg{{joint("LeftUpLeg"), joint("LeftLeg"), joint("LeftFoot")}, joint("LeftToeBase")}};
  const float ankle = joint_frame(pose, legs[0].joints[2]).translation.y;
  std::array<FootState, 1> states{FootState{false, false, Vec3{0}, Vec3{0}, {}}};
  Poser poser(hero.skeleton, local, pose);
  const auto ground = [](Vec3) { return Ground{0.1F, y_axis}; };
  solve(poser, FootPlacement{legs, joint("Hips"), Affine{}, ground, true, 1}, states, 0.1F);
  CHECK(near(poser.position(legs[0].joints[2]).y, ankle + 0.1F, 0.01));
}

void check_physics() {
  Body body{{0, 1, 0}, Vec3{0}, no_rotation, Vec3{0}};
  CHECK(!step(body, Surroundings{{0, -10, 0}, 0, 0.5F, 0.5F}, 0.1F) && near(body.position.y, 0.9));

  Particle mass{{0, -1, 0}, Vec3{0}};
  const Anchor anchor{Vec3{0}, Vec3{0}, 1};
  std::array<Particle, 3> points{};
  for (int tick = 0; tick < 200; ++tick) {
    step(mass, Spring{1, 1, 100, 5, 1, 1, {0, -10, 0}}, anchor, 0.05F);
    step(points, Rope{1, 1, {0, -10, 0}}, anchor, nullptr, 0.05F);
  }
  CHECK(near(mass.position.y, -1.1, 1e-2) && near(points[2].position.y, -1, 0.05));
  CHECK(near(hang(no_rotation, Hanging{y_axis, z_axis, y_axis, x_axis, 0}, 1) * z_axis, x_axis));

  const std::array joints{Affine{}};
  const Capsule ball = JointVolume{0, 0, 1, Vec3{0}, Vec3{0}}.place(joints, Affine{});
  const Sweep still{ball, ball};
  const Sweep mover{Capsule{{4, 0, 0}, {4, 0, 0}, 1}, ball};
  const Contact contact = first_contact(mover, std::span(&still, 1)).value_or(Contact{});
  CHECK(near(contact.fraction, 0.5) && near(contact.point, x_axis, 1e-3F) && contact.target == 0);
  CHECK(first_contact(mover, still));
}

}  // namespace released
