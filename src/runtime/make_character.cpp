#include "sinew/runtime/make_character.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/check_character.hpp"
#include "runtime/measure.hpp"
#include "runtime/pose_layout.hpp"
#include "runtime/text.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew {
namespace {

void check_tree(std::span<const Joint> joints) {
  for (size_t j = 0; j < joints.size(); ++j) {
    if (joints[j].parent < no_parent || joints[j].parent >= static_cast<int>(j))
      throw Error("joint \"" + joints[j].name + "\", number " + std::to_string(j) +
                  ", must come after its parent, number " + std::to_string(joints[j].parent));
  }
}

/// Returns what is wrong with a key, or nothing.
std::string fault_of(const Skeleton& skeleton, const KeyPose& key, const KeyPose* before) {
  if (before == nullptr && key.time != 0) return "the first key must be at time 0";
  if (before != nullptr && !(key.time >= before->time && std::isfinite(key.time)))
    return "its time must be finite, and no earlier than the key before";
  if (!detail::PoseLayout::alike(key.pose, skeleton.rest_pose()))
    return "its pose has " + std::to_string(key.pose.joint_count()) + " joints and " +
           std::to_string(key.pose.morph_weights().size()) + " morphs, where the skeleton has " +
           std::to_string(skeleton.size()) + " and " + std::to_string(skeleton.morphs().size());
  for (size_t j = 0; j < skeleton.size(); ++j) {
    const auto [translation, rotation, scale] = key.pose.joint(j);
    const std::string& name = skeleton.joints()[j].name;
    if (!(std::abs(glm::length(rotation) - 1) < 1e-2F))
      return "the rotation of joint \"" + name + "\" is not of unit length";
    if (!std::isfinite(glm::length(translation) + glm::length(scale)))
      return "the translation or the scale of joint \"" + name + "\" is not finite";
  }
  return {};
}

Clip make_clip(const Skeleton& skeleton, const ClipKeys& clip) try {
  if (clip.keys.empty()) throw std::invalid_argument("it has no keys");
  for (size_t k = 0; k < clip.keys.size(); ++k) {
    const std::string fault = fault_of(skeleton, clip.keys[k], k > 0 ? &clip.keys[k - 1] : nullptr);
    if (!fault.empty()) throw std::invalid_argument("key " + std::to_string(k) + ": " + fault);
  }
  return {skeleton, clip.keys};
} catch (const std::invalid_argument& error) {
  throw Error("clip \"" + clip.name + "\": " + error.what());
}

/// Compares each joint at a point a little way along each of its axes, so that turns count too.
bool ends_meet(const detail::ClipEnds& ends, float size) {
  return std::equal(ends.first.joints.begin(), ends.first.joints.end(), ends.last.joints.begin(),
                    [&](const Affine& first, const Affine& last) {
                      const float reach = 0.05F * size / std::max(first.largest_scale(), 1e-9F);
                      float apart = 0;
                      for (const Vec3 axis : {x_axis, y_axis, z_axis})
                        apart = std::max(apart, glm::distance(first.point(axis * reach),
                                                              last.point(axis * reach)));
                      return apart < detail::loop_tolerance * size;
                    });
}

}  // namespace

Result<Character> make_character(CharacterParts parts) try {
  check_tree(parts.joints);
  Character character{.name = parts.name,
                      .skeleton = Skeleton(std::move(parts.joints), std::move(parts.morphs)),
                      .model = std::make_shared<Model>(std::move(parts.model)),
                      .size = 1,
                      .humanoid = parts.humanoid,
                      .forward = parts.forward};
  // The meshes must be sound before they can be measured.
  detail::check_all(character);
  const Skeleton& skeleton = character.skeleton;
  character.size =
      detail::measure_size(skeleton, *character.model, to_model(skeleton, skeleton.rest_pose()));
  for (const ClipKeys& keys : parts.clips) {
    const detail::ClipEnds ends =
        detail::find_ends(character, character.clips.emplace_back(make_clip(skeleton, keys)));
    character.clip_info.push_back({.name = keys.name,
                                   .take = keys.name,
                                   .travel = ends.travel,
                                   .loops = ends_meet(ends, character.size),
                                   .frame_rate = keys.frame_rate});
  }
  detail::check_all(character);
  return character;
} catch (const Error& error) {
  return Error(one_line(parts.name + ": " + error.what()));
}

}  // namespace sinew
