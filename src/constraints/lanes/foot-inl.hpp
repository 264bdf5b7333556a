// Included once for each width of lanes.
#if defined(SINEW_CONSTRAINTS_FOOT_INL) == defined(SINEW_LANES_TOGGLE)
#ifdef SINEW_CONSTRAINTS_FOOT_INL
#undef SINEW_CONSTRAINTS_FOOT_INL
#else
#define SINEW_CONSTRAINTS_FOOT_INL
#endif

#include "constraints/lanes/legs-inl.hpp"
#include "constraints/lanes/poses-inl.hpp"

/// One foot of foot IK: its lock, and the ground that it is put on.
SINEW_LANES_BEGIN();
namespace sinew::lanes::SINEW_LANES {

/// The half-life in which a sole takes the ground's slope.
inline constexpr float slope_half_life = 0.03F;
/// A foot that has left a step comes down no faster than this, in legs a second.
inline constexpr float max_drop_speed = 2.5F;
/// The ground is asked for where the sole will be after these many seconds.
inline constexpr std::array<float, 3> probe_seconds{0.035F, 0.07F, 0.12F};
/// It is asked under the ball, the heel and the tip too.
static_assert(detail::probes_per_foot == 3 + probe_seconds.size());

/// What all the feet of a group stand in.
struct Footing {
  Mask acts, locks, has_ground;
  Real weight, seconds;
  Matrix placement, to_model;
  Real scale;
};

SINEW_INLINE Real length_of(const Poses& poses, const Leg& leg) {
  const auto [hip, knee, ankle] = leg.joints;
  const Vector lowest = poses.position(ankle);
  return distance(poses.position(hip), poses.position(knee)) +
         distance(poses.position(knee), lowest);
}

/// Where an ankle is to go, in model space.
struct AnkleGoal {
  Vector position;
  Rotation rotation;
};

/// A `FootState` in each lane, as it goes through one step: `follow_clip`, `stand` and `save`.
class Foot {
 public:
  /// Loads the state, and moves the lock on to where the pose has the foot over flat ground.
  void follow_clip(const Poses& poses, const Footing& footing,
                   std::span<const detail::FeetJob> jobs, size_t index) {
    const Leg& leg = jobs[0].legs[index];
    const size_t ankle = leg.joints[2];
    const size_t toe = leg.toe.value_or(ankle);
    const Transform& toe_at_rest = poses.skeleton().rest_in_model(toe);
    const Transform& ankle_at_rest = poses.skeleton().rest_in_model(ankle);
    toe_ = poses.position(toe);
    ankle_ = {poses.position(ankle), poses.rotation(ankle)};
    leg_ = footing.scale * length_of(poses, leg);
    lift_ = footing.scale * (toe_.y - toe_at_rest.translation.y);
    const Vector ball = point_by(footing.placement, toe_);
    load(jobs, index, ball);

    const Mask timed = footing.seconds > 0;
    const Vector slipped = lock_.offset();
    hold(footing.locks && timed, ball, footing.seconds);
    shift_ = select(footing.locks, lock_.offset(), splat(Vec3{0}));
    moved_ = horizontal(ball - last_) + shift_ - slipped;
    last_ = select(timed, ball, last_);
    if (!any(footing.has_ground)) return;

    const Vec3 to_toe = glm::conjugate(ankle_at_rest.rotation) *
                        (toe_at_rest.translation - ankle_at_rest.translation);
    const Vector ahead = horizontal(vector_by(footing.placement, ankle_.rotation * splat(to_toe)));
    const Vector to_heel = horizontal(point_by(footing.placement, ankle_.position) - ball) * 1.5F;
    const Vector to_tip = normalize_or(ahead, splat(Vec3{0})) * (0.1F * leg_);
    const Vector velocity = select(timed, moved_ * (1 / footing.seconds), splat(Vec3{0}));
    const Vector leading = select(dot(velocity, to_tip) >= 0, to_tip, to_heel);
    under_ = Vector{ball.x, footing.placement.translation.y, ball.z} + shift_;
    offsets_ = {splat(Vec3{0}), to_heel, to_tip};
    for (size_t i = 0; i < probe_seconds.size(); ++i)
      offsets_[3 + i] = leading + velocity * probe_seconds[i];
  }

  /// Returns a point at which the foot needs to know the ground.
  SINEW_INLINE Vector probe(size_t index) const { return under_ + offsets_[index]; }

  /// The ground at each probe, and its normal at the first.
  struct Answers {
    std::array<Real, detail::probes_per_foot> heights;
    Vector normal;
  };

  AnkleGoal stand(const Footing& footing, const Answers& answers) {
    const Real floor = footing.placement.translation.y;
    if (any(footing.has_ground)) find_ground(answers, footing.seconds);
    ground_ = select(footing.has_ground, ground_, floor);
    normal_ = select(footing.has_ground, normal_, splat(y_axis));
    // The foot tips about the point of the ground that is under its ball.
    const Vector up = normalize_or(vector_by(footing.to_model, normal_), splat(y_axis));
    const Rotation tilt = part_of(rotation_between(splat(y_axis), up), footing.weight);
    const Vector pivot = horizontal(toe_);
    const Vector offset =
        vector_by(footing.to_model, {shift_.x, ground_ - floor, shift_.z}) * footing.weight;
    return {pivot + offset + tilt * (ankle_.position - pivot), tilt * ankle_.rotation};
  }

  /// Returns how far a goal is above where the pose has the ankle.
  SINEW_INLINE Real rise_to(const AnkleGoal& goal) const {
    return goal.position.y - ankle_.position.y;
  }
  SINEW_INLINE Mask was_started() const { return started_; }

  void save(std::span<const detail::FeetJob> jobs, size_t index) const {
    for (const detail::FeetJob& job : jobs) job.states[index].started = true;
    scatter(jobs, Field{index, &FootState::locked}, locked_);
    scatter(jobs, Field{index, &FootState::last}, last_);
    scatter(jobs, Field{index, &FootState::ground}, ground_);
    scatter(jobs, Field{index, &FootState::normal}, normal_);
    scatter(jobs, Slip{index, 0}, lock_.x);
    scatter(jobs, Slip{index, 1}, lock_.z);
  }

 private:
  template <class T>
  struct Field {
    SINEW_INLINE Field(size_t foot, T FootState::* pointer) : index(foot), member(pointer) {}
    T& operator()(const detail::FeetJob& job) const { return job.states[index].*member; }
    size_t index;
    T FootState::* member;
  };
  struct Slip {
    Damped& operator()(const detail::FeetJob& job) const { return job.states[index].slip[axis]; }
    size_t index, axis;
  };

  /// A foot that has jumped a long way starts afresh.
  SINEW_INLINE void load(std::span<const detail::FeetJob> jobs, size_t index, const Vector& ball) {
    last_ = gather(jobs, Field{index, &FootState::last});
    started_ = gather(jobs, Field{index, &FootState::started}) && distance(ball, last_) <= 2 * leg_;
    last_ = select(started_, last_, ball);
    locked_ = started_ && gather(jobs, Field{index, &FootState::locked});
    ground_ = gather(jobs, Field{index, &FootState::ground});
    normal_ = gather(jobs, Field{index, &FootState::normal});
    lock_ = {select(started_, gather(jobs, Slip{index, 0}), Spring{0, 0}),
             select(started_, gather(jobs, Slip{index, 1}), Spring{0, 0})};
  }

  /// Works out how far the foot is held from `at`, where the clip has it.
  SINEW_INLINE void hold(Mask mask, const Vector& at, Real seconds) {
    if (!any(mask)) return;
    const Vector moved = horizontal(at - last_);
    const Mask locks = seems_planted(locked_, lift_ / leg_, length(moved) / (seconds * leg_),
                                     length(lock_.offset()) / leg_);
    // It is held from the step after the one in which it lands.
    const Mask held = locked_ && locks;
    FootLock holding = lock_;
    FootLock free = lock_;
    if (any(held)) holding.hold(moved, seconds);
    if (any(!held)) free.release(splat(Vec3{0}), splat(Vec3{0}), free_foot_horizon, seconds);
    lock_ = {select(mask, select(held, holding.x, free.x), lock_.x),
             select(mask, select(held, holding.z, free.z), lock_.z)};
    locked_ = (mask && locks) || (!mask && locked_);
  }

  /// Moves the foot's ground toward the highest step that the sole is over, or soon will be. On one
  /// plane it is exactly that plane.
  SINEW_INLINE void find_ground(const Answers& answers, Real seconds) {
    const Real under = answers.heights[0];
    const Vector normal = normalize_or(answers.normal, splat(y_axis));
    // A wall is no step, and what the clip lifts the foot over needs no more room.
    const auto needs = [&](size_t probe, const Real& spare) SINEW_LANES_LAMBDA {
      const Real step = answers.heights[probe] - under - rise_over(normal, offsets_[probe]);
      return select(step > 1e-3F * leg_ && step < leg_, under + step - spare, under);
    };
    const Real now = max(needs(1, 0), needs(2, 0));
    ground_ = select(started_, ground_, now);
    normal_ = select(started_, normal_, normal);
    const Real carried = ground_ + rise_over(normal, moved_);
    Real height = max(now, carried - max_drop_speed * leg_ * seconds);
    for (size_t i = 0; i < probe_seconds.size(); ++i) {
      const Real later = needs(3 + i, max(lift_, 0) * 0.5F);
      height = select(later > now,
                      max(height, mix(carried, later, min(seconds * (1.5F / probe_seconds[i]), 1))),
                      height);
    }
    ground_ = select(seconds > 0, height, ground_);
    normal_ =
        select(seconds > 0,
               normalize_or(normal + (normal_ - normal) * decay(slope_half_life, seconds), normal),
               normal_);
  }

  // The fields of `FootState`.
  Vector last_, normal_;
  Real ground_;
  FootLock lock_;

  /// The pose, in model space.
  Vector toe_;
  AnkleGoal ankle_;
  /// The rest is in the world: the length of the leg, and the height of the ball.
  Real leg_, lift_;
  /// How far the lock holds the foot from the clip's, and how far it has moved in this step.
  Vector shift_, moved_;
  /// The point under the ball, and the way from there to each probe.
  Vector under_;
  std::array<Vector, detail::probes_per_foot> offsets_;

  Mask started_, locked_;
};

}  // namespace sinew::lanes::SINEW_LANES
SINEW_LANES_END();

#endif
