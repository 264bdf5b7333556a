#include "sinew/motion/edit.hpp"

#include <algorithm>

#include "motion/clip_keys.hpp"
#include "runtime/pose_layout.hpp"
#include "runtime/require.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/runtime/mix.hpp"

namespace sinew {
namespace {

bool meet(const Skeleton& skeleton, const LocalPose& a, const LocalPose& b) {
  constexpr float slack = 1e-3F;
  for (size_t j = 0; j < skeleton.size(); ++j) {
    const Transform p = a.joint(j);
    const Transform q = b.joint(j);
    const float reach = slack * glm::length(p.translation) + 1e-6F;
    if (angle_between(p.rotation, q.rotation) > slack || glm::distance(p.scale, q.scale) > slack ||
        glm::distance(p.translation, q.translation) > reach)
      return false;
  }
  return std::equal(a.morph_weights().begin(), a.morph_weights().end(), b.morph_weights().begin(),
                    [](float p, float q) { return std::abs(p - q) <= slack; });
}

}  // namespace

Clip close_loop(const Skeleton& skeleton, const Clip& clip) {
  const float end = clip.duration();
  const auto pose = [&](float time) { return detail::local_at(skeleton, clip, time); };
  if (!(end > 1e-3F) || meet(skeleton, pose(0), pose(end))) return clip;

  // Played backward, the seam is a switch from the clip's start to its end. The gap in the pose is
  // spread widely. That in the velocity is not, since a foot often lands just there, and would be
  // carried far from where the animator put it.
  const float seconds = std::min(end / 2, 0.5F);
  const float moment = std::min(end / 8, 1.0F / 60);
  std::array seams{Inertia(skeleton), Inertia(skeleton)};
  seams[0].start({pose(0), pose(0), moment, pose(end), pose(end), moment}, seconds);
  LocalPose before_end = pose(end - moment);
  seams[0].apply(before_end);
  seams[1].start({pose(0), pose(moment), moment, pose(0), before_end, moment}, seconds / 5);
  std::vector<KeyPose> keys = detail::keys_of(skeleton, clip, end - seconds);
  for (Inertia& seam : seams) {
    float time = end;
    for (auto key = keys.rbegin(); key != keys.rend() && seam.active(); ++key) {
      seam.advance(time - key->time);
      seam.apply(key->pose);
      time = key->time;
    }
  }
  return detail::from_keys(skeleton, keys, clip);
}

Clip make_additive(const Skeleton& skeleton, const Clip& clip, const LocalPose& reference) {
  require(detail::PoseLayout::alike(reference, skeleton.rest_pose()),
          "the reference is of another skeleton");
  std::vector<KeyPose> keys = detail::keys_of(skeleton, clip);
  for (KeyPose& key : keys) {
    for (size_t j = 0; j < skeleton.size(); ++j) {
      const Transform own = key.pose.joint(j);
      const Transform from = reference.joint(j);
      const Transform& rest = skeleton.joints()[j].rest;
      key.pose.set_joint(j, {rest.translation + (own.translation - from.translation),
                             glm::normalize(glm::conjugate(from.rotation) * own.rotation),
                             rest.scale + (own.scale - from.scale)});
    }
    for (size_t m = 0; m < skeleton.morphs().size(); ++m)
      key.pose.morph_weights()[m] +=
          skeleton.morphs()[m].rest_weight - reference.morph_weights()[m];
  }
  return detail::from_keys(skeleton, keys, clip);
}

}  // namespace sinew
