#pragma once

#include <vector>

#include "sinew/runtime/character.hpp"

namespace sinew {

/// A step over the ground, in the space that the character had before it.
struct RootMotion {
  Vec3 translation{0};
  /// Radians about Y.
  float turn = 0;

  /// This, and then `next` from where this ends.
  RootMotion then(const RootMotion& next) const;
  /// A character's placement, after this step.
  Transform move(const Transform& placement) const;
};

/// Where a clip takes its character.
class RootPath {
 public:
  /// One that stays where it is.
  RootPath() = default;
  /// Straight lines through at least two places in model space, at even times.
  RootPath(std::vector<RootMotion> places, float duration);

  /// In model space; the time is clamped.
  RootMotion at(float time) const;
  /// From one time to a later one. With `loops` they count on past the clip's end, and each time
  /// through starts where the last one ended.
  RootMotion between(double from, double to, bool loops) const;

 private:
  RootMotion within(float from, float to) const;

  std::vector<RootMotion> places_;
  float duration_ = 0;
  bool turns_ = false;
};

struct SplitClip {
  /// Played at the places of `path`, it is the clip that it came from.
  Clip in_place;
  RootPath path;
  /// The joints that the path was taken out of: the hips alone, on most rigs.
  std::vector<size_t> carriers;
};

/// Finds the travel and the turning of a clip in its hips, or in a root above them, and takes them
/// out. The path is steady: sway, lunges and the rise and fall of the hips stay in the pose. A clip
/// that starts far from the rest pose, as motion capture does, is also turned to face as that does.
/// `character` gives the skeleton and the size; the clip need not be one of its own.
SplitClip split_root_motion(const Character& character, const Clip& clip);

/// Puts the path back in, after the clip in place has been changed.
Clip join_root_motion(const Skeleton& skeleton, const SplitClip& split);

}  // namespace sinew
