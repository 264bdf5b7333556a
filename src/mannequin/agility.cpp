// Side steps, turns on the spot and the parts of a jump. Each goes to the left, and is mirrored for
// the right.

#include "mannequin/agility.hpp"

#include "mannequin/posture.hpp"
#include "sinew/math/curve.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew::mannequin {
namespace {

float wave(float cycles) { return static_cast<float>(repeatable::cos(2.0 * pi * cycles)); }

/// Rises from 0 to 1 and sinks again as `x` goes from `from` to `to`.
float hump(float from, float to, float x) {
  return 0.5F - 0.5F * wave(std::clamp((x - from) / (to - from), 0.0F, 1.0F));
}

Posture mirror(Posture posture) {
  posture.hips.x = -posture.hips.x;
  for (Vec3* angles : {&posture.pelvis, &posture.chest, &posture.head}) *angles *= Vec3{1, -1, -1};
  std::swap(posture.legs[0], posture.legs[1]);
  std::swap(posture.arms[0], posture.arms[1]);
  return posture;
}

Posture::Arm loose_arm(float swing, float spread, float elbow) {
  return {.swing = swing, .spread = spread, .turn_in = 12, .elbow = elbow, .grip = 0.3F};
}

/// A shuffle: the left foot reaches out, and the right closes up to it without crossing.
Posture strafe(const Rig& rig, float phase) {
  constexpr float stride = 0.6F;
  constexpr float stance = 0.56F;
  const auto leg = [&](float cycles, float side, float ahead) {
    const float whole = std::floor(cycles);
    const float own = cycles - whole;
    const float swing = std::max(own - stance, 0.0F) / (1 - stance);
    const float along =
        stride * (whole + smoothstep(0, 1, swing) + stance / 2 + (side < 0 ? 0.5F : 0));
    const float pitch = 22 * (smoothstep(0.3F, 0.66F, own) - smoothstep(0.3F, 1, swing));
    return on_ball(rig, {side * along + 0.235F, 0.11F + ahead}, 0.06F * hump(0, 1, swing), pitch,
                   9 + 5 * side);
  };
  const float open = wave(phase - 0.03F);
  Posture posture{.hips = {stride * phase + 0.012F * wave(phase - 0.3F), 0.915F - 0.022F * open, 0},
                  .pelvis = {7, 4 + 2 * open, 3 * wave(phase - 0.3F)},
                  .chest = {7, 2, -2 - 1.5F * wave(phase - 0.36F)},
                  .head = {0, 8, 0},
                  .legs = {leg(phase, 1, 0), leg(phase - 0.5F, -1, -0.02F)}};
  for (Posture::Arm& arm : posture.arms)
    arm = loose_arm(6, 15 + 4 * wave(phase - 0.12F), 42 + 5 * wave(phase - 0.2F));
  return posture;
}

/// A quarter turn. The head leads, the left foot opens, and the right comes round after it.
Posture turn(const Rig& rig, float phase) {
  const auto heading = [&](float from, float to) { return 90 * smoothstep(from, to, phase); };
  const auto leg = [&](float side, float from, float to) {
    const float turned = heading(from, to);
    const Vec3 ball = axis_angle(y_axis, radians(turned)) * Vec3{side * 0.14F, 0, 0.115F};
    const float lift = hump(from - 0.04F, to + 0.04F, phase);
    return on_ball(rig, {side * ball.x, ball.z}, 0.05F * lift, 16 * hump(from - 0.08F, to, phase),
                   12 + side * turned);
  };
  const float weight = hump(0.4F, 1, phase) - hump(0, 0.55F, phase);
  const float busy = hump(0, 1, phase);
  Posture posture{.hips = axis_angle(y_axis, radians(heading(0.05F, 0.9F))) *
                          Vec3{0.04F * weight, 0.97F - 0.018F * busy, 0.012F},
                  .pelvis = {1 + 2 * busy, heading(0.05F, 0.9F), 3 * weight},
                  .chest = {1 + 2 * busy, heading(0, 0.82F), -1.5F * weight},
                  .head = {1, heading(0, 0.6F), 0},
                  .legs = {leg(1, 0.08F, 0.44F), leg(-1, 0.55F, 0.92F)}};
  posture.arms = {loose_arm(-3 - 9 * busy, 9.5F + 4 * busy, 16 + 6 * busy),
                  loose_arm(-3 + 10 * busy, 9.5F + 3 * busy, 16 + 14 * busy)};
  return posture;
}

/// `crouch` bends it to the ground, `air` lifts its feet, and `tuck` draws its knees up.
Posture spring(const Rig& rig, float crouch, float air, float tuck, float arm_swing, float spread) {
  const float pitch = 38 * air;
  Posture posture{.hips = {0, 0.97F - 0.24F * crouch + 0.12F * air, 0.012F - 0.09F * crouch},
                  .pelvis = {1 + 24 * crouch + 4 * tuck, -5 * tuck, 0},
                  .chest = {1 + 32 * crouch + 8 * tuck, 6 * tuck, 0},
                  .head = {1 + 10 * crouch + 4 * tuck, 0, 0},
                  .legs = {on_ball(rig, {0.14F, 0.115F + 0.13F * tuck}, 0.075F * air + 0.24F * tuck,
                                   pitch - 14 * tuck, 11),
                           on_ball(rig, {0.14F, 0.115F - 0.22F * tuck}, 0.075F * air + 0.15F * tuck,
                                   pitch + 22 * tuck, 11)}};
  const float elbow = 16 + 30 * std::max(air, crouch) + 14 * tuck;
  posture.arms = {loose_arm(arm_swing - 22 * tuck, spread, elbow),
                  loose_arm(arm_swing + 8 * tuck, spread, elbow)};
  return posture;
}

Posture jump(const Rig& rig, float phase) {
  return spring(rig, 0.75F * hump(0, 0.46F, phase), smoothstep(0.34F, 0.52F, phase),
                smoothstep(0.5F, 0.95F, phase),
                -3 - 40 * hump(0, 0.42F, phase) + 40 * smoothstep(0.26F, 0.58F, phase) -
                    14 * smoothstep(0.6F, 1, phase),
                9.5F + 20 * smoothstep(0.4F, 1, phase));
}

Posture falling(const Rig& rig, float phase) {
  return spring(rig, 0, 1, 0.45F + 0.08F * wave(phase), 14 + 7 * wave(phase - 0.2F),
                44 + 6 * wave(phase - 0.45F));
}

Posture land(const Rig& rig, float phase) {
  const float air = smoothstep(0.16F, 0, phase);
  const float crouch = 0.7F * (smoothstep(0.06F, 0.3F, phase) - smoothstep(0.3F, 1, phase));
  return spring(rig, crouch, air, 0.45F * smoothstep(0.12F, 0, phase),
                -3 + 17 * smoothstep(0.5F, 0, phase) + 26 * hump(0.1F, 0.9F, phase),
                9.5F + 34 * smoothstep(0.6F, 0, phase));
}

}  // namespace

std::vector<Take> make_agility(const Rig& rig) {
  std::vector<Take> takes;
  const auto add = [&](const char* name, float seconds, Posture (*posture)(const Rig&, float),
                       bool mirrored = false) {
    takes.push_back(perform(rig, name, seconds, [&](float phase) {
      return mirrored ? mirror(posture(rig, phase)) : posture(rig, phase);
    }));
  };
  add("strafe_left", 22.0F / 30, strafe);
  add("strafe_right", 22.0F / 30, strafe, true);
  add("turn_left", 28.0F / 30, turn);
  add("turn_right", 28.0F / 30, turn, true);
  add("jump", 0.7F, jump);
  add("falling", 1, falling);
  add("land", 0.7F, land);
  return takes;
}

}  // namespace sinew::mannequin
