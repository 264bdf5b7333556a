// Keyframed crossings of a ledge. Times are seconds, and places are in model space. Keys before the
// start and after the end keep a move under way there.

#include "mannequin/traversal.hpp"

#include "mannequin/key_curve.hpp"
#include "mannequin/posture.hpp"

namespace sinew::mannequin {
namespace {

struct Crossing {
  const char* name;
  float seconds;
  Curve hips, pelvis, chest, head;
  struct Leg {
    /// Its ball, over where that is on the ground.
    Curve ball;
    /// Its pitch, its roll to the right, and how much its toes bend with the pitch.
    Curve angles;
  };
  Leg left_leg, right_leg;
  /// Swing, spread and elbow.
  Curve left_arm, right_arm;
  /// If the left hand bears weight: its wrist, the way of its elbow, and in X how flat it lies.
  struct Hand {
    Curve wrist, elbow, flat;
  };
  std::optional<Hand> left_hand;
};

Posture crossing_pose(const Rig& rig, const Crossing& keys, float time) {
  Posture posture{keys.hips.at(time), keys.pelvis.at(time), keys.chest.at(time),
                  keys.head.at(time)};
  for (const Hand hand : both_hands) {
    const bool is_left = hand == Hand::left;
    const Crossing::Leg& own = is_left ? keys.left_leg : keys.right_leg;
    const Vec3 ball = mirrored(hand, own.ball.at(time));
    const Vec3 angles = own.angles.at(time);
    Posture::Leg& leg = posture.legs[is_left ? 0 : 1] =
        on_ball(rig, {ball.x, ball.z}, ball.y, angles.x, 6);
    leg.roll = is_left ? -angles.y : angles.y;
    leg.toes = std::max(angles.x, 0.0F) * angles.z;
    const Vec3 arm = (is_left ? keys.left_arm : keys.right_arm).at(time);
    posture.arms[is_left ? 0 : 1] = {
        .swing = arm.x, .spread = arm.y, .turn_in = 10, .elbow = arm.z, .grip = 0.35F};
  }
  if (const std::optional<Crossing::Hand>& hand = keys.left_hand) {
    const float flat = hand->flat.at(time).x;
    posture.arms[0].reach = {hand->wrist.at(time), hand->elbow.at(time), 20 + 60 * flat, true,
                             flat};
    posture.arms[0].grip = 0.35F * (1 - flat);
  }
  return posture;
}

Take perform_crossing(const Rig& rig, const Crossing& keys) {
  return perform(rig, keys.name, keys.seconds,
                 [&](float phase) { return crossing_pose(rig, keys, phase * keys.seconds); });
}

}  // namespace

// clang-format off
Take make_vault(const Rig& rig) {
  constexpr Vec3 rest{0.3F, 0.872F, 1.33F};
  return perform_crossing(rig, {
      .name = "vault", .seconds = 1.2F,
      .hips   = {{-0.2F, {0, 0.9F, -0.54F}}, {0, {0, 0.94F, 0}}, {0.2F, {0.01F, 0.88F, 0.52F}}, {0.35F, {-0.01F, 1.0F, 0.85F}},
                 {0.45F, {-0.07F, 1.12F, 1.06F}}, {0.57F, {-0.13F, 1.18F, 1.32F}}, {0.68F, {-0.13F, 1.16F, 1.58F}},
                 {0.87F, {-0.06F, 0.97F, 2.06F}}, {0.99F, {-0.03F, 0.88F, 2.36F}}, {1.2F, {0, 0.94F, 2.9F}}, {1.4F, {0, 0.9F, 3.42F}}},
      .pelvis = {{0, {10, 4, 0}}, {0.22F, {20, 0, -4}}, {0.45F, {22, 6, -38}}, {0.57F, {4, 10, -54}}, {0.7F, {-6, 8, -42}},
                 {0.87F, {4, 0, -12}}, {1.0F, {14, -2, -2}}, {1.2F, {10, 5, 0}}},
      .chest  = {{0, {12, -8, 0}}, {0.22F, {28, -8, -6}}, {0.45F, {42, -6, -30}}, {0.57F, {26, 12, -42}}, {0.68F, {8, 22, -38}},
                 {0.87F, {8, 8, -12}}, {1.02F, {20, 4, -2}}, {1.2F, {12, -8, 0}}},
      .head   = {{0, {10, 0, 0}}, {0.3F, {22, 4, -4}}, {0.57F, {14, 2, -18}}, {0.8F, {16, 0, -8}}, {1.2F, {4, 0, 0}}},
      .left_leg = {
          .ball   = {{-0.15F, {0.06F, 0.2F, -0.2F}}, {0, {0.06F, 0.11F, 0.42F}}, {0.12F, {0.06F, 0, 0.68F}}, {0.34F, {0.06F, 0, 0.68F}},
                     {0.44F, {-0.12F, 0.42F, 0.76F}}, {0.54F, {-0.42F, 0.92F, 1.1F}}, {0.62F, {-0.52F, 1.0F, 1.58F}},
                     {0.7F, {-0.4F, 0.8F, 2.02F}}, {0.8F, {-0.12F, 0.26F, 2.28F}}, {0.87F, {0, 0, 2.34F}}, {1.08F, {0, 0, 2.34F}},
                     {1.2F, {0.04F, 0.2F, 2.42F}}, {1.4F, {0.06F, 0.25F, 3.3F}}},
          .angles = {{0, {5, 0, 0}}, {0.12F, {0, 0, 1}}, {0.22F, {2, 0, 1}}, {0.34F, {52, 0, 1}}, {0.44F, {70, 25, 0}}, {0.56F, {35, 62, 0}},
                     {0.7F, {-15, 40, 0}}, {0.87F, {12, 0, 1}}, {0.94F, {0, 0, 1}}, {1.08F, {45, 0, 1}}, {1.2F, {80, 0, 0}}}},
      .right_leg = {
          .ball   = {{-0.2F, {-0.06F, 0, -0.42F}}, {0, {-0.06F, 0.06F, -0.4F}}, {0.14F, {-0.1F, 0.26F, -0.02F}}, {0.28F, {-0.3F, 0.42F, 0.72F}},
                     {0.39F, {-0.54F, 0.98F, 1.3F}}, {0.5F, {-0.74F, 1.24F, 1.68F}}, {0.62F, {-0.84F, 1.26F, 1.8F}},
                     {0.74F, {-0.68F, 1.0F, 1.86F}}, {0.88F, {-0.34F, 0.5F, 2.08F}}, {1.02F, {-0.12F, 0.17F, 2.7F}},
                     {1.14F, {-0.07F, 0, 3.1F}}, {1.4F, {-0.07F, 0, 3.1F}}},
          .angles = {{0, {68, 0, 0.4F}}, {0.14F, {85, 4, 0}}, {0.28F, {25, 18, 0}}, {0.42F, {-25, 50, 0}}, {0.6F, {0, 72, 0}},
                     {0.74F, {35, 52, 0}}, {0.88F, {60, 20, 0}}, {1.02F, {22, 4, 0}}, {1.14F, {0, 0, 1}}}},
      .right_arm = {{0, {22, 13, 95}}, {0.24F, {-30, 24, 75}}, {0.44F, {5, 48, 60}}, {0.6F, {42, 62, 40}}, {0.8F, {26, 60, 36}},
                    {1.0F, {4, 26, 70}}, {1.2F, {-34, 14, 85}}},
      .left_hand = {{
          .wrist = {{-0.2F, {0.25F, 1.05F, -0.5F}}, {0, {0.25F, 1.0F, 0}}, {0.16F, {0.27F, 1.04F, 0.78F}}, {0.32F, {0.3F, 1.04F, 1.29F}},
                    {0.44F, rest}, {0.65F, rest}, {0.78F, {0.34F, 0.98F, 1.66F}}, {0.94F, {0.3F, 0.92F, 2.3F}},
                    {1.08F, {0.22F, 1.04F, 2.92F}}, {1.2F, {0.16F, 1.2F, 3.3F}}, {1.4F, {0.2F, 1.1F, 3.6F}}},
          .elbow = {{0, {0.3F, -0.2F, -1}}, {0.3F, {0.6F, -0.5F, -0.7F}}, {0.6F, {0.8F, 0.2F, -0.7F}}, {0.95F, {0.4F, 0, -1}}, {1.2F, {0.3F, -1, -0.4F}}},
          .flat  = {{0.2F, Vec3{0}}, {0.42F, Vec3{1}}, {0.65F, Vec3{1}}, {0.82F, Vec3{0}}}}}});
}

Take make_step_up(const Rig& rig) {
  constexpr float top = 0.6F;
  return perform_crossing(rig, {
      .name = "step_up", .seconds = 1.3F,
      .hips   = {{-0.2F, {0, 0.96F, -0.14F}}, {0, {0, 0.95F, 0}}, {0.24F, {0.03F, 0.92F, 0.17F}}, {0.48F, {0.01F, 1.0F, 0.35F}},
                 {0.68F, {-0.04F, 1.19F, 0.56F}}, {0.9F, {-0.05F, 1.44F, 0.76F}}, {1.1F, {-0.02F, 1.55F, 0.91F}},
                 {1.3F, {0, 1.555F, 1.04F}}, {1.5F, {0, 1.56F, 1.16F}}},
      .pelvis = {{0, {4, -4, 0}}, {0.3F, {6, 4, -5}}, {0.5F, {16, 8, -7}}, {0.72F, {32, 4, 2}}, {1.0F, {12, -4, 3}}, {1.3F, {3, -4, 0}}},
      .chest  = {{0, {5, 4, 0}}, {0.3F, {14, -5, 2}}, {0.52F, {30, -10, 3}}, {0.72F, {42, -6, 2}}, {1.02F, {14, 4, -1}}, {1.3F, {3, 4, 0}}},
      .head   = {{0, {12, 0, 0}}, {0.4F, {26, 0, 0}}, {0.75F, {20, 0, 0}}, {1.3F, {2, 0, 0}}},
      .left_leg = {
          .ball   = {{0, {0.09F, 0, 0.32F}}, {0.56F, {0.09F, 0, 0.32F}}, {0.7F, {0.1F, 0.26F, 0.3F}}, {0.85F, {0.11F, 0.66F, 0.48F}},
                     {1.0F, {0.11F, 0.72F, 0.94F}}, {1.16F, {0.1F, top, 1.26F}}},
          .angles = {{0.3F, {0, 0, 1}}, {0.56F, {52, 0, 1}}, {0.72F, {72, 0, 0}}, {0.88F, {58, 0, 0}}, {1.06F, {0, 0, 0}}}},
      .right_leg = {
          .ball   = {{0, {-0.1F, 0, -0.1F}}, {0.06F, {-0.1F, 0, -0.1F}}, {0.22F, {-0.11F, 0.24F, 0.14F}}, {0.37F, {-0.11F, 0.66F, 0.6F}},
                     {0.44F, {-0.11F, 0.68F, 0.82F}}, {0.53F, {-0.11F, top, 0.9F}}},
          .angles = {{0, {16, 0, 1}}, {0.08F, {36, 0, 1}}, {0.22F, {46, 0, 0}}, {0.42F, {-4, 0, 0}}, {0.53F, {0, 0, 1}}, {1.05F, {0, 0, 1}}, {1.3F, {18, 0, 1}}}},
      .left_arm  = {{0, {-14, 10, 20}}, {0.3F, {14, 14, 46}}, {0.56F, {58, 16, 74}}, {0.8F, {30, 18, 60}}, {1.1F, {-12, 12, 26}}, {1.3F, {-14, 10, 18}}},
      .right_arm = {{0, {10, 10, 30}}, {0.3F, {-16, 16, 30}}, {0.58F, {-30, 22, 44}}, {0.85F, {0, 18, 52}}, {1.12F, {16, 11, 38}}, {1.3F, {10, 10, 28}}}});
}
// clang-format on

}  // namespace sinew::mannequin
