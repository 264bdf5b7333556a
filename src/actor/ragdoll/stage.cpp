#include "actor/ragdoll/stage.hpp"

#include "actor/ragdoll/posing.hpp"
#include "actor/stages.hpp"
#include "math/nlerp.hpp"
#include "physics/casts.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew::detail {
namespace {

/// The natural frequencies of its muscles at full strength, and in a flinch, in radians a second.
constexpr float full_power = 18, flinch_power = 10;
/// The damping of its joints in each second, when it is down.
constexpr float limp_damping = 3;
/// Limp joints have dry friction, as stiff muscles that give way at a torque. That is in radians a
/// second squared for a human, and grows to the second between these seconds after it has landed,
/// so that a body comes to lie still.
constexpr float limp_power = 45, limp_tone = 2.5F, settled_tone = 250, settling_from = 0.2F,
                settling_to = 1.3F;
/// It resists rolling as if its bodies had flat sides of this radius, for a human.
constexpr float rolling_radius = 0.03F;
/// A flinch fades out between these seconds after the last hit.
constexpr float flinch_fade_from = 0.7F, flinch_seconds = 1.1F;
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

/// The host's ground, or else a floor, as a world.
class GroundWorld final : public CollisionWorld {
 public:
  GroundWorld() = default;
  GroundWorld(const Grounds& grounds, size_t actor, double floor)
      : grounds_(grounds), actor_(actor), floor_(floor) {}

  std::optional<WorldHit> ray(const WorldPoint& from, Vec3 offset) const override {
    return sweep({from, from}, offset);
  }
  std::optional<WorldHit> sweep(const WorldCapsule& capsule, Vec3 offset) const override {
    const WorldPoint end = (capsule.a + capsule.b) / 2.0 + WorldPoint{offset};
    GroundProbe probe{actor_, end, {floor_}};
    if (grounds_.many != nullptr)
      (*grounds_.many)({&probe, 1});
    else if (grounds_.one != nullptr)
      probe.ground = (*grounds_.one)(end);
    const WorldGround& own = probe.ground;
    return cast(capsule, offset,
                ColliderList::Plane{{end.x, own.height, end.z}, normalize_or(own.normal, y_axis)});
  }
  double top_within(const WorldPoint& /*min*/, const WorldPoint& /*max*/) const override {
    return grounds_.one != nullptr || grounds_.many != nullptr ? HUGE_VAL : floor_;
  }

 private:
  Grounds grounds_;
  size_t actor_ = 0;
  double floor_ = 0;
};

void solve_in_groups(const RagdollRig& rig, std::span<const RagdollJob> jobs, int substeps) {
  while (!jobs.empty()) {
    const size_t width = group_width(jobs.size());
    const size_t count = std::min(width, jobs.size());
    (width == 1 ? solve_one_ragdoll : vector_ragdoll_solver(width))(rig, jobs.first(count),
                                                                    substeps);
    jobs = jobs.subspan(count);
  }
}

float within(float setting, float max) { return setting > 0 ? std::min(setting, max) : 0; }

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

void finish_flinch(ActorState& actor, const BasePose& base) {
  const float share = smoothstep(flinch_seconds, flinch_fade_from, actor.ragdoll().time);
  if (!(share > 0)) return stop_ragdoll(actor);
  write_bodies(
      actor, base,
      joined_pose({actor.data().ragdoll->rig, actor.ragdoll().physics, actor.ragdoll().limbs}),
      base.spaces[0], share);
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

/// Returns whether it goes on resting.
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

}  // namespace

void RagdollGrouper::add(ActorState& actor, size_t index) {
  const RagdollPhase phase = actor.ragdoll_status.phase;
  const GroundWorld ground(grounds_, index, actor.ragdoll().floor);
  // In a step of no length, a pose that was taken must still show the ragdoll.
  if ((actor.seconds > 0 || !(actor.ragdoll_status.is_down() || actor.pose.is_held())) &&
      (phase != RagdollPhase::resting || !rest_on(actor, world_ != nullptr ? *world_ : ground))) {
    if (members_.size() > 0 && &members_.all()[0].actor->data() != &actor.data()) flush();
    members_.push_back({&actor, index});
    if (members_.size() == max_lanes) flush();
    return;
  }
  if (actor.ragdoll_status.is_down() && !actor.pose.is_held())
    show_fallen(actor, lay_limp_pose(actor));
  if (then_ != nullptr) (*then_)(index);
}

void RagdollGrouper::flush() {
  using enum RagdollPhase;
  const std::span<const Member> members = members_.all();
  if (members.empty()) return;
  const ActorData& data = members[0].actor->data();
  LaneList<BasePose> bases;
  LaneList<RagdollTurn> turns;
  std::array<GroundWorld, max_lanes> grounds;
  for (size_t m = 0; m < members.size(); ++m) {
    ActorState& actor = *members[m].actor;
    RagdollState& own = actor.ragdoll();
    const RagdollPhase phase = actor.ragdoll_status.phase;
    take_pose(actor);
    own.time += actor.seconds;
    grounds[m] = {grounds_, members[m].index, own.floor};
    bases.push_back({});
    RagdollForces forces = (phase == flinching ? prepare_flinch
                            : phase == rising  ? prepare_rising
                                               : prepare_fall)(actor, bases.all()[m]);
    forces.seconds = std::clamp(actor.seconds, min_ragdoll_seconds, max_ragdoll_seconds);
    const CollisionWorld* const world = world_ != nullptr ? world_ : &grounds[m];
    turns.push_back({{data.ragdoll->rig, own.physics, own.limbs},
                     forces,
                     phase == flinching ? nullptr : world});
  }
  step_ragdolls(turns.all(), solve_in_groups);
  for (size_t m = 0; m < members.size(); ++m) {
    ActorState& actor = *members[m].actor;
    const BasePose& base = bases.all()[m];
    switch (actor.ragdoll_status.phase) {
      case flinching: finish_flinch(actor, base); break;
      case rising: finish_rising(actor, base); break;
      default: finish_fall(actor, *turns.all()[m].world, base);
    }
    if (then_ != nullptr) (*then_)(members[m].index);
  }
  members_.clear();
}

}  // namespace sinew::detail
