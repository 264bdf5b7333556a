#pragma once

#include "actor/locomotion/footsteps.hpp"

namespace sinew::detail {

/// Bends the animator's pose to the plan: it turns and leans the body, and puts the legs on their
/// footholds.
class BodyPosing {
 public:
  BodyPosing(const LocomotionData& data, const Terrain& terrain, LocomotionState& state,
             Poser poser);

  /// Orientation warping, leaning, and the height of the hips.
  void pose_trunk(const Stride& stride);
  /// Puts an action's own feet on the ground. It comes after the trunk.
  void ground_action(float seconds);
  /// Returns how the pose has the feet, in ground space.
  std::array<FootPose, 2> posed_feet() const;
  /// `free` is how much the feet are left as the pose has them.
  void pose_leg(size_t side, float free, float seconds);

 private:
  Transform posed_foot(size_t side) const;
  Transform planned_foot(size_t side, float pitch, Vec3 hip, float reach);
  void keep_out_of_ground(size_t side, Transform& foot, float seconds);
  /// Returns the nearest way from the hip to the ankle that the leg can take.
  Vec3 fit_to_leg(size_t side, Vec3 way, float length, float reach, float seconds);
  void bend_toes(size_t side, const Transform& foot, float weight);

  const LocomotionData& data_;
  const Biped& biped_;
  const Terrain& terrain_;
  LocomotionState& state_;
  Poser poser_;
  /// From model space to ground space.
  Quat turn_;
  Vec3 origin_;
};

/// Returns the rotation and the offset from model space to ground space.
Transform model_to_ground(const LocomotionData& data, const LocomotionState& state);

}  // namespace sinew::detail
