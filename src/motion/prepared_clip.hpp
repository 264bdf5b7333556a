#pragma once

#include "motion/footfalls.hpp"
#include "motion/root_track.hpp"
#include "sinew/motion/contacts.hpp"

/// What an animator needs of a clip. It is worked out once, and shared by every repertoire.
namespace sinew::detail {

/// What is found by playing a clip through. A cooked file keeps it.
struct ClipAnalysis {
  RootTrack root;
  std::array<FootContacts, 2> contacts;
};

/// Holds all the rotations that a joint has in a clip.
struct RotationCone {
  Quat axis = no_rotation;
  /// Of its half-angle, which is half of the largest turn from the axis.
  float cosine = 1;
  float sine = 0;
};

struct PreparedClip {
  ClipAnalysis analysis;
  /// The clip in place, and with its ends closed too. Each is absent if it would be the one before:
  /// the source clip owns this, and must not be owned by it.
  std::optional<Clip> in_place;
  std::optional<Clip> looped;
  Footfalls footfalls;
  /// From the right foot to the left, at the clip's end.
  Vec3 last_stance{0};
  /// One for each joint.
  std::vector<RotationCone> cones;
  /// A digest of the keys and of all that went into this.
  uint64_t identity = 0;
};

/// How a clip is to be played.
struct Preparation {
  RootMotionOptions root_motion;
  bool close_loop = true;
  bool mirror = false;
  /// Makes it the difference from the first pose of `reference`, or with none from its own.
  bool additive = false;
  std::optional<ClipId> reference;
};

/// A digest of the tree and the rest pose.
uint64_t identity_of(const Skeleton& skeleton);

/// Prepares the clips of one character, or finds that they have been. It may be used on several
/// threads at once.
class ClipPreparer {
 public:
  explicit ClipPreparer(const Character& character);

  std::shared_ptr<const PreparedClip> prepare(ClipId id, const Preparation& how = {}) const;

  /// Returns the analysis of a clip that is played in the usual way, without the rest of the work.
  ClipAnalysis analyse(ClipId id) const;
  /// Supplies what `analyse` gave, so that it need not be found again.
  void adopt(ClipId id, ClipAnalysis analysis) const;

 private:
  uint64_t key_of(const Preparation& how) const;
  PreparedClip make(ClipId id, const Preparation& how) const;

  const Character& character_;
  /// A digest of what a preparation depends on, of the character.
  uint64_t identity_;
};

/// Whether no joint of one clip can get half a turn from that joint of the other. A cross-fade of
/// such clips can take the short way at every step.
bool stay_within_half_turn(std::span<const RotationCone> a, std::span<const RotationCone> b);

}  // namespace sinew::detail
