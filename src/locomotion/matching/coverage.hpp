#pragma once

#include "locomotion/matching/usable.hpp"

/// What a performer did, taken over all the takes.
namespace sinew::detail {

/// The velocities that takes keep up.
class Coverage {
 public:
  explicit Coverage(float leg) : leg_(leg) {}
  void add(const TakeTrack& track, StepRun frames, bool mirrored);
  /// Returns whether they have a speed, in a direction of body space. `slack` widens that by so
  /// many steps of about 15%.
  bool has(float speed, float direction, int slack) const;
  bool turns_on_the_spot() const;
  /// Fills in the speeds that they have, and what is missing.
  void report(MatchingReport& report) const;

 private:
  static constexpr int sectors = 16, speed_steps = 28;
  /// A walk or a run each has these.
  enum Change { start, stop, corner, reversal, change_count };
  int step_of(float speed) const;

  float leg_;
  /// These count frames.
  std::array<std::array<int, speed_steps>, sectors> steady_{};
  std::array<std::array<int, change_count>, 2> changes_{};
  int turning_ = 0;
};

/// Fills in the steering that changes velocity and turns as briskly as the performer does at best.
/// What the takes never do is as in `usual`.
void fit_steering(std::span<const SortedTake> takes, float leg, const LocomotionSettings& usual,
                  MatchingReport& report);

}  // namespace sinew::detail
