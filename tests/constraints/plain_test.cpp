// Each solver against a plain version of it, in doubles and on positions alone.

#include <gtest/gtest.h>
#include <glm/gtc/quaternion.hpp>

#include "sinew/constraints/feet.hpp"
#include "sinew/constraints/gaze.hpp"
#include "sinew/constraints/ik.hpp"
#include "sinew/constraints/spring_bones.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "support/property.hpp"

namespace sinew::test {
namespace {

using Point = glm::dvec3;

/// One chain of joints, in a random pose.
struct Limb {
  Limb(Dice& dice, size_t count) {
    std::vector<Joint> joints;
    for (size_t j = 0; j < count; ++j) {
      joints.push_back(
          {std::to_string(j),
           static_cast<int>(j) - 1,
           {glm::normalize(dice.vector(1)) * dice.number(0.3F, 0.6F), dice.rotation()}});
      indices.push_back(j);
    }
    skeleton = Skeleton(joints);
    reset();
  }
  void reset() {
    local = skeleton.rest_pose();
    model = to_model(skeleton, local);
  }
  template <class... Arguments>
  void run(Arguments&&... arguments) {
    Poser poser(skeleton, local, model);
    solve(poser, arguments...);
  }
  Point at(size_t joint) const { return model.joints[joint].translation(); }
  std::vector<Point> points() const {
    std::vector<Point> all;
    all.reserve(indices.size());
    for (const size_t joint : indices) all.push_back(at(joint));
    return all;
  }
  void demand_at(const std::vector<Point>& expected, double tolerance) const {
    for (const size_t joint : indices)
      demand_near(Vec3{at(joint)}, Vec3{expected[joint]}, tolerance);
  }

  Skeleton skeleton;
  std::vector<size_t> indices;
  LocalPose local;
  ModelPose model;
};

/// Returns a share of the least turn from one direction to another.
glm::dquat turn_toward(Point from, Point to, double share = 1) {
  const Point axis = glm::cross(from, to);
  if (glm::length(axis) == 0) return {1, 0, 0, 0};
  return glm::angleAxis(share * std::atan2(glm::length(axis), glm::dot(from, to)),
                        glm::normalize(axis));
}

void turn_from(std::vector<Point>& points, size_t pivot, const glm::dquat& turn) {
  for (size_t j = pivot + 1; j < points.size(); ++j)
    points[j] = points[pivot] + turn * (points[j] - points[pivot]);
}

/// Returns where the middle joint is, by the law of cosines, on the side of `pole`.
Point middle_joint(const std::vector<Point>& limb, Point target, Point pole) {
  const double a = glm::distance(limb[0], limb[1]);
  const double b = glm::distance(limb[1], limb[2]);
  const double reach = glm::distance(limb[0], target);
  const Point line = (target - limb[0]) / reach;
  const Point side = glm::normalize(glm::cross(glm::cross(line, pole - limb[0]), line));
  const double along = (a * a - b * b + reach * reach) / (2 * reach);
  return limb[0] + line * along + side * std::sqrt(a * a - along * along);
}

Vec3 reachable(Dice& dice, const std::vector<Point>& limb) {
  const auto a = static_cast<float>(glm::distance(limb[0], limb[1]));
  const auto b = static_cast<float>(glm::distance(limb[1], limb[2]));
  return Vec3{limb[0]} +
         glm::normalize(dice.vector(1)) * glm::mix(std::abs(a - b), a + b, dice.number(0.3F, 0.9F));
}

TEST(PlainSolvers, TwoBoneIkIsTheLawOfCosines) {
  for_all(100, [](Dice& dice) {
    Limb limb(dice, 3);
    const std::vector<Point> before = limb.points();
    const Vec3 target = reachable(dice, before);
    const Vec3 pole = dice.vector(3);
    limb.run(TwoBoneIk{{0, 1, 2}, target, pole});
    limb.demand_at({before[0], middle_joint(before, target, pole), target}, 1e-4);
  });
}

TEST(PlainSolvers, AHoldWithAFreeWristIsThatAndTheTargetsRotation) {
  for_all(50, [](Dice& dice) {
    Limb limb(dice, 3);
    const std::vector<Point> before = limb.points();
    const Vec3 target = reachable(dice, before);
    const Vec3 pole = dice.vector(3);
    limb.run(TwoBoneIk{{0, 1, 2}, target, pole});
    const Quat rotation = axis_angle(glm::normalize(dice.vector(1)), 0.6F) *
                          to_transform(limb.model.joints[2]).rotation;
    limb.reset();
    limb.run(Hold{.joints = {0, 1, 2}, .target = {target, rotation}, .pole = pole});
    limb.demand_at({before[0], middle_joint(before, target, pole), target}, 1e-4);
    demand_near(limb.model.joints[2], to_affine({target, rotation}), 1e-3);
  });
}

TEST(PlainSolvers, ALookAtGivesEachJointItsShareOfWhatIsLeft) {
  for_all(100, [](Dice& dice) {
    Limb limb(dice, 3);
    const Vec3 target = Vec3{0, 0, 8} + dice.vector(3);
    const float weight = dice.number(0.1F, 1);
    std::vector<Point> points = limb.points();
    Point looks = z_axis;
    for (size_t j = 0; j < 3; ++j) {
      const Point goal = turn_toward(z_axis, Point{target} - points[2], weight) * Point{z_axis};
      const glm::dquat turn = turn_toward(looks, goal, 1.0 / static_cast<double>(3 - j));
      turn_from(points, j, turn);
      looks = turn * looks;
    }
    limb.run(LookAt{.joints = limb.indices, .target = target, .weight = weight});
    limb.demand_at(points, 1e-5);
    demand_near(Poser(limb.skeleton, limb.local, limb.model).turn_from_rest(2) * z_axis,
                Vec3{looks}, 1e-5);
  });
}

TEST(PlainSolvers, AChainIsCyclicCoordinateDescent) {
  for_all(100, [](Dice& dice) {
    Limb limb(dice, 6);
    const Vec3 target = dice.vector(1);
    std::vector<Point> points = limb.points();
    for (int pass = 0; pass < 2; ++pass) {
      for (size_t j = 5; j-- > 0;)
        turn_from(points, j, turn_toward(points[5] - points[j], Point{target} - points[j]));
    }
    limb.run(ChainIk{.joints = limb.indices, .target = target, .iterations = 2});
    limb.demand_at(points, 1e-3);
  });
}

TEST(PlainSolvers, ACopyGoesItsWeightOfTheWay) {
  for_all(50, [](Dice& dice) {
    Limb limb(dice, 3);
    const Transform from = to_transform(limb.model.joints[1]);
    const Transform to{dice.vector(1), dice.rotation()};
    const float weight = dice.number(0, 1);
    limb.run(CopyTransform{1, to.translation, to.rotation, weight});
    const Quat turned{
        glm::slerp(glm::dquat{from.rotation}, glm::dquat{to.rotation}, double{weight})};
    demand_near(limb.model.joints[1],
                to_affine({glm::mix(from.translation, to.translation, weight), turned}), 1e-5);
  });
}

TEST(PlainSolvers, AGazeTurnsAnEyeInProportionToTheAngleToItsTarget) {
  for_all(50, [](Dice& dice) {
    Limb limb(dice, 2);
    Character character{.skeleton = limb.skeleton};
    character.humanoid.set(Role::head, 0);
    character.humanoid.set(Role::left_eye, 1);
    const double yaw = dice.number(-1.5F, 1.5F);
    const double pitch = dice.number(-1.2F, 1.2F);
    const auto direction = [](double aside, double up) {
      return Point{std::sin(aside) * std::cos(up), std::sin(up), std::cos(aside) * std::cos(up)};
    };
    limb.run(Gaze{character, Vec3{limb.at(0) + direction(yaw, pitch)}});
    demand_near(Poser(limb.skeleton, limb.local, limb.model).turn_from_rest(1) * z_axis,
                Vec3{direction(yaw / 9, pitch / 9)}, 1e-5);
  });
}

TEST(PlainSolvers, AFootOnAPlaneIsTheClipsFootTippedAndLiftedOntoIt) {
  for_all(50, [](Dice& dice) {
    Limb limb(dice, 4);
    const Point normal =
        glm::normalize(Point{dice.number(-0.3F, 0.3F), 1, dice.number(-0.3F, 0.3F)});
    const auto height = [&](Point at) { return -(normal.x * at.x + normal.z * at.z) / normal.y; };
    const std::vector<Point> before = limb.points();
    const Point under{before[3].x, 0, before[3].z};
    const Point ankle =
        under + Point{0, height(under), 0} + turn_toward(y_axis, normal) * (before[3] - under);
    const Point hip = before[1] + Point{0, ankle.y - before[3].y, 0};
    const double upper = glm::distance(before[1], before[2]);
    const double lower = glm::distance(before[2], before[3]);
    std::array<FootState, 1> state;
    const std::array legs{Leg{{1, 2, 3}}};
    limb.run(FootPlacement{legs,
                           0,
                           {},
                           [&](Vec3 at) {
                             return Ground{static_cast<float>(height(at)), Vec3{normal}};
                           }},
             std::span<FootState>(state), 0.02F);
    demand_near(Vec3{limb.at(1)}, Vec3{hip}, 1e-5);
    if (const double reach = glm::distance(hip, ankle);
        reach < upper + lower && reach > std::abs(upper - lower))
      demand_near(Vec3{limb.at(3)}, Vec3{ankle}, 1e-4);
  });
}

TEST(PlainSolvers, ASpringBoneIsAMassOnASpringThatKeepsItsLength) {
  for_all(30, [](Dice& dice) {
    Limb limb(dice, 2);
    const SpringBones bones{limb.indices, dice.number(1, 4), dice.number(0.1F, 1), dice.vector(5)};
    const Point root = limb.at(0);
    const Point goal = limb.at(1);
    const double omega = 2 * pi * bones.frequency;
    constexpr double h = 1.0 / 60 / 8;
    Point tip = goal;
    Point velocity{0};
    std::array<BoneTip, 1> tips;
    for (int step = 0; step < 30; ++step) {
      for (int part = 0; part < 8; ++part) {
        velocity = (velocity + (Point{bones.gravity} - (tip - goal) * omega * omega) * h) /
                   (1 + 2 * bones.damping * omega * h + omega * omega * h * h);
        tip += velocity * h;
      }
      tip = root + glm::normalize(tip - root) * glm::distance(root, goal);
      limb.reset();
      limb.run(bones, std::span<BoneTip>(tips), 1.0F / 60);
      limb.demand_at({root, tip}, 1e-4);
    }
  });
}

}  // namespace
}  // namespace sinew::test
