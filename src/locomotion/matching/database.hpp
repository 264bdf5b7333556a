#pragma once

#include "locomotion/matching/coverage.hpp"
#include "locomotion/matching/passage.hpp"

namespace sinew::detail {

/// A clip that loops in place, and its gait if it is no idle.
struct LoopedClip {
  ClipId clip;
  Clip looped;
  const Gait* gait;
};

/// All that motion matching searches and plays.
struct MotionDatabase {
  /// The first passages are those of `cycles`, in order. Of those, the character's own gaits are
  /// searched, and the others only tell what pose they leave the character in.
  MotionDatabase(const Character& character, const Body& body, std::span<const SortedTake> takes,
                 std::span<const LoopedClip> cycles, const LocomotionWork& work);

  /// Returns features with their weights, as the indices have them.
  FeatureRow weighed(const Features& features) const;
  /// Returns the passage and the time of a row of an index.
  std::pair<uint32_t, float> locate(size_t index, size_t row) const;

  MatchingReport report;
  std::vector<Passage> passages;
  /// The clips that they play.
  std::vector<DirectClip::Alternative> clips;
  /// For each index: what it covers, and its passages in the order of their rows.
  std::vector<Coverage> coverages;
  std::vector<std::vector<uint32_t>> listed;
  std::vector<std::shared_ptr<const TakeTrack>> tracks;
  FeatureRow weights{};
  /// Tells its snapshots from those of another.
  uint64_t identity = 0;
};

/// Returns what is added to the cost of a moment of a passage.
float penalty_at(const Passage& passage, float time);

}  // namespace sinew::detail
