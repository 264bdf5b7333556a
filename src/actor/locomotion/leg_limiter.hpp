#pragma once

#include "actor/locomotion/stride.hpp"

namespace sinew::detail {

/// Bounds the accelerations of a leg's joints relative to its hip. Steady walking and running stay
/// under the bounds and pass through unchanged. After a sharper move of the plan, as when the input
/// reverses in the middle of a step, the leg falls behind for a few frames and does not pop.
///
/// Positions are offsets from the hip, along the axes of ground space. An action is not limited.
class LegLimiter {
 public:
  /// `thigh` and `shin` are the lengths of the leg's two bones.
  LegLimiter(const LocomotionData& data, LocomotionState& state, size_t side, float thigh,
             float shin, float seconds);

  /// Returns the rotation that the foot may have.
  Quat limit_foot(Quat rotation);

  /// The target and the pole of two-bone IK. `limit_leg` takes a pole that is perpendicular to the
  /// leg.
  struct Goal {
    Vec3 ankle;
    Vec3 pole;
  };
  /// Limits the knee, which whips round where the ankle passes close to the hip, and then the
  /// ankle.
  Goal limit_leg(const Goal& goal);

 private:
  /// Returns where the end of a bone may be.
  Vec3 limit_bone(std::optional<Pursuit>& pursuit, Vec3 start, Vec3 end, float length,
                  float max_speed, float max_acceleration) const;

  LegState& memory_;
  float action_;
  float thigh_;
  float shin_;
  /// From the ankle to the tip of the foot.
  float foot_length_;
  float seconds_;
  float max_ankle_speed_;
  float max_knee_speed_;
  float max_foot_acceleration_;
  float max_knee_acceleration_;
};

}  // namespace sinew::detail
