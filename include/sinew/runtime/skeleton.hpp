#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sinew/runtime/pose.hpp"

namespace SINEW_EXPORT sinew {

/// The `parent` of a joint at the top of the hierarchy.
inline constexpr int no_parent = -1;

/// A node of a character's tree. Every node of a file becomes one, so that any can be animated.
struct Joint {
  std::string name;
  /// The index of an earlier joint, or `no_parent`.
  int parent = no_parent;
  /// The joint's transform in the rest pose, in its parent's space.
  Transform rest;
  /// False for a node that only holds a mesh, a camera or a group.
  bool bone = true;
};

/// A weight that clips can animate, and that morph targets follow.
struct Morph {
  std::string name;
  float rest_weight = 0;
};

/// A character's hierarchy of joints, its morphs and its rest pose. It is immutable.
class Skeleton {
 public:
  Skeleton() = default;
  /// Makes a skeleton of joints, each of which must come after its parent.
  explicit Skeleton(std::vector<Joint> joints, std::vector<Morph> morphs = {});

  size_t size() const { return joints_.size(); }
  std::span<const Joint> joints() const { return joints_; }
  std::span<const int> parents() const { return parents_; }
  std::span<const Morph> morphs() const { return morphs_; }
  const LocalPose& rest_pose() const { return rest_pose_; }

  /// Returns a joint's transform in the rest pose, in model space.
  const Transform& rest_in_model(size_t joint) const { return rest_in_model_.at(joint); }

  /// Returns the index of the first joint of exactly this name. It searches: call it once, not
  /// every frame.
  std::optional<size_t> find(std::string_view name) const;

  /// Whether `joint` is `top`, or somewhere under it.
  bool carries(size_t top, size_t joint) const;
  /// Returns the index after the last joint that `top` carries. In depth-first order, which loaded
  /// skeletons have, it carries every joint up to there.
  size_t branch_end(size_t top) const { return branch_ends_.at(top); }

 private:
  std::vector<Joint> joints_;
  std::vector<Morph> morphs_;
  std::vector<int> parents_;
  std::vector<uint32_t> branch_ends_;
  LocalPose rest_pose_;
  std::vector<Transform> rest_in_model_;
};

}  // namespace sinew
