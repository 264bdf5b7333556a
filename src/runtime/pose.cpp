#include "sinew/runtime/pose.hpp"

#include <algorithm>

#include "runtime/pose_layout.hpp"
#include "runtime/require.hpp"

namespace sinew {

using detail::PoseLayout;

LocalPose::LocalPose(size_t joint_count, size_t morph_count)
    : joint_count_(joint_count),
      morph_count_(morph_count),
      values_(PoseLayout::planes * PoseLayout::padded(joint_count) +
              PoseLayout::padded(morph_count)) {
  const size_t stride = PoseLayout::padded(joint_count);
  std::fill_n(values_.data() + (PoseLayout::rotation + 3) * stride, stride, 1.0F);
  std::fill_n(values_.data() + PoseLayout::scale * stride, 3 * stride, 1.0F);
}

Transform LocalPose::joint(size_t index) const {
  require(index < joint_count_, "the pose has no such joint");
  const size_t stride = PoseLayout::padded(joint_count_);
  const auto at = [&](size_t plane) { return values_[plane * stride + index]; };
  const auto three = [&](size_t plane) { return Vec3{at(plane), at(plane + 1), at(plane + 2)}; };
  return {.translation = three(PoseLayout::translation),
          .rotation = {at(PoseLayout::rotation + 3), three(PoseLayout::rotation)},
          .scale = three(PoseLayout::scale)};
}

void LocalPose::set_joint(size_t index, const Transform& transform) {
  require(index < joint_count_, "the pose has no such joint");
  const size_t stride = PoseLayout::padded(joint_count_);
  const auto& [t, q, s] = transform;
  for (const float value : {q.x, q.y, q.z, q.w, t.x, t.y, t.z, s.x, s.y, s.z}) {
    values_[index] = value;
    index += stride;
  }
}

std::span<float> LocalPose::morph_weights() {
  return {values_.data() + PoseLayout::planes * PoseLayout::padded(joint_count_), morph_count_};
}

std::span<const float> LocalPose::morph_weights() const {
  return {values_.data() + PoseLayout::planes * PoseLayout::padded(joint_count_), morph_count_};
}

bool LocalPose::operator==(const LocalPose& other) const {
  if (!detail::PoseLayout::alike(*this, other)) return false;
  // The last bits of the padding depend on the instruction set.
  for (size_t j = 0; j < joint_count_; ++j) {
    const Transform ours = joint(j);
    const Transform theirs = other.joint(j);
    if (ours.translation != theirs.translation || ours.rotation != theirs.rotation ||
        ours.scale != theirs.scale)
      return false;
  }
  return std::equal(morph_weights().begin(), morph_weights().end(), other.morph_weights().begin());
}

}  // namespace sinew
