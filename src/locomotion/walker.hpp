#pragma once

#include "locomotion/data.hpp"
#include "sinew/locomotion/locomotion.hpp"

namespace sinew::detail {

/// The parts of one `Locomotion`.
struct Walker {
  /// That of its present stance.
  const LocomotionData& data;
  LocomotionState& state;
  Actor& actor;
  const WalkerKind& kind;

  Terrain terrain(const CollisionWorld& world) const {
    return {world,
            state.capsule.position,
            state.scale,
            data.body.leg,
            data.capsule.step_height,
            data.capsule.height,
            state.acting.any ? data.capsule.height : HUGE_VALF};
  }
  CapsuleSettings in_world(const CapsuleSettings& capsule) const {
    const auto [radius, height, step_height, max_slope, gravity] = capsule;
    const float scale = state.scale;
    return {radius * scale, height * scale, step_height * scale, max_slope, gravity * scale};
  }
  CapsuleSettings capsule_in_world() const { return in_world(data.capsule); }
};

Walker parts_of(Locomotion& walker);
/// Only a caller that may change the walker may change its parts.
inline Walker parts_of(const Locomotion& walker) {
  return parts_of(const_cast<Locomotion&>(walker));
}

}  // namespace sinew::detail
