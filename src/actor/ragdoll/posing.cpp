#include "actor/ragdoll/posing.hpp"

#include "actor/actor_data.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew::detail {
namespace {

/// The joints that have no bodies take these seconds to go limp.
constexpr float limp_seconds = 0.7F;

/// Past 120 degrees, twist and swing are hard to tell apart, so a joint that must go there is
/// freed.
constexpr float max_limited_tangent = 1.73F, no_limit = 1e7F;

Transform rigid_inverse(const Transform& space) {
  const Quat back = glm::conjugate(space.rotation);
  return {back * -space.translation, back};
}

Transform rigid_product(const Transform& outer, const Transform& inner) {
  return {outer.translation + outer.rotation * inner.translation, outer.rotation * inner.rotation};
}

}  // namespace

RigidMotion solver_frame(const RagdollBody& body, const Transform& space) {
  return {space.translation + space.rotation * ((body.from + body.to) / 2.0F),
          space.rotation * body.frame};
}

Quat relative_in(const RagdollData& data, const BodySpaces& spaces, size_t body) {
  const RagdollBody& own = data.fit.bodies[body];
  return glm::conjugate(spaces[data.rig.links[body].parent].rotation * own.parent_frame) *
         spaces[body].rotation * own.frame;
}

void take_anchors(const RagdollData& data, const BodySpaces& spaces, std::span<RagdollLimb> limbs) {
  for (size_t b = 1; b < limbs.size(); ++b) {
    const size_t parent = data.rig.links[b].parent;
    const RigidMotion above = solver_frame(data.fit.bodies[parent], spaces[parent]);
    limbs[b].anchor = glm::conjugate(above.rotation) * (spaces[b].translation - above.position);
  }
}

void allow(Quat relative, RagdollLimb& limb) {
  const Vec3 tangents = tangents_of(relative);
  const bool is_far = glm::any(glm::greaterThan(glm::abs(tangents), Vec3{max_limited_tangent}));
  limb.low = is_far ? Vec3{-no_limit} : glm::min(limb.low, tangents);
  limb.high = is_far ? Vec3{no_limit} : glm::max(limb.high, tangents);
}

void write_bodies(ActorState& actor, const BasePose& base, const JoinedPose& joined,
                  const Transform& root, float share) {
  const RagdollData& data = *actor.data().ragdoll;
  const std::vector<RagdollBody>& bodies = data.fit.bodies;
  LocalPose& pose = actor.pose.edit_local();
  // Where each body would be if its parent stayed as the base pose has it, and what takes it from
  // there to where it is to be.
  BodySpaces alone{root};
  BodySpaces moves{rigid_product(root, rigid_inverse(base.spaces[0]))};
  for (size_t b = 1; b < bodies.size(); ++b) {
    const size_t parent = data.rig.links[b].parent;
    const Quat relative = share < 1
                              ? slerp(relative_in(data, base.spaces, b), joined.relatives[b], share)
                              : joined.relatives[b];
    alone[b] = {base.spaces[b].translation, base.spaces[parent].rotation * bodies[b].parent_frame *
                                                relative * glm::conjugate(bodies[b].frame)};
    if (data.has_loose_limbs)
      moves[b] =
          rigid_product(rigid_product(moves[parent], alone[b]), rigid_inverse(base.spaces[b]));
  }
  for (size_t b = 0; b < bodies.size(); ++b) {
    const Transform& from = base.spaces[b];
    Transform to = alone[b];
    Transform local = pose.joint(bodies[b].joint);
    if (const int holder = data.holders[b]; data.is_loose(b)) {
      if (b > 0) to = rigid_product(moves[b], from);
      if (holder >= 0) to = rigid_product(rigid_inverse(moves[static_cast<size_t>(holder)]), to);
      local.translation = inverse(base.parents[b]).point(to.translation);
    }
    local.rotation = glm::normalize(local.rotation * glm::conjugate(from.rotation) * to.rotation);
    pose.set_joint(bodies[b].joint, local);
  }
}

BasePose lay_limp_pose(ActorState& actor) {
  const RagdollData& data = *actor.data().ragdoll;
  const Skeleton& skeleton = actor.data().skeleton();
  LocalPose& pose = actor.pose.edit_local();
  const float limpness = smoothstep(0, limp_seconds, actor.ragdoll().time);
  overlay(pose, limpness < 1 ? actor.ragdoll().held : data.fit.limp, data.all_joints, 1);
  if (!(limpness < 1)) return data.limp_base;
  overlay(pose, data.fit.limp, data.all_joints, limpness);
  return data.read(skeleton, actor.pose.model());
}

void show_fallen(ActorState& actor, const BasePose& base, float share) {
  const RagdollData& data = *actor.data().ragdoll;
  RagdollState& own = actor.ragdoll();
  const JoinedPose joined = joined_pose({data.rig, own.physics, own.limbs});
  const RigidMotion& first = joined.first;
  const WorldMatrix& placement = actor.placement.now;
  Transform root{Vec3{placement.to_local(own.physics.in_world(
                     first.position + first.rotation * data.rig.links[0].pivot))},
                 glm::conjugate(placement.rotation()) * first.rotation *
                     glm::conjugate(data.fit.bodies[0].frame)};
  if (share < 1)
    root = {glm::mix(base.spaces[0].translation, root.translation, share),
            slerp(base.spaces[0].rotation, root.rotation, share)};
  write_bodies(actor, base, joined, root, share);
}

}  // namespace sinew::detail
