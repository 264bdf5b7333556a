#include "physics/ragdoll/step.hpp"

#include <algorithm>

#include "sinew/math/rotation.hpp"

namespace sinew::detail {
namespace {

/// The substeps in a second. With fewer, a limb that lands at 14 m/s is thrown past its limits.
constexpr float substep_rate = 480;
/// A step that has met something new is taken again, up to so many times in all.
constexpr int max_attempts = 6;
/// Taking out a gain leaves at least this share of the energy of its limbs, or they could never
/// start.
constexpr float min_kept_energy = 0.3F;
/// Closing its joints may take a body this much further into the ground.
constexpr float max_joined_sink = 0.001F;
/// A sleeper wakes if its ground tilts by this sine in a step.
constexpr float max_sleeping_tilt = 1e-5F;

int substeps_for(float seconds) {
  return std::max(static_cast<int>(seconds * substep_rate + 0.9F), 1);
}

/// Keeps the origin near, where floats are precise.
void recentre(const Ragdoll& ragdoll) {
  const auto& [rig, state, limbs] = ragdoll;
  const Vec3 by = limbs[0].motion.position;
  if (glm::dot(by, by) < rig.size * rig.size) return;
  state.origin = state.in_world(by);
  for (RagdollLimb& limb : limbs) {
    for (Vec3* point : {&limb.motion.position, &limb.marks.front(), &limb.marks.back()})
      *point -= by;
    for (RagdollContact& contact : limb.contacts) {
      if (!contact.active) continue;
      contact.offset -= glm::dot(contact.normal, by);
      contact.seen_at -= by;
    }
  }
}

/// Moves the contacts with their solids, and the marks with the first of those.
std::optional<SolidMotion> follow_solids(const Ragdoll& ragdoll, const CollisionWorld& world,
                                         float seconds) {
  const std::optional<SolidMotion> motion = RagdollContacts(ragdoll, world).follow_solids(seconds);
  for (size_t b = 0; motion && b < ragdoll.limbs.size(); ++b) {
    for (Vec3& mark : ragdoll.limbs[b].marks) mark = motion->carry(mark);
  }
  return motion;
}

void begin_step(const RagdollTurn& turn) {
  if (turn.world == nullptr) return;
  recentre(turn.ragdoll);
  for (RagdollLimb& limb : turn.ragdoll.limbs) {
    for (RagdollContact& contact : limb.contacts) contact.velocity = Vec3{0};
  }
  follow_solids(turn.ragdoll, *turn.world, turn.forces.seconds);
  RagdollContacts(turn.ragdoll, *turn.world).refresh(turn.forces.seconds);
}

/// Takes any energy that a step has added out of its motion about its centre of mass.
void remove_gain(const RagdollTurn& turn, std::span<RigidMotion> result) {
  const auto& [rig, state, limbs] = turn.ragdoll;
  Vec3 mean{0};
  float gain = 0;
  for (size_t b = 0; b < result.size(); ++b) {
    const Link& link = rig.links[b];
    const RigidMotion& was = limbs[b].motion;
    const RigidMotion& now = result[b];
    mean += now.velocity * (link.mass / rig.links[0].carried_mass);
    gain += link.mass * (glm::dot(now.velocity - was.velocity, now.velocity + was.velocity) +
                         2 * turn.forces.gravity * (now.position.y - was.position.y)) +
            link.inertia * glm::dot(now.spin - was.spin, now.spin + was.spin);
  }
  // Ground that moves does work.
  if (!(gain > 0) || state.unsteady || ground_velocity(limbs).value_or(Vec3{0}) != Vec3{0}) return;
  float inner = 0;
  for (size_t b = 0; b < result.size(); ++b)
    inner += rig.links[b].mass * glm::dot(result[b].velocity - mean, result[b].velocity - mean) +
             rig.links[b].inertia * glm::dot(result[b].spin, result[b].spin);
  const float kept = std::sqrt(std::max(1 - gain / inner, min_kept_energy));
  for (RigidMotion& motion : result) {
    motion.velocity = mean + (motion.velocity - mean) * kept;
    motion.spin *= kept;
  }
}

/// Cuts a step short if any part has gone too fast, as one does that slips off an edge.
void limit_speed(const RagdollTurn& turn, std::span<RigidMotion> result) {
  const auto& [rig, state, limbs] = turn.ragdoll;
  const Vec3 carried = ground_velocity(limbs).value_or(Vec3{0}) * turn.forces.seconds;
  float farthest = 0;
  for (size_t b = 0; b < result.size(); ++b) {
    const float reach = rig.links[b].half_length + rig.links[b].radius;
    const Axis was = axis_of(rig.links[b], limbs[b].motion);
    const Axis now = axis_of(rig.links[b], result[b]);
    for (const float along : {-reach, reach})
      farthest = std::max(farthest, glm::distance(now.at(along), was.at(along) + carried));
  }
  const float share = turn.forces.max_speed * turn.forces.seconds / farthest;
  for (size_t b = 0; share < 1 && b < result.size(); ++b) {
    result[b].position = glm::mix(limbs[b].motion.position + carried, result[b].position, share);
    result[b].rotation = slerp(limbs[b].motion.rotation, result[b].rotation, share);
  }
}

void end_step(const RagdollTurn& turn, std::span<RigidMotion> result) {
  if (turn.forces.max_speed < HUGE_VALF) limit_speed(turn, result);
  if (turn.forces.is_passive) remove_gain(turn, result);
  const Ragdoll& ragdoll = turn.ragdoll;
  const RagdollRig& rig = ragdoll.rig;
  RagdollPhysics& state = ragdoll.state;
  const auto ends_of = [&](size_t b) {
    const Vec3 half = result[b].rotation * rig.links[b].axis *
                      std::max(rig.links[b].half_length, rig.links[b].radius);
    return std::array{result[b].position - half, result[b].position + half};
  };
  bool stirs = false;
  for (size_t b = 0; b < result.size(); ++b) {
    RagdollLimb& limb = ragdoll.limbs[b];
    limb.motion = result[b];
    for (size_t end = 0; end < 2 && !stirs; ++end)
      stirs = glm::distance(ends_of(b)[end], limb.marks[end]) > turn.forces.min_stir;
  }
  state.still = stirs ? 0 : state.still + turn.forces.seconds;
  for (size_t b = 0; stirs && b < result.size(); ++b) ragdoll.limbs[b].marks = ends_of(b);
}

}  // namespace

void step_ragdolls(std::span<const RagdollTurn> turns, RagdollSolver solve) {
  const RagdollRig& rig = turns[0].ragdoll.rig;
  std::array<std::array<RigidMotion, max_ragdoll_bodies>, max_ragdoll_lanes> results;
  std::array<int, max_ragdoll_lanes> attempts_left{};
  for (size_t t = 0; t < turns.size(); ++t) {
    begin_step(turns[t]);
    attempts_left[t] = max_attempts;
  }
  for (size_t first = 0; first < turns.size();) {
    if (attempts_left[first] == 0) {
      ++first;
      continue;
    }
    const int substeps = substeps_for(turns[first].forces.seconds);
    std::array<RagdollJob, max_ragdoll_lanes> jobs;
    std::array<size_t, max_ragdoll_lanes> owners;
    size_t count = 0;
    for (size_t t = first; t < turns.size(); ++t) {
      if (attempts_left[t] == 0 || substeps_for(turns[t].forces.seconds) != substeps) continue;
      owners[count] = t;
      jobs[count++] = {turns[t].forces, turns[t].ragdoll.limbs.data(), results[t].data(),
                       &turns[t].ragdoll.state.slack};
    }
    solve(rig, {jobs.data(), count}, substeps);
    for (const size_t t : std::span(owners).first(count)) {
      const auto& [ragdoll, forces, world] = turns[t];
      const std::span result(results[t].data(), rig.links.size());
      const bool missed =
          world != nullptr && RagdollContacts(ragdoll, *world).add_missed(result, forces.seconds);
      attempts_left[t] = missed ? attempts_left[t] - 1 : 0;
      if (attempts_left[t] == 0) end_step(turns[t], result);
    }
  }
}

JoinedPose joined_pose(const Ragdoll& ragdoll) {
  const RagdollRig& rig = ragdoll.rig;
  const std::span<const RagdollLimb> limbs = ragdoll.limbs;
  JoinedPose pose;
  pose.first = limbs[0].motion;
  for (size_t b = 1; b < limbs.size(); ++b)
    pose.relatives[b] = relative_rotation(rig.links[b], limbs[rig.links[b].parent].motion.rotation,
                                          limbs[b].motion.rotation);
  if (ragdoll.state.slack < max_joined_sink * rig.size) return pose;
  std::array<RigidMotion, max_ragdoll_bodies> frames{pose.first};
  Vec3 lift{0};
  for (size_t b = 1; b < limbs.size(); ++b) {
    const Link& link = rig.links[b];
    const RagdollLimb& limb = limbs[b];
    const RigidMotion& parent = frames[link.parent];
    const Vec3 tangents = tangents_of(pose.relatives[b]);
    if (const Vec3 held = glm::clamp(tangents, limb.low, limb.high); held != tangents)
      pose.relatives[b] = from_tangents(held);
    frames[b].rotation = parent.rotation * link.frame * pose.relatives[b];
    frames[b].position =
        parent.position + parent.rotation * limb.anchor - frames[b].rotation * link.pivot;
    for (const RagdollContact& contact : limb.contacts) {
      if (!contact.active) continue;
      const auto height_of = [&](const RigidMotion& own) {
        return glm::dot(contact.normal, axis_of(rig.links[b], own).at(contact.along));
      };
      const float allowed = std::min(height_of(limb.motion), contact.offset + link.radius) -
                            max_joined_sink * rig.size;
      lift += contact.normal *
              std::max(allowed - height_of(frames[b]) - glm::dot(contact.normal, lift), 0.0F);
    }
  }
  pose.first.position += lift;
  return pose;
}

Sleep sleep_on(const Ragdoll& ragdoll, const CollisionWorld& world, float seconds) {
  Sleep sleep{.motion = follow_solids(ragdoll, world, seconds)};
  if (const std::optional<SolidMotion>& motion = sleep.motion) {
    sleep.wakes =
        std::max(std::abs(motion->rotation.x), std::abs(motion->rotation.z)) > max_sleeping_tilt;
    for (RagdollLimb& limb : ragdoll.limbs) {
      RigidMotion& own = limb.motion;
      const Vec3 position = motion->carry(own.position);
      own = {position, glm::normalize(motion->rotation * own.rotation),
             (position - own.position) / seconds, Vec3{0}};
      for (const RagdollContact& contact : limb.contacts)
        sleep.wakes = sleep.wakes || (contact.active && contact.body != motion->body);
    }
  }
  sleep.wakes = sleep.wakes || RagdollContacts(ragdoll, world).is_disturbed();
  return sleep;
}

}  // namespace sinew::detail
