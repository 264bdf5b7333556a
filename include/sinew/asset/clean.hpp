#pragma once

#include "sinew/asset/take.hpp"
#include "sinew/runtime/character.hpp"

/// Repairs motion that comes from video, from a motion model or from raw capture, and measures how
/// much it needs that. docs/datasets.md gives the method.
namespace SINEW_EXPORT sinew {

/// What cleaning found and changed. Lengths are in metres on the character.
struct CleanReport {
  /// The standard deviation of the noise that was smoothed away.
  float jitter = 0;
  /// The frames in which a joint had a spike, or had frozen.
  size_t glitches = 0;
  /// The most that the floor was moved up or down.
  float floor_shift = 0;
  /// How fast the planted feet slid before they were locked, in metres a second.
  float skating = 0;
  /// The most that the body was moved over the ground.
  float travel_shift = 0;

  /// Returns that in words, such as "removed 12 mm of jitter, and levelled the floor by 15 cm".
  std::string describe() const;
};

struct CleanedTake {
  Take take;
  CleanReport report;
};

/// Removes a humanoid's spikes and jitter, levels its floor, and solves its root and legs so that
/// planted feet stay. It corrects only the faults that it measures, so a sound take comes back as
/// it is. A take that plays in place gets the travel that its feet show, unless it is an exact
/// loop. Returns none for a character that is no humanoid.
std::optional<CleanedTake> clean_take(const Character& character, const Take& take);

/// The usual figures of a clip's quality, against a floor at 0.
struct Quality {
  /// The mean horizontal speed of a planted foot's stillest point, in metres a second.
  float skating = 0;
  /// The mean height of the body's lowest point over the floor, and its mean depth under it, in
  /// metres. Jumps count as floating.
  float floating = 0;
  float penetration = 0;
  /// The mean jerk of the hips, the head and the limbs' joints, in m/s³, at 30 frames a second.
  float jitter = 0;
};

/// Returns none for a character that is no humanoid with feet.
std::optional<Quality> measure_quality(const Character& character, ClipId clip);

}  // namespace sinew
