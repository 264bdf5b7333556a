#include "scene/bones.hpp"

#include <algorithm>

#include "sinew/math/rotation.hpp"
#include "sinew/runtime/character.hpp"

namespace sinew {
namespace {

/// Whether a bone has no bone above or below it, as in a rig with no hierarchy.
bool is_loose(std::span<const Joint> joints, size_t j) {
  const auto is_child = [&](const Joint& other) {
    return other.bone && static_cast<size_t>(other.parent) == j;
  };
  const Joint& joint = joints[j];
  return joint.bone && (joint.parent == no_parent || !joints[joint.parent].bone) &&
         std::none_of(joints.begin(), joints.end(), is_child);
}

}  // namespace

void add_bones(const Subject& subject, bool on_top, Primitives& primitives, Frame& frame) {
  const std::span<const Joint> joints = subject.character->skeleton.joints();
  const Look looks{.tint = on_top ? Vec4{0.1F, 0.9F, 0.8F, 1} : Vec4{0.85F, 0.19F, 0.06F, 1},
                   .casts_shadow = !on_top,
                   .on_top = on_top,
                   .one_sided = true};
  for (size_t j = 0; j < joints.size(); ++j) {
    if (is_loose(joints, j)) {
      primitives.add(frame, Shape::sphere, Vec3{0.024F * subject.character->size},
                     subject.placement * to_affine({subject.pose.joints[j].translation()}), looks);
    }
    if (!joints[j].bone || joints[j].parent == no_parent) continue;
    const auto parent = static_cast<size_t>(joints[j].parent);
    const Transform start = to_transform(subject.pose.joints[parent]);
    const Vec3 bone = subject.pose.joints[j].translation() - start.translation;
    const float length = glm::length(bone);
    if (!joints[parent].bone || length < 1e-4F * subject.character->size) continue;
    // It rolls with the joint that it starts from, so that a twist shows.
    const Quat rotation =
        start.rotation * rotation_between(y_axis, glm::conjugate(start.rotation) * bone / length);
    const float width = std::min(0.3F * length, 0.028F * subject.character->size);
    primitives.add(frame, Shape::bone, {width, length, width},
                   subject.placement * to_affine({start.translation + bone / 2.0F, rotation}),
                   looks);
  }
}

}  // namespace sinew
