// A ragdoll goes limp, falls and comes to rest.

#include "actor/ragdoll/posing.hpp"
#include "actor/ragdoll/stage.hpp"
#include "actor/stages.hpp"
#include "math/nlerp.hpp"

namespace sinew::detail {
namespace {

/// The natural frequency of its muscles at full strength, in radians a second.
constexpr float full_power = 18;
/// The damping of its joints in each second, when it is down.
constexpr float limp_damping = 3;
/// Limp joints have dry friction, as stiff muscles that give way at a torque. That is in radians a
/// second squared for a human, and grows to the second between these seconds after it has landed,
/// so that a body comes to lie still.
constexpr float limp_power = 45, limp_tone = 2.5F, settled_tone = 250, settling_from = 0.2F,
                settling_to = 1.3F;
/// It resists rolling as if its bodies had flat sides of this radius, for a human.
constexpr float rolling_radius = 0.03F;
/// Limits that a pose has widened close again by this much of a tangent in each second.
constexpr float closing_rate = 1.2F;
/// It sleeps when it has not stirred for so many seconds.
constexpr float sleep_seconds = 0.4F;
/// A moving solid can stir a limb for ever, so after these seconds only the first body must lie
/// still.
constexpr float max_stirring_seconds = 8;
/// A stir is of so many metres for a human, and of the second once it has lain for a while. The
/// solver leaves a creep that is slower than that.
constexpr float first_stir = 0.002F, last_stir = 0.02F;
/// Its limbs slide into a get-up with this share of the friction.
constexpr float gathering_friction = 0.6F;
/// It has landed when it goes at under these metres a second over the ground, for a human.
constexpr float max_landed_speed = 0.5F;

float within(float setting, float max) { return setting > 0 ? std::min(setting, max) : 0; }

/// Its muscles follow the animation, and as they give way they make for a slump.
float aim_muscles(ActorState& actor) {
  const RagdollData& data = *actor.data().ragdoll;
  RagdollState& own = actor.ragdoll();
  const float kept = within(own.settings.strength, 1);
  const float left = own.time < own.settings.fade ? 1 - own.time / own.settings.fade : 0;
  if (!(left > 0 || kept > 0)) return 0;
  const float slump = smoothstep(1, 0.45F, left) * smoothstep(0.3F, 0, kept);
  const BodySpaces spaces =
      slump < 1 ? data.read(actor.data().skeleton(), actor.pose.model()).spaces : BodySpaces{};
  // The pose that it fell in may have had IK, which the animation lacks.
  const float follows = std::min(actor.seconds * full_power, 1.0F);
  for (size_t b = 1; b < own.limbs.size(); ++b) {
    const Quat goal =
        slump < 1 ? nlerp(relative_in(data, spaces, b), data.slump[b], slump) : data.slump[b];
    own.limbs[b].target = nlerp(own.limbs[b].target, goal, follows);
  }
  return full_power * std::max(left * (2 - left), kept);
}

/// It rises late, so that the limbs have time to drop, and goes on past 1, so that any tremor ends.
float settled_share(float landed) {
  const float share = std::max(landed - settling_from, 0.0F) / (settling_to - settling_from);
  return share * share * share;
}

/// Limits that were widened follow their joint back, and draw it in.
void close_limits(const RagdollRig& rig, std::span<RagdollLimb> limbs, float seconds) {
  for (size_t b = 1; b < limbs.size(); ++b) {
    const Link& link = rig.links[b];
    RagdollLimb& limb = limbs[b];
    if (limb.low == link.low && limb.high == link.high) continue;
    const Vec3 now = tangents_of(
        relative_rotation(link, limbs[link.parent].motion.rotation, limb.motion.rotation));
    const Vec3 closing = (1.0F + glm::abs(now)) * (closing_rate * seconds);
    limb.low = glm::min(glm::max(limb.low, now) + closing, link.low);
    limb.high = glm::max(glm::min(limb.high, now) - closing, link.high);
  }
}

/// Drags each target after its joint, to within an angle.
void drag_targets(const RagdollRig& rig, std::span<RagdollLimb> limbs, float angle) {
  for (size_t b = 1; b < limbs.size(); ++b) {
    const Link& link = rig.links[b];
    const Quat now =
        relative_rotation(link, limbs[link.parent].motion.rotation, limbs[b].motion.rotation);
    const Quat lag =
        (glm::dot(now, limbs[b].target) < 0 ? -limbs[b].target : limbs[b].target) - now;
    if (const float apart = 2 * glm::length(lag); apart > angle)
      limbs[b].target = glm::normalize(now + lag * (angle / apart));
  }
}

}  // namespace

RagdollForces prepare_fall(ActorState& actor, BasePose& base) {
  const RagdollData& data = *actor.data().ragdoll;
  RagdollState& own = actor.ragdoll();
  close_limits(data.rig, own.limbs, actor.seconds);
  const bool gathers = actor.ragdoll_status.phase == RagdollPhase::gathering;
  if (gathers) gather_limbs(actor);
  const float power = gathers ? full_power : aim_muscles(actor);
  base = lay_limp_pose(actor);
  take_anchors(data, base.spaces, own.limbs);
  RagdollForces forces{
      .gravity = within(own.settings.gravity, 1e4F) / own.physics.scale,
      .friction = within(own.settings.friction, 10) * (gathers ? gathering_friction : 1),
      .rolling = rolling_radius * data.rig.size,
      .power = power,
      .damping = limp_damping,
      .is_passive = !gathers && !(own.settings.strength > 0)};
  if (power > 0) return forces;
  forces.power = limp_power;
  const float settled = settled_share(own.landed);
  forces.strength = glm::mix(limp_tone, settled_tone, std::min(settled, 1.0F)) /
                    (data.rig.size * own.physics.scale);
  forces.min_stir = glm::mix(first_stir, last_stir, settled) * data.rig.size;
  drag_targets(data.rig, own.limbs, forces.strength / (limp_power * limp_power));
  return forces;
}

/// The actor goes along with its first body, at the height of its lowest point.
void finish_fall(ActorState& actor, const CollisionWorld& world, const BasePose& base) {
  const RagdollRig& rig = actor.data().ragdoll->rig;
  RagdollState& own = actor.ragdoll();
  Vec3 origin = own.limbs[0].motion.position + own.offset;
  for (size_t b = 0; b < own.limbs.size(); ++b) {
    const RigidMotion& motion = own.limbs[b].motion;
    const Link& link = rig.links[b];
    origin.y = std::min(origin.y, motion.position.y -
                                      std::abs((motion.rotation * link.axis).y) * link.half_length -
                                      link.radius);
  }
  actor.placement.now.origin = own.physics.in_world(origin);
  follow_with_origin(actor);
  show_fallen(actor, base);

  RagdollStatus& status = actor.ragdoll_status;
  if (status.phase == RagdollPhase::gathering) return rise_if_gathered(actor, world);
  const std::optional<Vec3> ground = ground_velocity(own.limbs);
  const Vec3 velocity = own.limbs[0].motion.velocity;
  const bool overdue = own.time > max_stirring_seconds;
  const bool lies = ground && (glm::distance(velocity, *ground) < max_landed_speed * rig.size ||
                               (overdue && glm::length(velocity) < max_landed_speed * rig.size));
  own.landed = own.time > own.settings.fade && lies
                   ? std::min(own.landed + actor.seconds, 2 * settling_to)
                   : std::max(own.landed - 2 * actor.seconds, 0.0F);
  if (own.wants_up && own.landed > settling_from) return begin_gathering(actor);
  const bool is_still =
      own.physics.still > sleep_seconds || (overdue && own.landed >= 2 * settling_to);
  if (is_still && !(own.settings.strength > 0)) {
    status.phase = RagdollPhase::resting;
    status.event = RagdollEvent::came_to_rest;
  }
}

bool rest_on(ActorState& actor, const CollisionWorld& world) {
  RagdollState& own = actor.ragdoll();
  const auto [wakes, motion] =
      sleep_on({actor.data().ragdoll->rig, own.physics, own.limbs}, world, actor.seconds);
  if (motion) {
    WorldMatrix placement = actor.placement.now;
    for (Vec3& axis : placement.axes) axis = motion->rotation * axis;
    placement.origin =
        own.physics.in_world(motion->carry(own.physics.from_world(placement.origin)));
    own.offset = horizontal(motion->rotation * own.offset);
    place_at(actor, placement);
  }
  if (!(wakes || own.wants_up || own.settings.strength > 0)) return true;
  actor.ragdoll_status.phase = RagdollPhase::falling;
  own.physics.still = 0;
  if (wakes) own.landed = 0;
  // It has had this step's ride already.
  return motion.has_value();
}

}  // namespace sinew::detail
