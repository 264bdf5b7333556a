#pragma once

#include <array>

#include "sinew/locomotion/feature_index.hpp"
#include "sinew/math/world_space.hpp"
#include "sinew/motion/contacts.hpp"

/// What motion matching has made of a character's takes, and what it is doing with them.
namespace SINEW_EXPORT sinew {

/// A stretch of a take. Together they cover each take, in order.
struct MatchingRange {
  ClipId clip = 0;
  Window seconds;
  /// Why it is left out, in a few words. It is empty if it is used.
  std::string why;
  /// As in `ClipRange`.
  std::string tag;
  float favour = 0;
};

/// Speeds that the takes keep up in one direction.
struct MatchingSpeeds {
  /// Radians to the left of straight ahead.
  float direction = 0;
  /// Metres a second.
  float min = 0;
  float max = 0;
};

/// The database of a walking character that plays by motion matching.
struct MatchingReport {
  std::vector<MatchingRange> ranges;
  /// The tags of those ranges, each once. `Locomotion::prefer` takes an index into this.
  std::vector<std::string> tags;
  /// Whether each take is searched in the mirror too. It is not if the rig or the performer's arms
  /// are lopsided.
  bool mirrored = false;
  std::vector<MatchingSpeeds> speeds;
  /// What the takes have little or none of, as advice on what to record next.
  std::vector<std::string> missing;
  /// The steering that was fitted to the performer, as in `LocomotionSettings`. At a low speed, its
  /// acceleration is also at most that speed times its agility, which is in 1/s.
  float half_life = 0;
  float max_acceleration = 0;
  float agility = 0;
  float turn_speed = 0;
  /// The features of the frames that have no tag, and then of those of each tag.
  std::vector<FeatureIndex> indices;
};

/// The number of features of a frame: the places and velocities of both ankles, the velocity of the
/// hips, the places of the hands, how firmly each foot is planted, and the place and the facing at
/// three moments of the next second.
inline constexpr size_t matching_features = 35;

/// The frame that motion matching plays.
struct MatchedFrame {
  ClipId clip = 0;
  /// Seconds into the clip.
  float time = 0;
  bool mirrored = false;
  /// In the world: where its steering wants it, and where the take leads. Each has the present, and
  /// each third of the next second.
  std::array<WorldPoint, 4> wanted{};
  std::array<WorldPoint, 4> matched{};
  /// What it would now search `MatchingReport::indices` for.
  std::array<float, matching_features> query{};
  /// Its row in the index of its tag, if a search can find it.
  std::optional<size_t> row;
};

}  // namespace sinew
