// Finds the clips that get up from lying down.

#include "actor/ragdoll/fit.hpp"
#include "motion/clip_keys.hpp"
#include "sinew/constraints/surface.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew::detail {
namespace {

/// A get-up starts with its hips under the first of these shares of their height at rest, and ends
/// with them over the second. Its trunk is as far from upright and as near.
constexpr float max_lying_share = 0.5F, min_standing_share = 0.8F, max_get_up_seconds = 12;

}  // namespace

std::vector<GetUpClip> find_get_up_clips(const Character& character) {
  const std::optional<size_t> hips = character.humanoid.joint(Role::hips);
  const std::optional<size_t> head = character.humanoid.joint(Role::head);
  if (!hips || !head) return {};
  const Transform& rest = character.skeleton.rest_in_model(*hips);
  const auto pose_at = [&](const Clip& clip, float time) {
    return to_model(character.skeleton, local_at(character.skeleton, clip, time));
  };
  const auto shares_of = [&](const ModelPose& pose) {
    const Vec3 at = pose.joints[*hips].translation();
    return Vec2{at.y / rest.translation.y,
                normalize_or(pose.joints[*head].translation() - at, y_axis).y};
  };
  std::vector<GetUpClip> found;
  for (ClipId id = 0; id < character.clips.size(); ++id) {
    const Clip& clip = character.clips[id];
    const ModelPose first = pose_at(clip, 0);
    const Vec2 start = shares_of(first);
    if (clip.duration() > max_get_up_seconds ||
        !(start.x < max_lying_share && start.y < min_standing_share))
      continue;
    if (const Vec2 end = shares_of(pose_at(clip, clip.duration()));
        std::min(end.x, end.y) > min_standing_share)
      found.push_back({id, (joint_frame(first, *hips).rotation * glm::conjugate(rest.rotation) *
                            character.forward)
                                   .y > 0});
  }
  return found;
}

}  // namespace sinew::detail
