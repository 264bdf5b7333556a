// A part that is hit gives way, and comes back to the animation.

#include "actor/ragdoll/posing.hpp"
#include "actor/ragdoll/stage.hpp"

namespace sinew::detail {
namespace {

/// The natural frequency of its muscles, in radians a second.
constexpr float flinch_power = 10;
/// A flinch fades out between these seconds after the last hit.
constexpr float flinch_fade_from = 0.7F, flinch_seconds = 1.1F;

}  // namespace

/// The bodies start each step at the animation, turned from it as they were from the last.
RagdollForces prepare_flinch(ActorState& actor, BasePose& base) {
  const RagdollData& data = *actor.data().ragdoll;
  base = data.read(actor.data().skeleton(), actor.pose.model());
  const std::span<RagdollLimb> limbs = actor.ragdoll().limbs;
  for (size_t b = limbs.size(); b-- > 1;) {
    const Link& link = data.rig.links[b];
    RagdollLimb& limb = limbs[b];
    const Quat off =
        relative_rotation(link, limbs[link.parent].motion.rotation, limb.motion.rotation) *
        glm::conjugate(limb.target);
    limb.target = relative_in(data, base.spaces, b);
    limb.motion.rotation = off * limb.target;
    limb.low = link.low;
    limb.high = link.high;
    allow(limb.target, limb);
  }
  take_anchors(data, base.spaces, limbs);
  limbs[0].motion = solver_frame(data.fit.bodies[0], base.spaces[0]);
  for (size_t b = 1; b < limbs.size(); ++b) {
    const Link& link = data.rig.links[b];
    const RigidMotion& parent = limbs[link.parent].motion;
    RigidMotion& motion = limbs[b].motion;
    allow(motion.rotation, limbs[b]);
    motion.rotation = glm::normalize(parent.rotation * link.frame * motion.rotation);
    motion.position =
        parent.position + parent.rotation * limbs[b].anchor - motion.rotation * link.pivot;
  }
  return {.power = flinch_power, .pinned = true};
}

void finish_flinch(ActorState& actor, const BasePose& base) {
  const float share = smoothstep(flinch_seconds, flinch_fade_from, actor.ragdoll().time);
  if (!(share > 0)) return stop_ragdoll(actor);
  write_bodies(
      actor, base,
      joined_pose({actor.data().ragdoll->rig, actor.ragdoll().physics, actor.ragdoll().limbs}),
      base.spaces[0], share);
}

}  // namespace sinew::detail
