#pragma once

#include <optional>

#include "asset/match.hpp"
#include "sinew/asset/asset.hpp"

namespace sinew {

/// Moves takes between rigs whose joints have the same axes, key for key.
class TakeCopier {
 public:
  /// Of `matches` it keeps bones, and other nodes that the clips move. A node that only carries the
  /// rig, often with a scale of 100 in one file and not in the other, is left as the character has
  /// it.
  TakeCopier(const Asset& clips, const Skeleton& character, const Matches& matches);

  Matches pairs() const;
  /// Whether the bones agree so well that the takes come out as they are.
  bool same_build() const { return same_; }
  /// Whether the rigs rest alike, so that a copy is also the difference from the rest pose.
  bool same_rest() const { return same_rest_; }
  /// Whether a node that has no pair carries the rig about, which a copy would lose.
  bool loses_travel() const { return loses_travel_; }

  /// On another build, the character keeps its bones' lengths and the travel is scaled with its
  /// legs.
  std::vector<JointTracks> copy(const Take& take) const;

 private:
  /// A skeleton with its rest pose in model space.
  struct Rig {
    std::span<const Joint> joints;
    ModelPose rest;

    explicit Rig(const Skeleton& skeleton);
    Affine parent_matrix(size_t joint) const;
    /// Metres for one unit of the joint's translation.
    float unit(size_t joint) const {
      return std::max(parent_matrix(joint).largest_scale(), 1e-12F);
    }
    /// From the parent to the joint, along the parent's axes, in metres.
    Vec3 bone(size_t joint) const { return joints[joint].rest.translation * unit(joint); }
  };
  struct Pair {
    size_t from;
    size_t to;
    /// No joint above it is paired: the hips, as a rule.
    bool top;
  };

  void compare();
  JointTracks move_tracks(JointTracks tracks, const Pair& pair) const;

  Rig from_;
  Rig to_;
  std::vector<Pair> pairs_;
  bool same_ = true;
  bool same_rest_ = true;
  bool loses_travel_ = false;
  /// The character's leg over the clip's.
  float ratio_ = 1;
};

}  // namespace sinew
