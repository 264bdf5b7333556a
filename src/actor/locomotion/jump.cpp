#include "actor/locomotion/jump.hpp"

#include <utility>

namespace sinew::detail {

bool takes_jump(JumpState& jump, bool pressed, bool able, float seconds) {
  constexpr float grace = 0.12F;
  jump.asked = pressed && !jump.held ? grace : std::max(jump.asked - seconds, 0.0F);
  jump.held = pressed;
  if (!(jump.asked > 0) || !able || jump.leapt || jump.airborne > grace) return false;
  jump.asked = 0;
  return true;
}

void follow_flight(const LocomotionData& data, bool grounded, float rise, float seconds,
                   JumpState& jump) {
  const float brisk = 2.5F * data.scale;
  for (float* time : {&jump.take_off, &jump.fall, &jump.land})
    *time = std::min(*time + seconds, 1e3F);
  // A part starts over only while it has no weight.
  if (!grounded && !jump.leapt && rise > 0.4F * brisk) {
    jump.leapt = true;
    if (jump.air == 0 || jump.falling.value > 0.98F) jump.take_off = 0;
    if (jump.air == 0) jump.falling = {0};
  }
  if (jump.air == 0 && !jump.leapt) jump.falling = {1};
  if (jump.air == 0 || jump.falling.value == 0) jump.fall = 0;
  if (grounded && jump.air == 1) {
    jump.land = 0;
    jump.impact = std::clamp(-rise / (1.8F * brisk), 0.0F, 1.0F);
  }
  jump.leapt = jump.leapt && !grounded;
  jump.airborne = grounded ? 0 : std::min(jump.airborne + seconds, 1e3F);
  jump.falling.follow(jump.leapt && rise > 0.3F * brisk ? 0 : 1, 0.09F, seconds);
  const float rate = 1 / (grounded ? -0.13F : jump.leapt ? 0.16F : 0.22F);
  // Half way, as when it jumps again while it lands, the blend turns round gradually.
  const float max_change = jump.air == 0 || jump.air == 1 ? forever : 130 * seconds;
  jump.air_rate += std::clamp(rate - jump.air_rate, -max_change, max_change);
  jump.air = std::clamp(jump.air + seconds * jump.air_rate, 0.0F, 1.0F);
}

float play_jump(const LocomotionData& data, const JumpState& jump, float moving,
                Animator& animator) {
  // Returns the weight that it took.
  const auto play = [&](const std::optional<JumpPart>& part, float seconds, float weight) {
    if (!part) return 0.0F;
    const float length = part->window.to - part->window.from;
    // It eases into its last pose.
    const bool holds = !part->loops && &part != &data.land && weight > 0;
    const float time = holds ? damp(0.0F, length, 0.6F * length, seconds) : seconds;
    animator.set_direct(part->slot, {part->window.from + time, 0, weight});
    return weight;
  };
  const float air = air_weight(jump);
  const float falling = !data.take_off ? 1
                        : !data.fall   ? 0
                                       : std::clamp(jump.falling.value, 0.0F, 1.0F);
  const float recovery =
      data.land ? std::clamp(data.land->window.to - data.land->window.from, 0.3F, 0.7F) : 1;
  const float landing =
      jump.impact * (1 - 0.8F * moving) * smoothstep(recovery, 0.35F * recovery, jump.land);
  return 1 - play(data.take_off, jump.take_off, air * (1 - falling)) -
         play(data.fall, jump.fall, air * falling) -
         play(data.land, jump.land, (1 - air) * landing);
}

}  // namespace sinew::detail
