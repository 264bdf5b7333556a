#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sinew/runtime/character.hpp"

namespace SINEW_EXPORT sinew {

/// Which parts of a clip's motion become root motion, and so move the whole character. The other
/// parts stay in the pose.
struct RootMotionOptions {
  /// Travel over the ground.
  bool horizontal = true;
  /// Rise and fall, as in a clip that climbs a ladder.
  bool vertical = false;
  /// Turning about Y. By default it is taken if the clip ends upright and over 10 degrees round.
  std::optional<bool> turn;
  /// Whether to move and turn the clip's start to the origin. By default that is done for a clip
  /// that starts far from the rest pose, as motion capture does.
  std::optional<bool> recentre;
  /// True takes a steady path, and leaves sway and lunges in the pose. False follows the joint
  /// exactly, which suits a root bone that was animated for the purpose.
  bool smooth = true;
  /// The name or the role of the joint to follow. By default it is the hips, or a root above them
  /// that travels.
  std::string joint;

  /// Returns the options that leave all of the motion in the pose.
  static RootMotionOptions none() {
    return {.horizontal = false, .turn = false, .recentre = false};
  }
};

/// How a character moves in one step, in the space that it had before the step.
struct RootMotion {
  /// Metres. Y is 0 unless `RootMotionOptions::vertical` is set.
  Vec3 translation{0};
  /// Radians about Y.
  float turn = 0;

  /// Returns this step followed by `next`, which starts where this one ends.
  RootMotion then(const RootMotion& next) const;
  /// Returns a character's placement after this step.
  Transform move(const Transform& placement) const;
};

/// The path along which a clip takes its character.
class RootPath {
 public:
  /// Makes a path that stays at the origin.
  RootPath() = default;
  /// Makes a path of straight lines through at least two places in model space, at even times.
  RootPath(std::vector<RootMotion> places, float duration);

  /// Returns the place at a time, in model space. The time is clamped to the path.
  RootMotion at(float time) const;
  /// Returns the step from one time to a later one. With `loops`, times count on past the clip's
  /// end, and each lap starts where the last one ended.
  RootMotion between(double from, double to, bool loops) const;

  /// The places that it was made from.
  std::span<const RootMotion> places() const { return places_; }

 private:
  RootMotion within(float from, float to) const;

  std::vector<RootMotion> places_;
  float duration_ = 0;
  bool turns_ = false;
};

/// A clip, taken apart into its root motion and what is left.
struct SplitClip {
  /// The clip without its root motion. Played along `path`, it gives the original.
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

/// Takes out only the parts that `options` names. Throws `Error` if the character lacks their
/// joint.
SplitClip extract_root_motion(const Character& character, const Clip& clip,
                              const RootMotionOptions& options);

/// Puts the root motion back into a clip, for use after `in_place` has been edited.
Clip join_root_motion(const Skeleton& skeleton, const SplitClip& split);

}  // namespace sinew
