#include "actor/locomotion/steering.hpp"

namespace sinew::detail {
namespace {

constexpr float turn_half_life = 0.08F;

float decay(float rate, float seconds) { return repeatable::exp(-rate * seconds); }

/// Is within 0.02 of `decay`, which is enough for a forecast, and needs no exponential.
float rough_decay(float rate, float seconds) {
  const float x = rate * seconds;
  return 1 / (1 + x * (1 + x * (0.5F + x * (1.0F / 6 + x / 24))));
}

}  // namespace

Vec3 allowed_velocity(const LocomotionData& data, const LocomotionState& state, Vec3 wanted,
                      const CollisionWorld& world) {
  const float speed = glm::length(wanted);
  const float climb = speed * std::abs(state.gait.grade.value);
  if (climb > data.settings.max_climb) wanted *= data.settings.max_climb / climb;
  if (!(speed > 0)) return wanted;

  // It brakes for a wall, and does not run into it. A ray at the height of the chest passes over
  // the stairs that the capsule will climb.
  const float braking = 0.12F + speed / (2 * data.settings.max_acceleration);
  const float radius = data.capsule.radius;
  const Vec3 ahead = normalize_or(wanted, z_axis) * (speed * braking + 2 * radius);
  const WorldPoint chest =
      state.capsule.position + WorldPoint{0, 0.75F * data.capsule.height * state.scale, 0};
  const std::optional<WorldHit> hit = world.ray(chest, ahead * state.scale);
  if (!hit || !(std::abs(hit->normal.y) < 0.3F)) return wanted;
  const Vec3 outward = normalize_or(horizontal(hit->normal), Vec3{0});
  const float gap = -glm::dot(ahead, outward) * hit->fraction - radius;
  if (!(gap < 1.5F * data.biped.leg)) return wanted;
  // A riser is no wall: the same face must be there at the height of the head.
  const std::optional<WorldHit> higher = world.ray(
      chest +
          WorldPoint{0, (0.2F * data.capsule.height + data.capsule.step_height) * state.scale, 0},
      ahead * state.scale);
  if (!higher || !(std::abs(higher->fraction - hit->fraction) < 0.01F)) return wanted;
  const float room = std::max(gap, 0.0F) / 0.3F + (gap > 0.02F * radius ? 0.5F * radius : 0);
  return wanted + outward * std::max(-glm::dot(wanted, outward) - room, 0.0F);
}

void accelerate(Steering& steering, const LocomotionSettings& settings, Vec3 wanted, float grip,
                float seconds) {
  const Vec3 gap = steering.velocity - wanted;
  const float size = glm::length(gap);
  steering.wanted = wanted;
  steering.response = std::max(grip * std::min(0.693147F / std::max(settings.half_life, 1e-3F),
                                               settings.max_acceleration / std::max(size, 1e-6F)),
                               1e-2F);
  // It arrives, and does not creep closer for ever.
  const bool arrives = size < 0.1F * grip * settings.max_acceleration * seconds;
  steering.velocity = arrives ? wanted : wanted + gap * decay(steering.response, seconds);
}

void turn_toward(Steering& steering, const LocomotionSettings& settings,
                 std::optional<Vec3> direction, float seconds) {
  Damped& heading = steering.heading;
  if (direction) {
    // Of the two ways round, it keeps to the one that it has begun.
    const float carried = 0.1F * heading.rate;
    steering.to_turn = carried + wrapped(yaw_of(*direction) - heading.value - carried);
  }
  // Held this far ahead, the goal draws the spring on at the max speed.
  const float max_lead = settings.turn_speed * turn_half_life * 1.19F;
  Damped turn{0, heading.rate};
  turn.follow(std::clamp(steering.to_turn, -max_lead, max_lead), turn_half_life, seconds);
  steering.to_turn -= turn.value;
  heading = {wrapped(heading.value + turn.value), turn.rate};
}

void lean_into(Steering& steering, const LocomotionData& data, Vec3 acceleration, float seconds) {
  const Vec3 goal =
      clamp_length(acceleration * (data.settings.lean / (9.81F * data.scale)), radians(16));
  steering.lean[0].follow(goal.x, 0.11F, seconds);
  steering.lean[1].follow(goal.z, 0.11F, seconds);
}

Forecast forecast(const Steering& steering, const LocomotionSettings& settings, float seconds) {
  const Vec3 gap = steering.velocity - steering.wanted;
  // The response quickens as the gap closes and the limit on acceleration lets go.
  const float response =
      steering.response *
      (1 + 0.4F * steering.response * seconds *
               std::max(1 - steering.response * settings.half_life / 0.693147F, 0.0F));
  const float left = rough_decay(response, seconds);
  const float max_turn = settings.turn_speed * seconds;
  return {steering.wanted * seconds + gap * ((1 - left) / response), steering.wanted + gap * left,
          steering.heading.value +
              std::clamp(steering.to_turn * (1 - rough_decay(10, seconds)), -max_turn, max_turn)};
}

}  // namespace sinew::detail
