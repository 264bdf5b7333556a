#pragma once

#include "motion/prepared_clip.hpp"
#include "runtime/pose_layout.hpp"

namespace sinew::detail {

/// What keeps the joints of a repertoire's blends from flipping.
///
/// A blend that takes the short way between two rotations jumps as they pass half a turn apart.
/// A guide has, for each joint, a quaternion that all of some clips stay within half a turn of.
/// Rotations that are first put on its side blend smoothly, with no state. A joint that turns
/// right round in those clips has no such quaternion, and takes the short way.
class Guides {
 public:
  /// The index of no guide.
  static constexpr uint32_t none = 0;

  Guides() = default;
  explicit Guides(size_t joint_count) : joint_count_(joint_count) {}

  /// Adds the guide for blends of clips with those cones, and returns its index. It is `none` if
  /// the short way is safe for them.
  uint32_t add(std::span<const std::vector<RotationCone>* const> clips);
  /// Returns the same guides for a skeleton that has only those of the joints.
  Guides of_joints(std::span<const size_t> joints) const;

  size_t size() const { return count_; }
  /// Returns a guide as a `Blend` takes it.
  const float* operator[](uint32_t index) const {
    return index == none ? nullptr : &planes_[size_t{index - 1} * 4 * stride()];
  }

 private:
  size_t stride() const { return PoseLayout::padded(joint_count_); }

  size_t joint_count_ = 0;
  uint32_t count_ = 0;
  AlignedFloats planes_;
};

}  // namespace sinew::detail
