#pragma once

#include <array>
#include <span>

#include "sinew/runtime/skeleton.hpp"

namespace sinew::detail {
class PoserGroup;
}

namespace SINEW_EXPORT sinew {

/// Edits a pose in model space, and keeps its local and model forms in step. Every constraint works
/// through one. It owns nothing and allocates nothing. A change to a joint costs in proportion to
/// the joints under it.
class Poser {
 public:
  /// Refers to a pose in both forms. `model` must be `to_model` of `local`.
  Poser(const Skeleton& skeleton, LocalPose& local, ModelPose& model);

  const Skeleton& skeleton() const { return skeleton_; }
  /// Return a joint's position and rotation in model space.
  Vec3 position(size_t joint) const {
    if (joint >= model_.joints.size()) refuse_joint();
    return model_.joints[joint].translation();
  }
  Quat rotation(size_t joint) const;
  /// Returns a joint's rotation away from its rest pose, in model space.
  Quat turn_from_rest(size_t joint) const;

  /// Rotates the first joint about its own position, in model space. The other joints come with it,
  /// even on a rig with no hierarchy, where they are not under it.
  void turn(std::span<const size_t> joints, Quat turn);
  /// Turns a limb's middle joint by `bend`, and then the whole limb by `swing`. It is quicker than
  /// two calls of `turn`.
  void turn_limb(const std::array<size_t, 3>& joints, Quat bend, Quat swing);
  /// Moves a joint by an offset in model space.
  void shift(size_t joint, Vec3 offset);

  /// Returns the matrix from a joint's space to model space.
  const Affine& matrix(size_t joint) const { return model_.joints.at(joint); }

  /// Lets `change` write to the local pose, and then brings the model pose up to date, once. It may
  /// use the model pose as scratch space.
  template <class Change>
  void edit(Change change) {
    change(local_, model_);
    update();
  }

  /// Read and write a joint's transform in its parent's space.
  Transform local(size_t joint) const { return local_.joint(joint); }
  void set_local(size_t joint, const Transform& transform);

 private:
  friend class detail::PoserGroup;
  [[noreturn]] static void refuse_joint();
  void update();

  const Skeleton& skeleton_;
  LocalPose& local_;
  ModelPose& model_;
};

}  // namespace sinew
