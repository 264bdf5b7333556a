#pragma once

#include <cstddef>
#include <new>
#include <span>
#include <vector>

#include "sinew/math/transform.hpp"

namespace sinew {
namespace detail {

/// Starts an array on a cache line, so that no vector load straddles two.
template <class T>
struct CacheAligned {
  using value_type = T;
  CacheAligned() = default;
  template <class U>
  CacheAligned(const CacheAligned<U>& /*other*/) {}
  T* allocate(size_t count) {
    return static_cast<T*>(::operator new (count * sizeof(T), std::align_val_t{64}));
  }
  void deallocate(T* data, size_t /*count*/) { ::operator delete (data, std::align_val_t{64}); }
  bool operator==(const CacheAligned&) const = default;
};
using AlignedFloats = std::vector<float, CacheAligned<float>>;

struct PoseLayout;

}  // namespace detail

/// Each joint's transform in its parent's space, and the morph weights. This is what clips hold and
/// what is blended. To get one of the right size, copy `Skeleton::rest_pose()`.
class LocalPose {
 public:
  LocalPose() = default;
  /// Identity transforms and zero weights.
  LocalPose(size_t joint_count, size_t morph_count);

  size_t joint_count() const { return joint_count_; }
  Transform joint(size_t index) const;
  /// The rotation must be of unit length.
  void set_joint(size_t index, const Transform& transform);

  std::span<float> morph_weights();
  std::span<const float> morph_weights() const;

  bool operator==(const LocalPose&) const = default;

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
