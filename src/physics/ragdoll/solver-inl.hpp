// Included once for each width of lanes.
#if defined(SINEW_PHYSICS_RAGDOLL_INL) == defined(SINEW_LANES_TOGGLE)
#ifdef SINEW_PHYSICS_RAGDOLL_INL
#undef SINEW_PHYSICS_RAGDOLL_INL
#else
#define SINEW_PHYSICS_RAGDOLL_INL
#endif

#include "math/lanes/gather-inl.hpp"
#include "physics/ragdoll/rig.hpp"

/// Position-based dynamics with small steps, after Müller and others 2020, "Detailed Rigid Body
/// Simulation with Extended Position Based Dynamics". Each lane has a ragdoll. A correction that is
/// zero in a lane leaves that lane's bits as they are, so lanes do not affect one another.
SINEW_LANES_BEGIN();
namespace sinew::lanes::SINEW_LANES {

/// Splits a rotation whose W is not negative into a twist about X, and then a swing.
SINEW_INLINE Vector tangents_of(const Rotation& q) {
  const Real w = max(q.w, 1e-3F);
  const Real scale = 1 / (w * w + q.v.x * q.v.x);
  return {q.v.x / w, (w * q.v.y - q.v.x * q.v.z) * scale, (w * q.v.z + q.v.x * q.v.y) * scale};
}

/// The result is not of unit length.
SINEW_INLINE Rotation from_tangents(const Vector& t) {
  return {1, {t.x, t.y + t.z * t.x, t.z - t.y * t.x}};
}

/// Returns the sum of the smallest turns that make each of those changes to some tangents. A turn
/// that kept the other two as they are would do work on the joint.
SINEW_INLINE Vector turn_for(const Vector& t, const Vector& change) {
  const Real shrink = 1 / (1 + t.y * t.y + t.z * t.z);
  const Real skew = t.y * t.y - t.z * t.z;
  const Real both = 2 * t.y * t.z;
  const Vector swing =
      Vector{-2 * t.z, 1 + skew, both} * change.y + Vector{2 * t.y, both, 1 - skew} * change.z;
  return (Vector{1, t.z, -t.y} * (change.x / (1 + t.x * t.x)) + swing * shrink) * (2 * shrink);
}

SINEW_INLINE Vector clamp(const Vector& v, const Vector& low, const Vector& high) {
  return {clamp(v.x, low.x, high.x), clamp(v.y, low.y, high.y), clamp(v.z, low.z, high.z)};
}
SINEW_INLINE Vector clamp(const Vector& v, Real size) {
  return clamp(v, {-size, -size, -size}, {size, size, size});
}

class RagdollLanes {
 public:
  RagdollLanes(const detail::RagdollRig& rig, std::span<const detail::RagdollJob> jobs,
               int substeps)
      : rig_(rig), jobs_(jobs), substeps_(substeps), count_(rig.links.size()) {
    using Job = detail::RagdollJob;
    seconds_ = gather(jobs, [](const Job& job) { return job.forces.seconds; });
    h_ = seconds_ / static_cast<float>(substeps);
    friction_ = gather(jobs, [](const Job& job) { return job.forces.friction; });
    rolling_ = gather(jobs, [](const Job& job) { return job.forces.rolling; }) * friction_;
    gravity_ = gather(jobs, [](const Job& job) { return job.forces.gravity; });
    firmness_ = gather(jobs, [](const Job& job) { return job.forces.firmness; });
    free_ = !gather(jobs, [](const Job& job) { return job.forces.pinned; });
    const Real power = gather(jobs, [](const Job& job) { return job.forces.power; }) * h_;
    const Real damping = gather(jobs, [](const Job& job) { return job.forces.damping; }) * h_;
    const Real strength =
        gather(jobs, [](const Job& job) { return job.forces.strength; }) * h_ * h_;
    const Real own_damping = power * (2 * muscle_damping);
    for (size_t b = 0; b < count_; ++b) {
      load_body(b);
      Body& body = bodies_[b];
      const float inertia = rig.links[b].carried_inertia;
      const Real give = body.turn_give + bodies_[rig.links[b].parent].turn_give;
      const Real softness =
          inertia / (1 + (power * power + own_damping + damping) * inertia * give);
      body.pull = power * power * softness;
      body.brake = own_damping * softness;
      body.max_effort = strength * inertia;
      body.drag = damping * softness;
      body.turn_mass = 1 / give;
    }
    for (size_t c = 0; c < detail::contacts_per_body; ++c) {
      for (size_t b = 0; b < count_; ++b) load_contact(b, c);
    }
    for (const detail::LinkPair& pair : rig.pairs) load_pair(pair);
  }

  void run() {
    pace_ = 1 / h_;
    acts_ = in_all(true);
    for (int step = 1; step <= substeps_; ++step) {
      left_ = 1 - static_cast<float>(step) / static_cast<float>(substeps_);
      integrate();
      for (size_t c = contact_count_; c-- > 0;) touch(contacts_[c], true);
      solve_all(true);
    }
    // After a blow, what is left of the error is taken out with no change of velocity.
    pace_ = 0;
    left_ = 0;
    Real slack = error_;
    for (int round = 0; round < max_repairs; ++round) {
      acts_ = acts_ && error_ > max_error * rig_.size;
      if (!any(acts_)) break;
      for (size_t b = 0; b < count_; ++b)
        bodies_[b].q = select(acts_, renormalized(bodies_[b].q), bodies_[b].q);
      solve_all(false);
      slack = select(acts_, error_, slack);
    }
    scatter(jobs_, [](const detail::RagdollJob& job) -> float& { return *job.slack; }, slack);
    for (size_t b = 0; b < count_; ++b) store_body(b);
  }

 private:
  /// Lengths are metres for a human. An error of over this is repaired, in at most so many rounds.
  /// A limit's error counts as at the end of the third.
  static constexpr float max_error = 0.003F, limit_lever = 0.15F;
  static constexpr int max_repairs = 20;
  /// The damping ratio of a muscle.
  static constexpr float muscle_damping = 0.65F;
  /// An overlap that a step begins with shrinks by this share of itself, and by no more than this.
  static constexpr float recovery_share = 0.25F, max_recovery = 0.002F;
  /// Limbs that are farther apart than this, and than they move in a step, are not tested.
  static constexpr float pair_margin = 0.03F;
  /// Limbs slide on one another with this share of the friction.
  static constexpr float limb_friction = 0.4F;

  struct Body {
    Vector x, v, spin;
    Rotation q;
    /// One over its mass, and over its inertia.
    Real give, turn_give;
    /// That of its capsule, in the world.
    Vector axis;
    Vector anchor, low, high;
    Rotation target;
    /// The angular impulses of its muscle: for each radian from the target, for each radian that it
    /// turns, and at most.
    Real pull, brake, max_effort;
    /// Those for each radian that it turns, of its damping, and to stop it.
    Real drag, turn_mass;
  };
  struct Contact {
    size_t body;
    Mask active;
    Vector normal, velocity;
    Real along;
    /// How far along the normal the axis must be at the end, and how much less at the start.
    Real offset, lead;
  };
  struct Pair {
    size_t a, b;
    Mask near;
    Real distance, lead;
  };
  struct Nearest {
    Vector on_a, on_b, gap;
  };

  static SINEW_INLINE Rotation renormalized(const Rotation& q) { return q * (1 / sqrt(dot(q, q))); }
  static SINEW_INLINE Rotation turned(const Rotation& q, const Vector& angle) {
    const Vector half = angle * 0.5F;
    return {q.w - dot(half, q.v), q.v + half * q.w + cross(half, q.v)};
  }
  SINEW_INLINE void turn(Body& body, const Vector& impulse) const {
    const Vector angle = impulse * body.turn_give;
    body.q = turned(body.q, angle);
    body.spin = body.spin + angle * pace_;
  }
  SINEW_INLINE void push(Body& body, const Vector& arm, const Vector& impulse) const {
    const Vector shift = impulse * body.give;
    body.x = body.x + shift;
    body.v = body.v + shift * pace_;
    turn(body, cross(arm, impulse));
  }
  /// Returns how far a point moves along `way` for an impulse of `way`, times the length of that.
  static SINEW_INLINE Real give_along(const Body& body, const Vector& arm, const Vector& way) {
    const Vector lever = cross(arm, way);
    return body.give * dot(way, way) + body.turn_give * dot(lever, lever);
  }
  static SINEW_INLINE Vector velocity_at(const Body& body, const Vector& arm) {
    return body.v + cross(body.spin, arm);
  }
  SINEW_INLINE Real recovery_of(Real overlap) const {
    return min(overlap * recovery_share, max_recovery * rig_.size);
  }

  void load_body(size_t b) {
    using Job = detail::RagdollJob;
    const detail::Link& link = rig_.links[b];
    Body& body = bodies_[b];
    body.x = gather(jobs_, [b](const Job& job) { return job.limbs[b].motion.position; });
    body.q = gather(jobs_, [b](const Job& job) { return job.limbs[b].motion.rotation; });
    body.v = gather(jobs_, [b](const Job& job) { return job.limbs[b].motion.velocity; });
    body.spin = gather(jobs_, [b](const Job& job) { return job.limbs[b].motion.spin; });
    body.anchor = gather(jobs_, [b](const Job& job) { return job.limbs[b].anchor; });
    body.low = gather(jobs_, [b](const Job& job) { return job.limbs[b].low; });
    body.high = gather(jobs_, [b](const Job& job) { return job.limbs[b].high; });
    body.target = gather(jobs_, [b](const Job& job) { return job.limbs[b].target; });
    const Mask moves = b > 0 ? in_all(true) : free_;
    body.give = select(moves, 1 / link.mass, 0);
    body.turn_give = select(moves, 1 / link.inertia, 0);
    body.axis = body.q * splat(link.axis);
  }

  void load_contact(size_t b, size_t c) {
    LaneContacts own{jobs_, b, c};
    if (!own.any_active()) return;
    Contact& contact = contacts_[contact_count_++];
    contact.body = b;
    contact.active = own.read(&detail::RagdollContact::active);
    contact.normal = own.read(&detail::RagdollContact::normal);
    contact.velocity = own.read(&detail::RagdollContact::velocity);
    contact.along = own.read(&detail::RagdollContact::along);
    const Real offset =
        own.read(&detail::RagdollContact::offset) + rig_.links[b].radius * firmness_;
    const Real advance = dot(contact.normal, contact.velocity) * seconds_;
    const Real overlap = max(
        offset - advance - dot(contact.normal, bodies_[b].x + bodies_[b].axis * contact.along), 0);
    contact.offset = offset - overlap + recovery_of(overlap);
    contact.lead = advance + recovery_of(overlap);
  }

  /// One contact of each lane's ragdoll.
  struct LaneContacts {
    std::span<const detail::RagdollJob> jobs;
    size_t body, index;

    bool any_active() const {
      bool found = false;
      for (const detail::RagdollJob& job : jobs)
        found = found || job.limbs[body].contacts[index].active;
      return found;
    }
    template <class Field>
    SINEW_INLINE auto read(Field detail::RagdollContact::* field) const
        -> decltype(InLanes<Field>::read(nullptr)) {
      return gather(jobs, [this, field](const detail::RagdollJob& job) {
        return job.limbs[body].contacts[index].*field;
      });
    }
  };

  SINEW_INLINE Nearest nearest(size_t first, size_t second) const {
    const Body& a = bodies_[first];
    const Body& b = bodies_[second];
    const float reach_a = rig_.links[first].half_length;
    const float reach_b = rig_.links[second].half_length;
    const Vector apart = a.x - b.x;
    const Real cosine = dot(a.axis, b.axis);
    const Real along_a = dot(a.axis, apart);
    const Real along_b = dot(b.axis, apart);
    const Real guess =
        clamp((cosine * along_b - along_a) / max(1 - cosine * cosine, 1e-3F), -reach_a, reach_a);
    const Real t = clamp(along_b + cosine * guess, -reach_b, reach_b);
    const Vector on_a = a.axis * clamp(cosine * t - along_a, -reach_a, reach_a);
    const Vector on_b = b.axis * t;
    return {on_a, on_b, apart + on_a - on_b};
  }

  void load_pair(const detail::LinkPair& pair) {
    const Body& a = bodies_[pair.a];
    const Body& b = bodies_[pair.b];
    const auto [on_a, on_b, gap] = nearest(pair.a, pair.b);
    const Real apart = length(gap);
    const Real speed = length(velocity_at(a, on_a) - velocity_at(b, on_b));
    const Mask near = free_ && firmness_ == 1 &&
                      apart < pair.distance + pair_margin * rig_.size + speed * seconds_;
    if (!any(near)) return;
    const Real overlap = max(pair.distance - apart, 0);
    // Limbs that a joint holds together would push for ever, so a slight overlap stays.
    const Real recovery = recovery_of(max(overlap - 0.2F * pair.distance, 0));
    pairs_[pair_count_++] = {pair.a, pair.b, near, pair.distance - overlap + recovery, recovery};
  }

  void store_body(size_t b) const {
    using Job = detail::RagdollJob;
    const Body& body = bodies_[b];
    const Rotation q = renormalized(body.q);
    // Adding 0 gives each zero one sign, whatever corrections were skipped.
    const Vector zero{0, 0, 0};
    scatter(jobs_, [b](const Job& job) -> Vec3& { return job.result[b].position; }, body.x + zero);
    scatter(jobs_, [b](const Job& job) -> Vec3& { return job.result[b].velocity; }, body.v + zero);
    scatter(jobs_, [b](const Job& job) -> Vec3& { return job.result[b].spin; }, body.spin + zero);
    scatter(
        jobs_, [b](const Job& job) -> Quat& { return job.result[b].rotation; },
        Rotation{q.w + 0, q.v + zero});
  }

  void integrate() {
    for (size_t b = 0; b < count_; ++b) {
      Body& body = bodies_[b];
      body.v.y = body.v.y - select(body.give > 0, gravity_ * h_, 0);
      body.x = body.x + body.v * h_;
      body.q = renormalized(turned(body.q, body.spin * h_));
    }
  }

  /// The joints are taken inward and then outward. A sweep in one direction is not symmetric, and
  /// feeds vibrations where masses differ much. The world has the last word.
  void solve_all(bool moving) {
    for (size_t i = rig_.order.size(); i-- > 0;) join(rig_.order[i]);
    for (size_t i = rig_.order.size(); i-- > 0;) limit(rig_.order[i], moving);
    error_ = 0;
    for (const size_t b : rig_.order) limit(b, false);
    for (const size_t b : rig_.order) join(b);
    for (size_t b = 0; b < count_; ++b) bodies_[b].axis = bodies_[b].q * splat(rig_.links[b].axis);
    for (size_t p = 0; p < pair_count_; ++p) part(pairs_[p], moving);
    for (size_t c = 0; c < contact_count_; ++c) touch(contacts_[c], moving);
  }

  /// Keeps a joint within its limits, and adds its muscle and its damping.
  SINEW_INLINE void limit(size_t b, bool moving) {
    Body& body = bodies_[b];
    Body& parent = bodies_[rig_.links[b].parent];
    const Rotation frame = parent.q * splat(rig_.links[b].frame);
    const Rotation now = short_way(conjugate(frame) * body.q);
    const Vector tangents = tangents_of(now);
    const Vector held = clamp(tangents, body.low, body.high);
    const Mask outside =
        acts_ && !(held.x == tangents.x && held.y == tangents.y && held.z == tangents.z);
    if (!moving && !any(outside)) return;
    Vector own{0, 0, 0};
    if (any(outside)) {
      const Vector angle = turn_for(tangents, held - tangents) * select(outside, 1, 0);
      error_ =
          max(error_, (abs(angle.x) + abs(angle.y) + abs(angle.z)) * (limit_lever * rig_.size));
      own = angle * body.turn_mass;
    }
    Vector impulse = frame * own;
    if (moving) {
      const Vector slip = (parent.spin - body.spin) * h_;
      const Vector pull = frame * short_way(body.target * conjugate(now)).v * (2 * body.pull);
      impulse = impulse + clamp(pull + slip * body.brake, body.max_effort) + slip * body.drag;
    }
    turn(body, impulse);
    turn(parent, -impulse);
  }

  /// Brings the two sides of a joint together, by the inverse of their 3 by 3 mobility.
  SINEW_INLINE void join(size_t b) {
    Body& body = bodies_[b];
    Body& parent = bodies_[rig_.links[b].parent];
    const Vector r = body.q * splat(rig_.links[b].pivot);
    const Vector s = parent.q * body.anchor;
    const Vector gap = (parent.x + s) - (body.x + r);
    error_ = max(error_, abs(gap.x) + abs(gap.y) + abs(gap.z));
    const Vector ri = r * body.turn_give;
    const Vector si = s * parent.turn_give;
    const Real sum = body.give + parent.give + dot(r, ri) + dot(s, si);
    const Vector x = Vector{sum, 0, 0} - r * ri.x - s * si.x;
    const Vector y{x.y, sum - r.y * ri.y - s.y * si.y, -r.z * ri.y - s.z * si.y};
    const Vector z{x.z, y.z, sum - r.z * ri.z - s.z * si.z};
    const Vector first = cross(y, z);
    const Vector impulse = Vector{dot(first, gap), dot(cross(z, x), gap), dot(cross(x, y), gap)} *
                           select(acts_, 1 / dot(x, first), 0);
    push(body, r, impulse);
    push(parent, s, -impulse);
  }

  /// Returns the share of a slip that friction takes as its impulse.
  static SINEW_INLINE Real braking(const Vector& slip, Real give, Real max_impulse) {
    const Real squared = dot(slip, slip);
    return select(squared > 1e-24F, min(squared / give, max_impulse / sqrt(squared)), 0);
  }

  SINEW_INLINE void part(const Pair& pair, bool moving) {
    const auto [on_a, on_b, gap] = nearest(pair.a, pair.b);
    const Real wanted = pair.distance - pair.lead * left_;
    const Real squared = dot(gap, gap);
    const Mask touches =
        acts_ && pair.near && squared < wanted * wanted && squared > 1e-4F * wanted * wanted;
    if (!any(touches)) return;
    Body& a = bodies_[pair.a];
    Body& b = bodies_[pair.b];
    const Real apart = sqrt(squared);
    const Vector normal = gap * select(touches, 1 / apart, 0);
    const Vector r = on_a - gap * 0.5F;
    const Vector s = on_b + gap * 0.5F;
    const Real pressure = select(
        touches, (wanted - apart) / (give_along(a, r, normal) + give_along(b, s, normal)), 0);
    Vector impulse = normal * pressure;
    if (moving) {
      const Vector slip = across(velocity_at(a, r) - velocity_at(b, s), normal) * h_;
      impulse = impulse - slip * braking(slip, give_along(a, r, slip) + give_along(b, s, slip),
                                         pressure * friction_ * limb_friction);
    }
    push(a, r, impulse);
    push(b, s, -impulse);
  }

  SINEW_INLINE void touch(const Contact& contact, bool moving) {
    Body& body = bodies_[contact.body];
    const Vector& normal = contact.normal;
    const detail::Link& link = rig_.links[contact.body];
    const Vector on_axis = body.q * splat(link.axis) * contact.along;
    const Real depth = contact.offset - contact.lead * left_ - dot(normal, body.x + on_axis);
    const Mask touches = acts_ && contact.active && depth > 0;
    if (!any(touches)) return;
    error_ = max(error_, select(touches, depth, 0));
    const Vector arm = on_axis - normal * link.radius;
    const Real pressure = select(touches, depth / give_along(body, arm, normal), 0);
    push(body, arm, normal * pressure);
    if (!moving) return;
    turn(body, clamp(body.spin * (h_ * -link.inertia), pressure * rolling_));
    const Vector slip = across(velocity_at(body, arm) - contact.velocity, normal) * h_;
    push(body, arm, slip * -braking(slip, give_along(body, arm, slip), pressure * friction_));
  }

  const detail::RagdollRig& rig_;
  std::span<const detail::RagdollJob> jobs_;
  int substeps_;
  size_t count_;
  size_t contact_count_ = 0;
  size_t pair_count_ = 0;
  /// The share of the step that is still to come.
  float left_ = 1;
  /// The seconds of the step and of a substep, and the velocity that a correction of 1 gives.
  Real seconds_, h_, pace_;
  Real friction_, rolling_, gravity_, firmness_;
  /// The largest that the last round met.
  Real error_;
  Mask free_, acts_;
  std::array<Body, max_ragdoll_bodies> bodies_;
  std::array<Contact, max_ragdoll_bodies * detail::contacts_per_body> contacts_;
  std::array<Pair, max_ragdoll_bodies*(max_ragdoll_bodies - 1) / 2> pairs_;
};

inline void solve_ragdolls(const detail::RagdollRig& rig, std::span<const detail::RagdollJob> jobs,
                           int substeps) {
  RagdollLanes(rig, jobs, substeps).run();
}

}  // namespace sinew::lanes::SINEW_LANES
SINEW_LANES_END();

#endif
