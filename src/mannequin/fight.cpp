// Keyframed actions. Each part has its own keys, so that the hips lead, the chest follows and the
// fist comes last. Times are seconds, and values are changes from the guard unless they say not.

#include "mannequin/fight.hpp"

#include <algorithm>

#include "mannequin/key_curve.hpp"
#include "mannequin/posture.hpp"
#include "sinew/math/curve.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew::mannequin {
namespace {

struct Action {
  std::string name;
  float seconds = 0;
  Curve hips, pelvis, chest, head;
  struct Leg {
    /// Of the foot; it pivots on its ball, or on its heel when the toes rise.
    Curve place;
    /// Pitch, turn out, and how much the toes stay straight.
    Curve angles;
  };
  Leg left_leg, right_leg;
  struct Arm {
    Curve wrist, elbow;
    /// Roll, grip and shrug.
    Curve hand;
  };
  Arm left_arm, right_arm;
};

constexpr Vec3 none{0};

Posture strike_pose(const Rig& rig, const Action& action, float time) {
  Posture posture{.hips = Vec3{0, 0.915F, 0} + action.hips.at(time),
                  .pelvis = Vec3{5, -24, 0} + action.pelvis.at(time),
                  .chest = Vec3{9, -20, 0} + action.chest.at(time),
                  .head = Vec3{7, -4, 0} + action.head.at(time)};

  const auto leg = [&](const Action::Leg& keys, Vec2 ball, Vec3 guard) {
    const Vec3 angles = guard + keys.angles.at(time);
    const Vec3 to_ball = rig.position("ToeBase") - rig.position("Foot");
    const Vec3 pivot = angles.x < 0 ? Vec3{0, -0.057F, -0.017F} : to_ball;
    const Vec3 rolled = pivot - axis_angle(x_axis, radians(angles.x)) * pivot - to_ball;
    return Posture::Leg{.ankle = Vec3{ball.x, rig.position("ToeBase").y, ball.y} +
                                 keys.place.at(time) +
                                 axis_angle(y_axis, radians(angles.y)) * rolled,
                        .pitch = angles.x,
                        .turn_out = angles.y,
                        .toes = std::max(angles.x, 0.0F) * (1 - angles.z)};
  };
  posture.legs = {leg(action.left_leg, {0.095F, 0.32F}, {0, -8, 0}),
                  leg(action.right_leg, {0.19F, -0.12F}, {10, 32, 0})};

  const auto arm = [&](const Action::Arm& keys, Vec3 wrist) {
    const Vec3 hand = Vec3{18, 1, 3} + keys.hand.at(time);
    return Posture::Arm{
        .grip = hand.y,
        .shrug = hand.z,
        .reach = Posture::Reach{wrist + keys.wrist.at(time),
                                Vec3{0.3F, -1, -0.2F} + keys.elbow.at(time), hand.x}};
  };
  posture.arms = {arm(action.left_arm, {-0.055F, 0.0F, 0.25F}),
                  arm(action.right_arm, {-0.06F, 0.01F, 0.22F})};
  return posture;
}

// clang-format off
Action jab() {
  return {
      .name = "jab", .seconds = 0.8F,
      .hips   = {{0.14F, {0, -0.02F, -0.02F}}, {0.28F, {0.012F, -0.015F, 0.085F}}, {0.36F, {0.012F, -0.022F, 0.09F}},
                 {0.6F, {0, -0.008F, -0.006F}}, {0.8F, none}},
      .pelvis = {{0.13F, {0, 5, 0}}, {0.26F, {2, -11, 0}}, {0.35F, {2, -12, 0}}, {0.58F, {0, 2, 0}}, {0.8F, none}},
      .chest  = {{0.15F, {-1, 10, 0}}, {0.28F, {5, -27, 3}}, {0.34F, {6, -30, 4}}, {0.56F, {0, 4, 0}}, {0.8F, none}},
      .head   = {{0.16F, {0, 2, 0}}, {0.31F, {6, -6, 3}}, {0.6F, {-1, 0, 0}}, {0.8F, none}},
      .right_leg = {.angles = {{0.14F, {-5, 0, 0}}, {0.3F, {15, 0, 0}}, {0.38F, {16, 0, 0}}, {0.62F, none}}},
      .left_arm = {
          .wrist = {{0.17F, {0.01F, -0.02F, -0.045F}}, {0.3F, {-0.005F, 0.16F, 0.25F}}, {0.35F, {-0.01F, 0.155F, 0.247F}},
                    {0.54F, {0, 0.01F, -0.025F}}, {0.8F, none}},
          .elbow = {{0.2F, none}, {0.3F, {0.7F, 0.3F, 0}}, {0.36F, {0.7F, 0.3F, 0}}, {0.52F, none}},
          .hand  = {{0.19F, {-6, 0, -2}}, {0.3F, {20, 0, 11}}, {0.36F, {22, 0, 10}}, {0.56F, none}}},
      .right_arm = {.wrist = {{0.16F, {0, -0.01F, 0.01F}}, {0.32F, {0.04F, 0.05F, -0.01F}}, {0.62F, none}}}};
}

Action cross() {
  return {
      .name = "cross", .seconds = 1,
      .hips   = {{0.19F, {-0.025F, -0.03F, -0.04F}}, {0.35F, {0.02F, -0.018F, 0.105F}}, {0.46F, {0.028F, -0.03F, 0.12F}},
                 {0.76F, {0, -0.008F, -0.008F}}, {1, none}},
      .pelvis = {{0.17F, {0, -9, 0}}, {0.33F, {2, 40, 0}}, {0.45F, {3, 45, 0}}, {0.74F, {0, -3, 0}}, {1, none}},
      .chest  = {{0.2F, {-2, -17, 3}}, {0.36F, {6, 58, -4}}, {0.45F, {9, 66, -6}}, {0.76F, {0, -5, 0}}, {1, none}},
      .head   = {{0.21F, {0, -3, 0}}, {0.42F, {6, 12, -6}}, {0.78F, {-1, 0, 0}}, {1, none}},
      .right_leg = {.angles = {{0.17F, {-7, 3, 0}}, {0.34F, {32, -32, 0}}, {0.47F, {37, -36, 0}}, {0.76F, none}}},
      .left_arm = {.wrist = {{0.2F, {-0.01F, 0.02F, 0.06F}}, {0.38F, {0.0F, 0.04F, -0.04F}}, {0.48F, {0.0F, 0.04F, -0.04F}},
                             {0.78F, none}}},
      .right_arm = {
          .wrist = {{0.24F, {0.04F, -0.02F, -0.04F}}, {0.38F, {0.03F, 0.155F, 0.28F}}, {0.46F, {-0.02F, 0.135F, 0.28F}},
                    {0.7F, {0, 0, -0.02F}}, {1, none}},
          .elbow = {{0.26F, none}, {0.38F, {0.8F, 0.4F, 0}}, {0.47F, {0.8F, 0.4F, 0}}, {0.68F, none}},
          .hand  = {{0.25F, {-8, 0, -2}}, {0.38F, {20, 0, 11}}, {0.47F, {25, 0, 9}}, {0.72F, none}}}};
}

Action kick() {
  return {
      .name = "kick", .seconds = 1.3F,
      .hips   = {{0.16F, {0.02F, -0.04F, 0.03F}}, {0.34F, {0.065F, 0.015F, 0.17F}}, {0.49F, {0.055F, 0.05F, 0.255F}},
                 {0.7F, {0.065F, 0.02F, 0.19F}}, {0.96F, {0.005F, -0.025F, 0.03F}}, {1.1F, {0, -0.02F, -0.012F}}, {1.3F, none}},
      .pelvis = {{0.15F, {5, -5, 0}}, {0.35F, {-14, 28, -3}}, {0.49F, {-40, 44, -8}}, {0.56F, {-38, 44, -8}},
                 {0.72F, {-14, 28, -3}}, {0.98F, {5, 0, 0}}, {1.3F, none}},
      .chest  = {{0.17F, {7, 12, 0}}, {0.37F, {-6, 16, 0}}, {0.52F, {-25, 4, -3}}, {0.6F, {-24, 4, -3}},
                 {0.78F, {-4, 12, 0}}, {1.03F, {6, -2, 0}}, {1.3F, none}},
      .head   = {{0.2F, {2, 2, 0}}, {0.55F, {-4, 4, 0}}, {1.06F, {3, 0, 0}}, {1.3F, none}},
      .left_leg = {.angles = {{0.24F, none}, {0.46F, {7, 30, 0}}, {0.58F, {7, 30, 0}}, {0.9F, none}}},
      .right_leg = {
          .place  = {{0.19F, none}, {0.28F, {-0.06F, 0.2F, 0.2F}}, {0.38F, {-0.13F, 0.66F, 0.8F}},
                     {0.49F, {-0.17F, 1.45F, 1.15F}}, {0.55F, {-0.17F, 1.46F, 1.14F}}, {0.69F, {-0.13F, 0.64F, 0.8F}},
                     {0.82F, {-0.05F, 0.17F, 0.24F}}, {0.95F, none}},
          .angles = {{0.12F, {4, 0, 0}}, {0.22F, {42, -12, 0.1F}}, {0.36F, {32, -36, 1}}, {0.49F, {-76, -44, 1}},
                     {0.55F, {-78, -44, 1}}, {0.7F, {22, -36, 1}}, {0.85F, {36, -12, 0.6F}}, {0.95F, {22, 0, 0}}, {1.1F, {-4, 0, 0}}, {1.3F, none}}},
      .left_arm = {.wrist = {{0.18F, {0.02F, -0.02F, 0.03F}}, {0.52F, {0.0F, 0.04F, -0.03F}}, {0.7F, {0.02F, 0.02F, -0.02F}}, {1.1F, none}}},
      .right_arm = {
          .wrist = {{0.2F, {0, 0.02F, 0.03F}}, {0.36F, {0.17F, -0.22F, 0.02F}}, {0.52F, {0.27F, -0.42F, -0.33F}},
                    {0.62F, {0.27F, -0.42F, -0.34F}}, {0.82F, {0.15F, -0.22F, 0.0F}}, {1.06F, none}},
          .elbow = {{0.22F, none}, {0.5F, {0, 1, -1}}, {0.66F, {0, 1, -1}}, {1.0F, none}}}};
}

Action flinch() {
  const Action::Arm arm{
      .wrist = {{0.14F, {0.11F, -0.06F, 0.03F}}, {0.36F, {-0.01F, 0.06F, -0.03F}}, {0.7F, none}},
      .elbow = {{0.14F, {0.4F, 0, 0}}, {0.38F, none}},
      .hand  = {{0.12F, {10, -0.55F, 7}}, {0.36F, {0, 0, 5}}, {0.7F, none}}};
  return {
      .name = "flinch", .seconds = 0.7F,
      .hips   = {{0.2F, {-0.015F, -0.03F, -0.075F}}, {0.38F, {-0.008F, -0.05F, -0.05F}}, {0.7F, none}},
      .pelvis = {{0.16F, {-9, -4, 0}}, {0.42F, {4, 0, 0}}, {0.7F, none}},
      .chest  = {{0.14F, {-24, -8, 4}}, {0.42F, {9, 2, -1}}, {0.7F, none}},
      .head   = {{0.11F, {-42, -16, 8}}, {0.2F, {-33, -16, 8}}, {0.46F, {13, 3, -2}}, {0.7F, none}},
      .right_leg = {.angles = {{0.16F, {-10, 0, 0}}, {0.4F, {-10, 0, 0}}, {0.7F, none}}},
      .left_arm = arm, .right_arm = arm};
}

Action fall() {
  const auto arm = [](float late, Vec3 lying) {
    return Action::Arm{
        .wrist = {{0.18F + late, {0.14F, -0.05F, 0.08F}}, {0.5F + late, {0.2F, -0.26F, 0.08F}},
                  {0.95F + late, {0.22F, -0.02F, 0.16F}}, {1.16F + late, {0.33F, 0.2F, -0.02F}},
                  {1.42F + late, lying}, {1.52F + late, lying + Vec3{0, 0.035F, 0}}, {1.66F + late, lying}},
        .elbow = {{0.4F, {0.3F, 0, -0.4F}}, {1.1F, {0.2F, 0.3F, -0.5F}}, {1.42F, {0, 0.8F, -0.8F}}},
        .hand  = {{0.15F, {10, -0.6F, 6}}, {1.1F, {0, -0.7F, 2}}, {1.5F, {-25, -0.68F, 0}}}};
  };
  return {
      .name = "fall", .seconds = 2,
      .hips   = {{0.2F, {0, -0.015F, -0.06F}}, {0.48F, {-0.02F, -0.12F, -0.15F}}, {0.72F, {-0.02F, -0.4F, -0.36F}},
                 {0.92F, {-0.01F, -0.76F, -0.55F}}, {1.02F, {-0.01F, -0.75F, -0.58F}}, {1.24F, {-0.01F, -0.8F, -0.62F}}},
      .pelvis = {{0.18F, {-11, 0, 0}}, {0.5F, {4, 8, 0}}, {0.74F, {-2, 16, 0}}, {0.94F, {-38, 22, 0}}, {1.22F, {-92, 24, 0}}},
      .chest  = {{0.15F, {-30, -8, 5}}, {0.5F, {4, 4, -4}}, {0.78F, {20, 14, 0}}, {0.98F, {-14, 18, 0}},
                 {1.25F, {-98, 20, 0}}, {1.37F, {-91, 20, 0}}, {1.52F, {-98, 20, 0}}},
      .head   = {{0.11F, {-48, -16, 8}}, {0.24F, {-40, -14, 8}}, {0.6F, {14, 6, -10}}, {1.02F, {22, 4, 0}},
                 {1.33F, {-99, 4, 0}}, {1.45F, {-88, 4, 0}}, {1.62F, {-99, 4, 0}}, {2, {-100, 10, -4}}},
      .left_leg = {.angles = {{0.6F, none}, {1.0F, {-32, 8, 0}}, {1.3F, {-58, 14, 0}}, {1.7F, {-52, 26, 0}}}},
      .right_leg = {.angles = {{0.2F, {-10, 0, 0}}, {0.7F, {-10, 0, 0}}, {1.1F, {-10, -14, 0}}}},
      .left_arm = arm(0, {0.4F, -0.065F, 0.06F}), .right_arm = arm(0.08F, {0.45F, -0.075F, -0.08F})};
}
// clang-format on

}  // namespace

std::vector<Take> make_fight(const Rig& rig) {
  std::vector<Take> takes;
  for (const Action& action : {jab(), cross(), kick(), flinch(), fall()}) {
    takes.push_back(perform(rig, action.name, action.seconds, [&](float phase) {
      return strike_pose(rig, action, phase * action.seconds);
    }));
  }
  return takes;
}

}  // namespace sinew::mannequin
