#pragma once

#include "actor/locomotion/clip_study.hpp"

namespace sinew::detail {

/// What one foot does in a cycle of two steps. Places are in body space.
struct FootCycle {
  /// Where it is, and which way it points, in the middle of its stance.
  Vec3 home{0};
  float yaw = 0;
  /// The share of the cycle for which it is planted.
  float stance = 0.6F;
  /// How high it is lifted, at even times through its swing.
  std::array<float, 9> lift{};
};

/// A clip that steps, or stands, as the footstep planner sees it.
struct Gait {
  ClipId clip = 0;
  /// Metres a second, and radians to the left of straight ahead.
  float speed = 0;
  float direction = 0;
  /// Cycles a second.
  float cadence = 1.2F;
  /// It is empty for a clip that stands.
  Footfalls footfalls;
  std::array<FootCycle, 2> feet;
  /// The mean height of the hip joints.
  float hips = 0;
  /// How like a steady walk it is, from 0 to 1.
  float regularity = 0;
};

/// Returns nothing unless the feet take turns to push back along the ground.
std::optional<Gait> measure_gait(const ClipStudy& study, const Biped& biped);
/// Returns nothing unless both feet take a step.
std::optional<Gait> measure_turn(const ClipStudy& study, const Biped& biped);
Gait measure_standing(const ClipStudy& study, const Biped& biped);

}  // namespace sinew::detail
