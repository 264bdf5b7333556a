// A ragdoll gets up in two parts. Its muscles draw it into a get-up's first pose, over the ground.
// The get-up then plays, and the bodies follow it ever more closely, as far as the ground lets
// them.

#include "actor/ragdoll/posing.hpp"
#include "actor/ragdoll/stage.hpp"
#include "actor/stages.hpp"
#include "math/yaw.hpp"
#include "motion/channel.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew::detail {
namespace {

/// The seconds that it takes to gather, and then to catch up with the get-up. With no get-up, it
/// has all the way to go, and takes the third.
constexpr float gather_seconds = 0.8F, catch_up_seconds = 0.9F, bare_rise_seconds = 1.6F;
/// Its layers and its IK come back over the first of these, from the second before the end.
constexpr float control_seconds = 0.6F, control_lead = 1;
/// The pose then goes from the bodies' to the animation's own in these seconds.
constexpr float release_seconds = 0.35F;
/// That takes longer if a body has been held back by over these metres, for a human.
constexpr float max_quick_release = 0.25F;
/// No body rises at over these metres a second, for a human, or turns at over these radians.
constexpr float max_rising_speed = 2.4F, max_rising_spin = 5.5F;
/// Nor does any part of one go at over these metres a second.
constexpr float max_part_speed = 3.6F;
/// A joint gathers at these radians a second, and slows within the second angle of its goal.
constexpr float gathering_spin = 2.2F, gathering_ease = 0.5F;
/// Meanwhile no body goes at over these metres a second from the first.
constexpr float max_gathering_speed = 1.8F;
/// An animator's hands and knees are nearer to the ground than their capsules could be.
constexpr float rising_firmness = 0.65F;
/// The slope of the ground is measured this far to each side, for a human. A get-up lies along it
/// until the first of these shares of its length, and is upright from the second.
constexpr float slope_reach = 0.6F, sloped_share = 0.3F, upright_share = 0.75F;
/// In matching a pose, a body's axes count as points this far from its centre, for a human.
constexpr float axis_lever = 0.25F;

/// How a pose in model space is best put over the ragdoll.
struct Overlay {
  float yaw = 0;
  Vec3 origin{0};
  /// It is higher for a pose that is more like the ragdoll's.
  float likeness = 0;
};

Overlay overlay_of(const RagdollData& data, const BodySpaces& spaces,
                   std::span<const RagdollLimb> limbs) {
  const float total = data.rig.links[0].carried_mass;
  Vec3 own_centre{0};
  Vec3 centre{0};
  for (size_t b = 0; b < limbs.size(); ++b) {
    const float share = data.rig.links[b].mass / total;
    own_centre += solver_frame(data.fit.bodies[b], spaces[b]).position * share;
    centre += limbs[b].motion.position * share;
  }
  // The sums of the products of like points: along, across and up.
  Vec3 sums{0};
  for (size_t b = 0; b < limbs.size(); ++b) {
    const RigidMotion own = solver_frame(data.fit.bodies[b], spaces[b]);
    const RigidMotion& lying = limbs[b].motion;
    const auto add = [&](Vec3 from, Vec3 to) {
      sums += Vec3{from.x * to.x + from.z * to.z, from.z * to.x - from.x * to.z, from.y * to.y} *
              data.rig.links[b].mass;
    };
    add(own.position - own_centre, lying.position - centre);
    const float lever = axis_lever * data.rig.size;
    for (const Vec3 axis : {x_axis, y_axis, z_axis})
      add(own.rotation * axis * lever, lying.rotation * axis * lever);
  }
  const float yaw = yaw_of({sums.y, 0, sums.x});
  return {yaw, centre - yaw_by(yaw) * own_centre, glm::length(Vec2{sums}) + sums.z};
}

uint32_t best_get_up(const RagdollData& data, std::span<const RagdollLimb> limbs) {
  std::pair best(-HUGE_VALF, 0U);
  for (uint32_t g = 0; g < data.get_ups.size(); ++g)
    best = std::max(best, {overlay_of(data, data.get_ups[g].start, limbs).likeness, g});
  return best.second;
}

/// Returns the turn from level ground to that round a point, as wide as a body is long.
Quat slope_round(const CollisionWorld& world, const WorldPoint& point, float size) {
  Vec3 normal = y_axis;
  for (const Vec3 way : {x_axis, z_axis}) {
    const auto ground_at = [&](float side) {
      return world.ray(
          point + WorldPoint{(way * (side * slope_reach) + y_axis * slope_reach) * size},
          -y_axis * (2 * slope_reach * size));
    };
    const std::optional<WorldHit> ahead = ground_at(1);
    const std::optional<WorldHit> behind = ground_at(-1);
    if (ahead && behind) normal += way * (ahead->fraction - behind->fraction);
  }
  return rotation_between(y_axis, normalize_or(normal, y_axis));
}

/// Returns the pose that it is to rise from.
BodySpaces start_of(const ActorState& actor) {
  const RagdollData& data = *actor.data().ragdoll;
  return data.get_ups.empty() ? data.limp_base.spaces : data.get_ups[actor.ragdoll().get_up].start;
}

}  // namespace

void begin_gathering(ActorState& actor) {
  const RagdollData& data = *actor.data().ragdoll;
  RagdollState& own = actor.ragdoll();
  actor.ragdoll_status.phase = RagdollPhase::gathering;
  own.wants_up = false;
  own.rising_time = 0;
  own.get_up = best_get_up(data, own.limbs);
  for (size_t b = 1; b < own.limbs.size(); ++b) {
    const Link& link = data.rig.links[b];
    own.limbs[b].target = relative_rotation(link, own.limbs[link.parent].motion.rotation,
                                            own.limbs[b].motion.rotation);
  }
}

void gather_limbs(ActorState& actor) {
  const RagdollData& data = *actor.data().ragdoll;
  RagdollState& own = actor.ragdoll();
  own.rising_time += actor.seconds;
  const float max_turn =
      gathering_spin * actor.seconds * smoothstep(0, gather_seconds / 3, own.rising_time);
  for (size_t b = 1; b < own.limbs.size() && !data.get_ups.empty(); ++b) {
    RagdollLimb& limb = own.limbs[b];
    const Quat goal = relative_in(data, data.get_ups[own.get_up].start, b);
    limb.target = slerp(limb.target, goal,
                        max_turn / std::max(angle_between(limb.target, goal), gathering_ease));
    allow(limb.target, limb);
    const Vec3 first = own.limbs[0].motion.velocity;
    limb.motion.velocity =
        first + clamp_length(limb.motion.velocity - first, max_gathering_speed * data.rig.size);
  }
}

void rise_if_gathered(ActorState& actor, const CollisionWorld& world) {
  const RagdollData& data = *actor.data().ragdoll;
  RagdollState& own = actor.ragdoll();
  if (own.rising_time < gather_seconds && !data.get_ups.empty()) return;
  own.get_up = best_get_up(data, own.limbs);
  const auto [yaw, origin, likeness] = overlay_of(data, start_of(actor), own.limbs);
  const float scale = own.physics.scale;
  WorldPoint place = own.physics.in_world(origin);
  const WorldPoint hips = own.physics.in_world(own.limbs[0].motion.position);
  const std::optional<WorldHit> ground = world.ray(hips, -y_axis * (data.rig.size * scale));
  place.y = ground ? ground->point.y : actor.placement.now.origin.y;
  own.slope = slope_round(world, place, data.rig.size * scale);
  place_at(actor, to_matrix(WorldTransform{place, yaw_by(yaw), Vec3{scale}}));
  actor.placement.jumped = true;
  // The pose is the same in the world.
  show_fallen(actor, lay_limp_pose(actor));

  Animator& animator = actor.animator;
  animator.cancel(0, 0, Transition::cut);
  if (!data.get_ups.empty()) {
    animator.queue(data.get_ups[own.get_up].move);
    ChannelState& body = ActorPose::body_of(animator);
    body.blend_elapsed = body.blend_seconds;
  }
  // That was a cut, which leaves nothing to inertialize.
  animator.take_over(actor.pose.local(), {}, 0);
  actor.ragdoll_status.phase = RagdollPhase::rising;
  own.rising_time = own.released = 0;
}

RagdollForces prepare_rising(ActorState& actor, BasePose& base) {
  const RagdollData& data = *actor.data().ragdoll;
  const Skeleton& skeleton = actor.data().skeleton();
  RagdollState& own = actor.ragdoll();
  const float span = data.get_ups.empty() ? bare_rise_seconds : catch_up_seconds;
  const float behind = smoothstep(span, 0, own.rising_time);
  own.rising_time += actor.seconds;
  const float left = smoothstep(span, 0, own.rising_time);
  const float share = behind > 0 ? 1 - left / behind : 1;
  base = data.read(skeleton, actor.pose.model());

  const ActorPlacement& where = actor.placement;
  const Animator::Status status = actor.animator.status();
  const float played = status.action && status.duration > 0 ? status.time / status.duration : 1;
  const Quat facing =
      slerp(own.slope, no_rotation, smoothstep(sloped_share, upright_share, played)) *
      where.now.rotation();
  const float pace = 1 / std::max(actor.seconds, min_ragdoll_seconds);
  // Moving ground may carry all of it.
  const Vec3 carried = Vec3{where.now.origin - where.finished.origin} * (pace / own.physics.scale);
  for (size_t b = 0; b < own.limbs.size(); ++b) {
    RagdollLimb& limb = own.limbs[b];
    RigidMotion& motion = limb.motion;
    const RigidMotion goal = solver_frame(data.fit.bodies[b], base.spaces[b]);
    const Vec3 gap =
        own.physics.from_world(where.now.origin) + facing * goal.position - motion.position;
    motion.velocity =
        carried + clamp_length((gap * pace - carried) * share, max_rising_speed * data.rig.size);
    motion.spin = clamp_length(
        rotation_vector(facing * goal.rotation * glm::conjugate(motion.rotation)) * (share * pace),
        max_rising_spin);
    if (b > 0) allow(relative_in(data, base.spaces, b), limb);
  }
  if (left > 0) {
    overlay(actor.pose.edit_local(), data.fit.limp, data.all_joints, left);
    base = data.read(skeleton, actor.pose.model());
  }
  take_anchors(data, base.spaces, own.limbs);
  return {
      .firmness = glm::mix(rising_firmness, 0.99F, left) * (1 - actor.ragdoll_status.control / 2),
      .max_speed = max_part_speed * data.rig.size};
}

void finish_rising(ActorState& actor, const BasePose& base) {
  const RagdollData& data = *actor.data().ragdoll;
  RagdollState& own = actor.ragdoll();
  // The animation may hold a limb against a stair, and closing its joints exactly would then jerk.
  own.physics.slack = 0;
  const Animator::Status status = actor.animator.status();
  const bool plays =
      !data.get_ups.empty() && status.action && status.playing == data.get_ups[own.get_up].move;
  const float left = plays ? status.duration - status.time : 0;
  if (left < control_lead &&
      own.rising_time > (data.get_ups.empty() ? bare_rise_seconds : catch_up_seconds))
    set_control(actor,
                std::min(actor.ragdoll_status.control + actor.seconds / control_seconds, 1.0F));
  if (actor.ragdoll_status.control == 1) {
    float lag = max_quick_release * data.rig.size;
    for (size_t b = 0; b < own.limbs.size(); ++b) {
      const WorldPoint goal =
          actor.placement.now.point(solver_frame(data.fit.bodies[b], base.spaces[b]).position);
      lag =
          std::max(lag, glm::distance(own.physics.from_world(goal), own.limbs[b].motion.position));
    }
    own.released += actor.seconds * max_quick_release * data.rig.size / lag;
  }
  if (own.released < release_seconds)
    return show_fallen(actor, base, smoothstep(release_seconds, 0, own.released));
  if (plays) return;
  stop_ragdoll(actor);
  actor.ragdoll_status.event = RagdollEvent::stood_up;
}

}  // namespace sinew::detail
