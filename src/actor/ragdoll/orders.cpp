// What the host tells a ragdoll, between steps.

#include "actor/ragdoll/posing.hpp"
#include "actor/ragdoll/stage.hpp"
#include "math/yaw.hpp"
#include "runtime/inside.hpp"

namespace sinew::detail {
namespace {

/// A jump in the animation is no momentum. A body starts with at most these metres a second over
/// the first one's, for a human, and these radians a second.
constexpr float max_limb_speed = 9, max_limb_spin = 25;
/// A hit gives this share of its velocity to all that hangs from the body that it strikes.
constexpr float hit_carry = 0.7F;

/// Puts the bodies where the pose has them, turned by a rotation, and still.
void take_bodies(Actor& actor, Quat rotation) {
  ActorState& state = state_of(actor);
  const RagdollData& data = *state.data().ragdoll;
  const BodySpaces spaces = data.read(state.data().skeleton(), actor.pose()).spaces;
  for (size_t b = 0; b < state.ragdoll().limbs.size(); ++b) {
    const RigidMotion own = solver_frame(data.fit.bodies[b], spaces[b]);
    RagdollLimb& limb = state.ragdoll().limbs[b];
    limb = {.motion = {rotation * own.position, rotation * own.rotation},
            .target = relative_in(data, spaces, b),
            .low = data.rig.links[b].low,
            .high = data.rig.links[b].high};
    allow(limb.target, limb);
  }
  take_anchors(data, spaces, state.ragdoll().limbs);
}

void let_go(Actor& actor) {
  ActorState& state = state_of(actor);
  const RagdollData& data = *state.data().ragdoll;
  RagdollState& own = state.ragdoll();
  const WorldMatrix& placement = actor.placement();
  own.physics = {.origin = placement.origin,
                 .scale = std::max(glm::length(placement.axes[1]), 1e-6F),
                 .fresh = true};
  take_bodies(actor, placement.rotation());
  for (size_t b = 0; b < own.limbs.size(); ++b) {
    RigidMotion& motion = own.limbs[b].motion;
    const auto [linear, angular] = actor.velocity(data.fit.bodies[b].joint);
    const Vec3 first = own.limbs[0].motion.velocity;
    motion.spin = clamp_length(angular, max_limb_spin);
    motion.velocity = linear / own.physics.scale -
                      glm::cross(motion.spin, motion.rotation * data.rig.links[b].pivot);
    if (b > 0)
      motion.velocity =
          first + clamp_length(motion.velocity - first, max_limb_speed * data.rig.size);
  }
  own.held = actor.local_pose();
  own.offset = -horizontal(own.limbs[0].motion.position);
  own.floor = placement.origin.y;
  own.time = 0;
  if (state.ragdoll_status.phase == RagdollPhase::rising) state.animator.cancel();
  set_control(state, 0);
}

void wake(ActorState& state) {
  state.ragdoll_status.phase = RagdollPhase::falling;
  state.ragdoll().physics.still = state.ragdoll().landed = 0;
}

size_t nearest_body(const RagdollRig& rig, std::span<const RagdollLimb> limbs, size_t first,
                    Vec3 point) {
  std::pair nearest(HUGE_VALF, size_t{0});
  for (size_t b = first; b < limbs.size(); ++b) {
    const Link& link = rig.links[b];
    const RigidMotion& motion = limbs[b].motion;
    const float along = std::clamp(glm::dot(point - motion.position, motion.rotation * link.axis),
                                   -link.half_length, link.half_length);
    nearest =
        std::min(nearest, {glm::distance(point, axis_of(link, motion).at(along)) - link.radius, b});
  }
  return nearest.second;
}

}  // namespace

void set_control(ActorState& actor, float control) {
  actor.ragdoll_status.control = control;
  const std::vector<float>& until = actor.data().layers_until;
  for (size_t l = 1; l < until.size(); ++l)
    ActorPose::set_share(actor.animator, l, share_at(actor.detail.shown, until[l]) * control);
}

void stop_ragdoll(ActorState& actor) {
  actor.ragdoll_status.phase = RagdollPhase::off;
  for (RagdollState& own : actor.ragdolls) own.wants_up = false;
  set_control(actor, 1);
}

void collapse(Actor& actor, Vec3 velocity) {
  ActorState& state = state_of(actor);
  if (!state.ragdoll_status.is_down()) let_go(actor);
  wake(state);
  state.ragdoll().wants_up = false;
  for (RagdollLimb& limb : state.ragdoll().limbs)
    limb.motion.velocity += velocity / state.ragdoll().physics.scale;
}

void hit_ragdoll(Actor& actor, const WorldPoint& point, Vec3 velocity) {
  ActorState& state = state_of(actor);
  RagdollState& own = state.ragdoll();
  RagdollPhase& phase = state.ragdoll_status.phase;
  if (phase == RagdollPhase::rising) return;
  const bool is_down = state.ragdoll_status.is_down();
  if (phase == RagdollPhase::resting) wake(state);
  if (phase == RagdollPhase::off) take_bodies(actor, no_rotation);
  const WorldMatrix& placement = actor.placement();
  const Vec3 at = is_down ? own.physics.from_world(point) : Vec3{placement.to_local(point)};
  if (is_down) {
    velocity /= own.physics.scale;
  } else {
    // A flinch is simulated in model space, with the first body pinned.
    velocity = Vec3{placement.to_local(placement.origin + WorldPoint{velocity})};
    phase = RagdollPhase::flinching;
    own.time = 0;
  }
  const RagdollRig& rig = state.data().ragdoll->rig;
  const size_t struck = nearest_body(rig, own.limbs, is_down ? 0 : 1, at);
  const Link& link = rig.links[struck];
  RigidMotion& motion = own.limbs[struck].motion;
  motion.velocity += velocity;
  motion.spin += clamp_length(
      glm::cross(clamp_length(at - motion.position, link.half_length + link.radius), velocity) *
          (link.mass / link.inertia),
      max_limb_spin);
  uint32_t carried = 1U << struck;
  for (size_t b = struck + 1; b < own.limbs.size(); ++b) {
    if ((carried >> rig.links[b].parent & 1U) == 0) continue;
    carried |= 1U << b;
    own.limbs[b].motion.velocity += velocity * hit_carry;
  }
}

}  // namespace sinew::detail
