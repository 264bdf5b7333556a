#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "sinew/math/transform.hpp"
#include "sinew/runtime/memory.hpp"

namespace sinew::detail {
struct PoseLayout;
}

namespace SINEW_EXPORT sinew {

/// Each joint's transform in its parent's space, and the morph weights. This is what clips hold and
/// what is blended. To get one of the right size, copy `Skeleton::rest_pose()`.
class LocalPose {
 public:
  LocalPose() = default;
  /// Makes a pose of identity transforms and zero morph weights.
  LocalPose(size_t joint_count, size_t morph_count);

  size_t joint_count() const { return joint_count_; }
  Transform joint(size_t index) const;
  /// Sets a joint's transform in its parent's space. The rotation must be of unit length.
  void set_joint(size_t index, const Transform& transform);

  std::span<float> morph_weights();
  std::span<const float> morph_weights() const;

  bool operator==(const LocalPose& other) const;

 private:
  friend struct detail::PoseLayout;
  size_t joint_count_ = 0;
  size_t morph_count_ = 0;
  detail::AlignedFloats values_;
};

/// Each joint's matrix in the character's own space, and the morph weights.
struct ModelPose {
  std::vector<Affine> joints;
  std::vector<float> morph_weights;
};

}  // namespace sinew
