#pragma once

#include <span>
#include <string>
#include <vector>

#include "sinew/result.hpp"
#include "sinew/runtime/skeleton.hpp"

namespace sinew {

/// Changes a pose in model space, and keeps its two forms in step. Constraints work through one; it
/// owns nothing, and allocates nothing.
class Poser {
 public:
  /// `model` must be `to_model` of `local`.
  Poser(const Skeleton& skeleton, LocalPose& local, ModelPose& model);

  const Skeleton& skeleton() const { return skeleton_; }
  Vec3 position(size_t joint) const;
  Quat rotation(size_t joint) const;
  /// How it is turned from the rest pose, in model space.
  Quat turn_from_rest(size_t joint) const;

  /// Turns the first joint about its own place, in model space. The others come with it, even on a
  /// rig with no tree, where they are not under it.
  void turn(std::span<const size_t> joints, Quat turn);
  void shift(size_t joint, Vec3 offset);

  Transform local(size_t joint) const { return local_.joint(joint); }
  void set_local(size_t joint, const Transform& transform);

 private:
  Affine parent_matrix(size_t joint) const;

  const Skeleton& skeleton_;
  LocalPose& local_;
  ModelPose& model_;
};

/// The joints that a constraint has to do with.
struct Footprint {
  std::string name;
  /// Those that it moves, from the top down.
  std::vector<size_t> moves;
  /// Those that its targets are on.
  std::vector<size_t> reads;
};

/// Whether a constraint changes where any of `joints` are.
bool affects(const Skeleton& skeleton, const Footprint& constraint, std::span<const size_t> joints);

/// For each constraint, those that must run before it: the ones that move its targets, or move the
/// top of what it moves. Two with one top run in the order of the list.
std::vector<std::vector<uint32_t>> constraint_needs(const Skeleton& skeleton,
                                                    std::span<const Footprint> constraints);

/// An order that meets those needs. The error names the members of a cycle.
Result<std::vector<uint32_t>> order_constraints(const Skeleton& skeleton,
                                                std::span<const Footprint> constraints);

}  // namespace sinew
