#include "actor/locomotion/leg_limiter.hpp"

namespace sinew::detail {
namespace {

/// A step shorter than 1/60 s is allowed as much, or a foot could not stop as it lands.
float max_velocity_change(float max_acceleration, float seconds) {
  return max_acceleration * std::max(seconds, 1.0F / 60);
}

/// Follows a moving goal exactly for as long as that keeps within the bounds. Otherwise it falls
/// behind, and catches up as fast as it can still brake. Returns the way from it to the goal.
Vec3 pursue(std::optional<Pursuit>& pursuit, Vec3 goal, float max_speed, float max_acceleration,
            float seconds) {
  if (!pursuit) pursuit = Pursuit{.goal = goal};
  auto& [last_goal, lag, velocity] = *pursuit;
  const Vec3 moved = goal - std::exchange(last_goal, goal);
  if (!(seconds > 0)) return lag;
  const float max_change = max_velocity_change(max_acceleration, seconds);
  const auto within = [](Vec3 v, float max) { return glm::dot(v, v) <= max * max; };
  if (const Vec3 exact = (moved + lag) * (1 / seconds); within(lag, 0.25F * max_change * seconds) &&
                                                        within(exact, max_speed) &&
                                                        within(exact - velocity, max_change)) {
    velocity = exact;
    return lag = Vec3{0};
  }
  const Vec3 closing = clamp_length(lag / seconds, std::sqrt(max_acceleration * glm::length(lag)));
  velocity +=
      clamp_length(clamp_length(moved / seconds + closing, max_speed) - velocity, max_change);
  lag += moved - velocity * seconds;
  return lag;
}

}  // namespace

LegLimiter::LegLimiter(const LocomotionData& data, LocomotionState& state, size_t side, float thigh,
                       float shin, float seconds)
    : memory_(state.carriage.legs[side]),
      action_(state.carriage.action),
      thigh_(thigh),
      shin_(shin),
      seconds_(seconds) {
  const Sole& sole = data.biped.legs[side].sole;
  foot_length_ = sole.half_length - sole.ankle.z;
  // A foot that rolls on the tip of a long sole levers its ankle harder than a human's does.
  const float leverage = std::max((sole.ball.z - sole.ankle.z) / (0.16F * data.scale), 1.0F);
  max_ankle_speed_ = 28 * (thigh + shin) * leverage;
  max_knee_speed_ = 22 * (thigh + shin) * leverage;
  // A human's sprint with a jump comes close to this, in metres a second squared.
  const float on_the_level = 380 * data.scale * leverage;
  // Steps on stairs need more to clear the edges, and get the most while they are steady.
  const float steepness = saturate(state.gait.steepness.value);
  max_foot_acceleration_ =
      on_the_level * (1 + steepness * (2 - 1.2F * saturate(state.gait.hurry.value)));
  max_knee_acceleration_ = on_the_level * (1 + 0.8F * steepness);
}

Quat LegLimiter::limit_foot(Quat rotation) {
  const Vec3 ahead = rotation * z_axis;
  const Vec3 lag =
      pursue(memory_.tip, ahead * foot_length_, forever, max_foot_acceleration_, seconds_) *
      ((1 - action_) / foot_length_);
  if (lag == Vec3{0}) return rotation;
  return rotation_between(ahead, normalize_or(ahead - lag, ahead)) * rotation;
}

LegLimiter::Goal LegLimiter::limit_leg(const Goal& goal) {
  const float length = thigh_ + shin_;
  const float distance = std::max(glm::length(goal.ankle), 1e-3F * length);
  const float along = std::clamp(
      (distance * distance + thigh_ * thigh_ - shin_ * shin_) / (2 * distance), -thigh_, thigh_);
  const Vec3 outward = normalize_or(goal.pole, z_axis);
  const Vec3 knee =
      goal.ankle * (along / distance) + outward * std::sqrt(thigh_ * thigh_ - along * along);
  const Vec3 held =
      limit_bone(memory_.knee, Vec3{0}, knee, thigh_, max_knee_speed_, max_knee_acceleration_);
  const Vec3 ankle =
      limit_bone(memory_.ankle, held, goal.ankle, shin_, max_ankle_speed_, max_foot_acceleration_);
  // The pole is a little farther out than the knee, so that a straight leg does not bend backward.
  return {ankle, held + outward * (0.05F * length)};
}

Vec3 LegLimiter::limit_bone(std::optional<Pursuit>& pursuit, Vec3 start, Vec3 end, float length,
                            float max_speed, float max_acceleration) const {
  const auto within_bone = [&](Vec3 point) {
    return start + normalize_or(point - start, -y_axis) * length;
  };
  const Vec3 goal = within_bone(end);
  const Vec3 coasted = pursuit ? pursuit->goal - pursuit->lag + pursuit->velocity * seconds_ : goal;
  const Vec3 lag = pursue(pursuit, goal, max_speed, max_acceleration, seconds_);
  if (lag == Vec3{0}) return glm::mix(goal, end, action_);
  // Swinging round the bone's start takes its share of the acceleration first.
  const Vec3 swung = within_bone(coasted);
  const float max_shift = max_velocity_change(max_acceleration, seconds_) * seconds_;
  const float spare =
      std::sqrt(std::max(max_shift * max_shift - glm::dot(swung - coasted, swung - coasted), 0.0F));
  const Vec3 limited = within_bone(swung + clamp_length(within_bone(goal - lag) - swung, spare));
  // The pursuit goes on from where the joint really is, and cuts no corner.
  if (seconds_ > 0) pursuit->velocity += (limited - goal + lag) / seconds_;
  pursuit->lag = goal - limited;
  return glm::mix(limited, end, action_);
}

}  // namespace sinew::detail
