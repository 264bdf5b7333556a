#pragma once

#include "sinew/runtime/pose.hpp"

namespace sinew::detail {

/// A local pose is ten planes of floats, each with one component of every joint, so that a vector
/// holds the same component of neighbouring joints. The morph weights follow. A float's index in
/// the whole array is its *channel*.
struct PoseLayout {
  static constexpr size_t rotation = 0;     // x, y, z, w
  static constexpr size_t translation = 4;  // x, y, z
  static constexpr size_t scale = 7;        // x, y, z
  static constexpr size_t planes = 10;
  static constexpr size_t widest_vector = 16;

  /// The length of a plane. Joints in the padding hold the identity.
  static constexpr size_t padded(size_t count) {
    return (count + widest_vector - 1) / widest_vector * widest_vector;
  }

  static std::span<float> channels(LocalPose& pose) { return pose.values_; }
  static std::span<const float> channels(const LocalPose& pose) { return pose.values_; }

  /// These two do not check the joint.
  static Quat rotation_of(const LocalPose& pose, size_t joint) {
    const size_t stride = padded(pose.joint_count_);
    const float* const x = &pose.values_[joint];
    return {x[3 * stride], x[0], x[stride], x[2 * stride]};
  }
  static void set_rotation(LocalPose& pose, size_t joint, Quat q) {
    const size_t stride = padded(pose.joint_count_);
    float* const x = &pose.values_[joint];
    x[0] = q.x;
    x[stride] = q.y;
    x[2 * stride] = q.z;
    x[3 * stride] = q.w;
  }

  static bool alike(const LocalPose& a, const LocalPose& b) {
    return a.joint_count_ == b.joint_count_ && a.morph_count_ == b.morph_count_;
  }
};

}  // namespace sinew::detail
