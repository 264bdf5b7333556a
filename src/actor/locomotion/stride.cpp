#include "actor/locomotion/stride.hpp"

namespace sinew::detail {
namespace {

/// Returns how badly a family of gaits suits a speed, and a direction in body space.
float misfit(const LocomotionData& data, const LocomotionData::Family& family, float speed,
             float direction) {
  const float turns = std::abs(wrapped(direction - family.direction)) / (pi / 2);
  const float too_fast = 2.5F * (speed / data.gaits[family.gaits.back()].speed - 1.25F);
  // A walk can be slowed to a creep, but a run that is slowed floats.
  const Gait& slowest = data.gaits[family.gaits.front()];
  const float too_slow =
      (slowest.feet[0].stance < 0.4F ? 3.0F : 0.8F) * (1 - 2 * speed / slowest.speed);
  // People turn their hips to go forward where they can, but no spine twists much past a right
  // angle.
  return turns + 6 * std::max(turns - 1.1F, 0.0F) + std::clamp(too_fast, 0.0F, 1.3F) +
         std::max(too_slow, 0.0F) + 0.06F * std::abs(family.direction);
}

/// Returns the weight at a speed of a family's gait, which is blended with its neighbours.
float weight_at(const LocomotionData& data, const LocomotionData::Family& family, size_t gait,
                float speed) {
  const auto found = std::find(family.gaits.begin(), family.gaits.end(), gait);
  if (found == family.gaits.end()) return 0;
  const auto toward = [&](size_t other) {
    const float span = data.gaits[other].speed - data.gaits[gait].speed;
    return span == 0 ? 0.5F : smoothstep(0, 1, (speed - data.gaits[gait].speed) / span);
  };
  return 1 - (found != family.gaits.begin() ? toward(found[-1]) : 0) -
         (found + 1 != family.gaits.end() ? toward(found[1]) : 0);
}

void add_scaled(FootCycle& sum, const FootCycle& cycle, float weight) {
  sum.home += cycle.home * weight;
  sum.yaw += cycle.yaw * weight;
  sum.stance += cycle.stance * weight;
  for (size_t k = 0; k < sum.lift.size(); ++k) sum.lift[k] += cycle.lift[k] * weight;
}

}  // namespace

void choose_gaits(const LocomotionData& data, const Steering& steering, bool faces_ahead,
                  float seconds, GaitState& state) {
  constexpr float half_life = 0.07F;
  // The weights trail by about this much.
  const Forecast soon = forecast(steering, data.settings, 0.08F);
  const float speed = glm::length(soon.velocity);
  const bool goes = speed > 0.02F * data.scale;
  const float direction = goes ? wrapped(yaw_of(soon.velocity) - soon.heading) : 0;
  const bool hidden = state.moving.value < 1e-3F;
  if (goes) {
    float top_speed = 0;
    for (const Gait& gait : data.gaits) top_speed = std::max(top_speed, gait.speed);
    const float choosing_speed = std::min(std::max(speed, glm::length(steering.wanted)), top_speed);
    float best = 1e30F;
    const uint32_t present = state.family;
    for (uint32_t f = 0; f < data.families.size(); ++f) {
      const float cost = (faces_ahead ? std::abs(data.families[f].direction)
                                      : misfit(data, data.families[f], choosing_speed, direction)) -
                         (f == present && !hidden ? 0.15F : 0);
      if (cost < std::exchange(best, std::min(best, cost))) state.family = f;
    }
  }
  const LocomotionData::Family& family = data.families[state.family];
  for (size_t w = 0; w < state.weights.size(); ++w)
    state.weights[w].follow(weight_at(data, family, data.first_travelling + w, speed),
                            hidden ? 0 : half_life, seconds);

  const float max_warp = radians(faces_ahead ? 30 : 100);
  if (goes || hidden)
    state.warp.follow(std::clamp(wrapped(direction - family.direction), -max_warp, max_warp),
                      hidden ? 0 : 0.13F, seconds);
  const float moving = std::sqrt(saturate(speed / data.gaits[family.gaits[0]].speed));
  state.moving.follow(goes ? moving : 0, half_life, seconds);
  const float to_gain = glm::distance(steering.wanted, steering.velocity) / (0.7F * data.biped.leg);
  state.hurry.follow(saturate(to_gain + std::abs(steering.heading.rate) / 5), hidden ? 0 : 0.04F,
                     seconds);
  state.turning.follow(std::clamp(steering.heading.rate / 2.5F, -1.0F, 1.0F), half_life, seconds);
}

Stride blend_gaits(const LocomotionData& data, const Steering& steering, const GaitState& state) {
  Stride stride{.cadence = 0, .feet = {{{.stance = 0}, {.stance = 0}}}};
  float total = 0;
  for (const Damped& weight : state.weights) total += std::max(weight.value, 0.0F);
  float own_speed = 0;
  for (size_t w = 0; w < state.weights.size(); ++w) {
    const float weight = state.weights[w].value / total;
    if (!(weight > 0)) continue;
    const Gait& gait = data.gaits[data.first_travelling + w];
    own_speed += weight * gait.speed;
    stride.cadence += weight * gait.cadence;
    stride.hips += weight * gait.hips;
    for (const size_t side : both_sides) add_scaled(stride.feet[side], gait.feet[side], weight);
  }
  const float own_cadence = stride.cadence;
  const float own_stance = (stride.feet[0].stance + stride.feet[1].stance) / 2;
  stride.own_stance_length = own_speed * own_stance / own_cadence;

  // Stride warping: a change of speed goes half into the length of the steps, and half into their
  // rate. Starts, stops and turns take quicker steps.
  const float leg = data.biped.leg;
  const float speed = glm::length(steering.velocity);
  const float hurry = saturate(state.hurry.value);
  const float level = own_cadence * std::sqrt(std::clamp(speed / own_speed, 0.55F, 4.0F));
  const float quick = 1.25F + 0.5F * hurry;
  const float standing = std::max(1 - saturate(speed / (0.35F * leg)), hurry);
  stride.cadence = glm::mix(level, std::max(level, quick), standing);

  // Where the legs would not reach, the steps come quicker still, and then they become a run.
  const float steepness = std::min(state.steepness.value, 1.0F);
  const float max_length =
      std::clamp(stride.own_stance_length, 0.85F * leg, 1.1F * leg) * (1 - 0.4F * steepness);
  const float excess = speed * own_stance / stride.cadence / max_length;
  const float max_cadence = std::max(2.7F, 1.2F * own_cadence) *
                            (1 + 0.25F * steepness * (data.scale * 0.85F / leg - 0.6F));
  // No step climbs much more than one stair.
  const float climbing = speed * 0.6F * state.steepness.value / (2 * 0.26F * leg);
  stride.cadence = std::min(
      std::max(stride.cadence * std::clamp(excess, 1.0F, 1.35F + 0.25F * steepness), climbing),
      max_cadence);
  // A run that is slowed keeps its feet down for longer, and does not float.
  const float slowed =
      std::max(smoothstep(0.8F, 0.3F, speed / own_speed), 1 - saturate(speed / (0.35F * leg)));
  stride.stance = std::clamp(max_length * stride.cadence / std::max(speed, 1e-6F), 0.12F,
                             std::max(own_stance, 0.6F * slowed));
  stride.stance_length = speed * stride.stance / stride.cadence;
  // Quicker steps bounce less. That sets in gradually, or the hips would jerk as the steps quicken.
  const float quicker = std::max(stride.cadence / own_cadence - 1, 0.0F);
  const float haste = 1 + (quicker < 0.3F ? quicker * quicker / 0.6F : quicker - 0.15F) / 1.15F;
  stride.bounce = (1 - 0.85F * std::min(1.7F * steepness, 1.0F)) / (haste * haste);
  return stride;
}

void play_gaits(const LocomotionData& data, const GaitState& state, double cycles, float seconds,
                float weight, Animator& animator) {
  const auto play = [&](size_t slot, float share) {
    const Gait& gait = data.gaits[slot];
    // Each weight is cut by a little, so that a clip that is dying away is soon not sampled at all.
    const float shown = share * weight - 0.01F;
    if (!(shown > 0)) return animator.set_direct(slot, {});
    const Footfalls& footfalls = gait.footfalls;
    const double from = footfalls.time_at(2 * state.phase);
    const double to = footfalls.time_at(2 * (state.phase + cycles));
    animator.set_direct(
        slot, {static_cast<float>(std::fmod(from, footfalls.times.back() - footfalls.times[0])),
               seconds > 0 ? static_cast<float>(to - from) / seconds : 0, shown});
  };
  const float moving = saturate(state.moving.value);
  for (size_t w = 0; w < state.weights.size(); ++w)
    play(data.first_travelling + w, moving * state.weights[w].value);
  float idle = 1 - moving;
  for (const size_t side : both_sides) {
    if (!data.turns[side]) continue;
    const float turning = idle * saturate(side == 0 ? state.turning.value : -state.turning.value);
    play(*data.turns[side], turning);
    idle -= turning;
  }
  animator.set_direct(0, {animator.direct()[0].time, 1, std::max(idle * weight - 0.01F, 0.0F)});
}

}  // namespace sinew::detail
