#pragma once

#include <array>
#include <span>
#include <vector>

#include "sinew/math/vector.hpp"

namespace sinew::detail {

/// Where one foot is at even times through a clip, in model space.
struct FootPath {
  /// The heel, and then the toe. A foot that ends in a point has that for both.
  std::array<std::vector<Vec3>, 2> points;
  /// If the heel is really the ankle, the most that it can be over the toe on a flat foot, in
  /// metres. The detector finds that height from the motion.
  float max_heel_height = 0;
};

struct ContactSettings {
  /// The seconds between two samples of a path.
  float step_seconds = 0;
  /// The length of a leg in metres, which is the measure of all heights and speeds.
  float leg = 1;
  /// Whether the last sample leads into the first.
  bool loops = false;
  /// The height at which the ground is expected. Feet that stay far over it are in the air.
  float floor = 0;
  /// The way that the body faces, if that is known.
  Vec3 forward{0};
};

/// A run of steps, from `from` up to `to`. Step i lies between samples i and i + 1. In a loop, the
/// last run may end after the clip does.
struct StepRun {
  int from = 0;
  int to = 0;
};

/// Returns the runs of steps for which `holds` is true.
template <class Holds>
std::vector<StepRun> runs_where(int steps, Holds holds) {
  std::vector<StepRun> runs;
  for (int i = 0; i < steps; ++i) {
    if (!holds(i)) continue;
    if (runs.empty() || runs.back().to < i) runs.push_back({i});
    runs.back().to = i + 1;
  }
  return runs;
}

struct DetectedContacts {
  struct Foot {
    /// When the heel is down, and when the toe is.
    std::array<std::vector<StepRun>, 2> points;
    /// When any part of it is.
    std::vector<StepRun> planted;
  };
  std::vector<Foot> feet;
  /// Zero if the clip travels, and the velocity of the treadmill if it plays in place.
  Vec3 ground_velocity{0};
};

/// Finds when each of any number of feet is on the ground. The ground may be at any height, may
/// drift or have steps in it, and may move under a cycle that plays in place. All paths have the
/// same number of samples. The time taken grows in proportion to that.
DetectedContacts detect_contacts(std::span<const FootPath> feet, const ContactSettings& settings);

/// Returns whether each of a clip's steps is in one of the runs.
std::vector<bool> to_flags(std::span<const StepRun> runs, size_t steps);

}  // namespace sinew::detail
