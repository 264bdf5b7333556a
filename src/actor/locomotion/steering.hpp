#pragma once

#include "actor/locomotion/data.hpp"
#include "sinew/actor/locomotion.hpp"

/// From what is wanted to how the character moves, and where that will take it.
namespace sinew::detail {

/// Returns the wanted velocity in ground space, less what the world will not allow.
Vec3 allowed_velocity(const LocomotionData& data, const LocomotionState& state, Vec3 wanted,
                      const CollisionWorld& world);

/// Moves the velocity toward a wanted one. `grip` is the share of its usual acceleration.
void accelerate(Steering& steering, const LocomotionSettings& settings, Vec3 wanted, float grip,
                float seconds);
/// Turns toward a direction, or with none comes to rest.
void turn_toward(Steering& steering, const LocomotionSettings& settings,
                 std::optional<Vec3> direction, float seconds);
void lean_into(Steering& steering, const LocomotionData& data, Vec3 acceleration, float seconds);

/// Where a character will be, if what it wants stays the same.
struct Forecast {
  Vec3 position{0};
  Vec3 velocity{0};
  float heading = 0;
};
Forecast forecast(const Steering& steering, const LocomotionSettings& settings, float seconds);

inline Vec3 lean_of(const Steering& steering) {
  return {steering.lean[0].value, 0, steering.lean[1].value};
}

/// Returns `v`, or as much of it as is `max_length` long.
inline Vec3 clamp_length(Vec3 v, float max_length) {
  const float length = glm::length(v);
  return length > max_length ? v * (max_length / length) : v;
}

}  // namespace sinew::detail
