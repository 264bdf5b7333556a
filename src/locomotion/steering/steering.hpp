#pragma once

#include "locomotion/data.hpp"
#include "sinew/locomotion/locomotion.hpp"

/// From what is wanted to how the character moves, and where that will take it.
namespace sinew::detail {

/// The way that a step is to take the capsule, in ground space.
struct Course {
  Vec3 travel{0};
  /// The part of the wanted velocity that is blocked.
  Vec3 pushing{0};
};

/// Returns the velocity that an input asks for, within its limits.
Vec3 asked_velocity(const LocomotionData& data, const LocomotionInput& input,
                    const LocomotionState& state);
/// Turns the character at up to `turn_speed`, and changes its velocity by as much as the world
/// allows.
Course steer(const LocomotionData& data, const Terrain& terrain, const LocomotionInput& input,
             float turn_speed, float seconds, LocomotionState& state);
/// Says that its velocity is none of its own doing, so that it steps that way without turning.
void stagger(Steering& steering);
/// Returns how far it would go on if it wanted to stop now.
Vec3 braking_travel(const LocomotionData& data, const Steering& steering);
/// Tilts it into the change of velocity since the last step.
void lean_into(const LocomotionData& data, Vec3 change, float seconds, Steering& steering);
/// Returns the offset that keeps a long body's ends out of walls. If none does, it undoes `turned`.
Vec3 keep_ends_clear(const LocomotionData& data, const Terrain& terrain, float turned,
                     Steering& steering);

/// Where a character will be, if what it wants stays the same.
struct Forecast {
  Vec3 position{0};
  Vec3 velocity{0};
  float heading = 0;
};
Forecast forecast(const Steering& steering, float seconds);

/// Mixes two limits by the time that a change takes, since the second may be infinite.
inline float mix_limits(float own, float set, float share) {
  return 1 / glm::mix(1 / own, 1 / set, share);
}

inline Vec3 finite_or_zero(Vec3 v) { return std::isfinite(glm::dot(v, v)) ? v : Vec3{0}; }

}  // namespace sinew::detail
