#include "mannequin/keyed_move.hpp"

namespace sinew::mannequin {
namespace {

Posture keyed_pose(const Rig& rig, const KeyedMove& keys, float time) {
  Posture posture{keys.hips.at(time), keys.pelvis.at(time), keys.chest.at(time),
                  keys.head.at(time)};
  for (const Hand hand : both_hands) {
    const bool is_left = hand == Hand::left;
    const KeyedMove::Leg& own = is_left ? keys.left_leg : keys.right_leg;
    const Vec3 ball = mirrored(hand, own.ball.at(time));
    const Vec3 angles = own.angles.at(time);
    Posture::Leg& leg = posture.legs[is_left ? 0 : 1] =
        on_ball(rig, {ball.x, ball.z}, ball.y, angles.x, 6);
    leg.roll = is_left ? -angles.y : angles.y;
    leg.toes = std::max(angles.x, 0.0F) * angles.z;
    const Vec3 arm = (is_left ? keys.left_arm : keys.right_arm).at(time);
    posture.arms[is_left ? 0 : 1] = {
        .swing = arm.x, .spread = arm.y, .turn_in = 10, .elbow = arm.z, .grip = 0.35F};
    if (const std::optional<KeyedMove::Hand>& rest = is_left ? keys.left_hand : keys.right_hand) {
      const float flat = rest->flat.at(time).x;
      posture.arms[is_left ? 0 : 1] = {
          .grip = 0.35F * (1 - flat),
          .reach = {{mirrored(hand, rest->wrist.at(time)), mirrored(hand, rest->elbow.at(time)),
                     20 + 60 * flat, true, flat}}};
    }
  }
  return posture;
}

}  // namespace

Take perform(const Rig& rig, const KeyedMove& keys) {
  return perform(rig, keys.name, keys.seconds,
                 [&](float phase) { return keyed_pose(rig, keys, phase * keys.seconds); });
}

}  // namespace sinew::mannequin
