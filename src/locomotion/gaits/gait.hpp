#pragma once

#include "locomotion/roles/clip_study.hpp"

namespace sinew::detail {

/// The ends of a cycle are at most this far apart, in legs.
inline constexpr float max_gait_seam = 0.6F;

/// A clip that walks or runs in a cycle. Its *phase* counts steps, two to a cycle, and is even in
/// the middle of each stance of the first foot.
struct Gait {
  /// Its place in the direct blend, and whether it is played from its end to its start.
  size_t slot = 0;
  bool reversed = false;
  bool borrowed = false;
  /// Metres a second, and radians to the left of straight ahead.
  float speed = 0;
  float direction = 0;
  /// The mean seconds of a step.
  float step_seconds = 0;
  /// The seconds of its whole phases.
  Footfalls footfalls;
  /// For each foot, its contacts in one lap of the clip, in order.
  std::vector<std::vector<Stance>> stances;
  /// As in `ClipStudy`.
  float floor = 0;
  /// How like a steady walk it is, from 0 to 1.
  float regularity = 0;
  /// Its place among the passages of matching.
  uint32_t passage = 0;

  /// Returns the phases in a lap of the clip.
  float lap() const { return static_cast<float>(footfalls.times.size() - 1); }
  /// Returns the contact of a foot whose middle is nearest to a phase, or one so many later. Its
  /// moments are relative to that phase.
  Stance stance_near(size_t leg, double phase, size_t later = 0) const;
};

/// Returns nothing unless the feet take turns to push back along the ground.
std::optional<Gait> measure_gait(const ClipStudy& study, const Body& body);
/// Returns the study of a cycle as it is when played from its end to its start.
ClipStudy reversed(ClipStudy study);

/// Returns the way that a cycle goes: that in which its feet move while they are high.
Vec3 stepping_direction(const ClipStudy& study);
/// Returns whether a foot goes forward over the ground and back along it.
bool strides(const ClipStudy& study, const Body& body, size_t leg);

}  // namespace sinew::detail
