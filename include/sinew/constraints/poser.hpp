#pragma once

#include <span>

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

  /// From the joint's space to model space.
  const Affine& matrix(size_t joint) const { return model_.joints.at(joint); }

  /// Lets `change` write to the local pose, and then brings the model pose up to date, once. It may
  /// use the model pose as scratch space.
  template <class Change>
  void edit(Change change) {
    change(local_, model_);
    update();
  }

  Transform local(size_t joint) const { return local_.joint(joint); }
  void set_local(size_t joint, const Transform& transform);

 private:
  Affine parent_matrix(size_t joint) const;
  void update();

  const Skeleton& skeleton_;
  LocalPose& local_;
  ModelPose& model_;
};

}  // namespace sinew
