#pragma once

#include "actor/locomotion/stride.hpp"
#include "actor/locomotion/terrain.hpp"

namespace sinew::detail {

/// Plans where and when the feet land, and carries them there. A planted foot stays where it is in
/// the world, so nothing can make it slide.
class Footsteps {
 public:
  Footsteps(const LocomotionData& data, const Stride& stride, const Terrain& terrain,
            LocomotionState& state)
      : data_(data), stride_(stride), terrain_(terrain), state_(state), leg_(data.biped.leg) {}

  /// While no gait shows, a foot that has to move need not wait for its turn in the cycle.
  void skip_to_first_step();
  /// The phase has just gone on by `cycles`.
  void advance(double cycles, float seconds);
  /// Plants both feet near where a pose has them, or for a moving character ready to go on.
  void take_over(const std::array<FootPose, 2>& feet);
  /// Plants both feet as the idle has them.
  void stand();

  /// Returns the height of the ground that the body will be over in so many seconds.
  float support(float ahead) const;

 private:
  /// Returns where in its own cycle a foot is, which is 0 as it lands.
  float cycle_of(size_t side) const;
  Foothold aim(size_t side, float until_landing) const;
  bool is_astray(size_t side, const Foothold& wanted) const;
  bool is_overstretched(size_t side) const;
  /// Returns how far a foot would be turned from its usual angle to the pelvis.
  float twist_of(size_t side, const Foothold& hold) const;
  void plant(size_t side, const Foothold& wanted);
  void consider_lifting(size_t side, double cycles);
  bool is_too_late_for(const Footstep& foot, const Foothold& other) const;
  void plan(size_t side, const Foothold& wanted);
  /// Returns the share of this step's time for which a swing is held back.
  float swing_delay(const Footstep& foot, const Foothold& wanted) const;
  void carry(size_t side, double cycles);
  void clear_edges(Footstep& foot, float before, float seconds) const;
  float grade_ahead() const;
  float lift_of(size_t side) const;

  const LocomotionData& data_;
  const Stride& stride_;
  const Terrain& terrain_;
  LocomotionState& state_;
  float leg_;
};

/// Moves the origin of a foot's ground space by `offset`.
void move_origin(Footstep& foot, Vec3 offset);

/// Returns how far the pelvis is turned from the way that the character faces.
inline float pelvis_yaw(const GaitState& gait) {
  return 0.8F * gait.warp.value * saturate(gait.moving.value);
}

}  // namespace sinew::detail
