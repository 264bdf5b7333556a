#pragma once

#include "actor/locomotion/steering.hpp"

namespace sinew::detail {

/// The blend of the gaits that travel, fitted to the present speed and ground.
struct Stride {
  /// Cycles a second, and the share of one for which a foot is planted.
  float cadence = 1;
  float stance = 0.6F;
  /// How far the body travels over a planted foot, here and in the clips.
  float stance_length = 0;
  float own_stance_length = 0;
  /// The mean height of the hip joints, and the share of their bounce that is kept.
  float hips = 0;
  float bounce = 1;
  std::array<FootCycle, 2> feet{};
};

/// Moves the weights of the gaits toward those that suit the velocity. `faces_ahead` says that the
/// character is turning to face the way that it goes, and so should not strafe.
void choose_gaits(const LocomotionData& data, const Steering& steering, bool faces_ahead,
                  float seconds, GaitState& state);

Stride blend_gaits(const LocomotionData& data, const Steering& steering, const GaitState& state);

/// Sets the direct blend for a step in which the phase goes on by `cycles`. The gaits share
/// `weight`.
void play_gaits(const LocomotionData& data, const GaitState& state, double cycles, float seconds,
                float weight, Animator& animator);

inline float saturate(float x) { return std::clamp(x, 0.0F, 1.0F); }

}  // namespace sinew::detail
