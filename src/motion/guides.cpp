#include "motion/guides.hpp"

#include "sinew/math/repeatable.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew::detail {
namespace {

/// A guide is this long, so that it outweighs the short way wherever it has anything to say.
constexpr float guide_length = 1e4F;
/// Keys are joined by lines that can stray this many radians from their cone.
constexpr float margin = 0.01F;

/// A cone of quaternions, by its half-angle.
struct Cap {
  Quat axis;
  float angle;

  explicit Cap(const RotationCone& cone)
      : axis(cone.axis), angle(repeatable::atan2(cone.sine, cone.cosine)) {}

  /// Grows by the least that takes in another.
  void hold(const Cap& other) {
    const float apart = angle_between(axis, other.axis) / 2;
    if (apart + other.angle <= angle) return;
    if (apart + angle <= other.angle) {
      *this = other;
      return;
    }
    const float wider = (angle + apart + other.angle) / 2;
    axis = slerp(axis, other.axis, (wider - angle) / apart);
    angle = wider;
  }
};

}  // namespace

uint32_t Guides::add(std::span<const std::vector<RotationCone>* const> clips) {
  if (clips.size() < 2 || (clips.size() == 2 && stay_within_half_turn(*clips[0], *clips[1])))
    return none;
  AlignedFloats planes(4 * stride());
  bool needed = false;
  for (size_t j = 0; j < joint_count_; ++j) {
    Cap all((*clips[0])[j]);
    for (const std::vector<RotationCone>* cones : clips.subspan(1)) all.hold(Cap((*cones)[j]));
    if (!(all.angle < pi / 2 - margin)) continue;
    needed = needed || all.angle > pi / 4 - margin;
    const std::array components{all.axis.x, all.axis.y, all.axis.z, all.axis.w};
    for (size_t c = 0; c < 4; ++c) planes[c * stride() + j] = components[c] * guide_length;
  }
  if (!needed) return none;
  planes_.insert(planes_.end(), planes.begin(), planes.end());
  return ++count_;
}

Guides Guides::of_joints(std::span<const size_t> joints) const {
  Guides fewer(joints.size());
  fewer.count_ = count_;
  fewer.planes_.resize(size_t{count_} * 4 * fewer.stride());
  for (size_t plane = 0; plane < size_t{count_} * 4; ++plane) {
    for (size_t j = 0; j < joints.size(); ++j)
      fewer.planes_[plane * fewer.stride() + j] = planes_[plane * stride() + joints[j]];
  }
  return fewer;
}

}  // namespace sinew::detail
