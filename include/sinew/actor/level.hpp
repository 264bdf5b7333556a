#pragma once

#include <vector>

#include "sinew/runtime/character.hpp"

namespace SINEW_EXPORT sinew {

/// A cheaper way to pose an actor. Level 0 is the whole actor, and each later level also leaves out
/// all that the ones before it do.
///
/// Root motion, events and hit volumes are the same at every level. So an actor with hit volumes is
/// posed at every step, and keeps the joints, layers and constraints that move them.
struct DetailLevel {
  /// `choose_levels` uses this level from so many metres on, for an actor whose scale is 1.
  float distance = 0;
  /// The actor gets a new pose once in so many steps, and holds the last one in between.
  uint32_t period = 1;
  /// Freezes each joint that, with all under it, moves less than this many metres of the skin, such
  /// as a finger. Joints that attachments or constraints use are kept.
  float min_reach = 0;

  /// The stages of the pipeline that a level can leave out.
  struct Stages {
    /// The animator's layers above the first.
    bool layers = false;
    /// Foot IK, and the grounding of a walking character.
    bool feet = false;
    /// Look-at and gaze.
    bool look = false;
    /// Two-bone IK, holding, chains and copying.
    bool ik = false;
    bool springs = false;
    bool expressions = false;
  };
  Stages without;
};

/// The largest number of levels, besides level 0.
inline constexpr size_t max_detail_levels = 15;
/// The largest `DetailLevel::period`.
inline constexpr uint32_t max_detail_period = 1024;

/// Returns the levels that an actor has unless its options say otherwise. They are in proportion to
/// the character's size, and docs/levels.md lists them.
std::vector<DetailLevel> default_levels(const Character& character);

}  // namespace sinew
