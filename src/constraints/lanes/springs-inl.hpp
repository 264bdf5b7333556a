// Included once for each width of lanes.
#if defined(SINEW_CONSTRAINTS_SPRINGS_INL) == defined(SINEW_LANES_TOGGLE)
#ifdef SINEW_CONSTRAINTS_SPRINGS_INL
#undef SINEW_CONSTRAINTS_SPRINGS_INL
#else
#define SINEW_CONSTRAINTS_SPRINGS_INL
#endif

#include "constraints/lanes/poses-inl.hpp"

/// Spring bones.
SINEW_LANES_BEGIN();
namespace sinew::lanes::SINEW_LANES {

/// A tip whose goal goes farther than this in one step has jumped, and comes along. In metres.
inline constexpr float max_tip_travel = 1;

/// What moves a tip.
struct Forces {
  /// The frequency of its spring, in radians a second.
  Real omega;
  /// The shares of a velocity that are lost each second: that relative to the pose, and that
  /// through the air.
  Real damping, drag;
  Vector gravity;
};

/// A bone as it swings, in model space.
struct Swung {
  Vector root;
  /// It is of unit length.
  Vector way;
  Real span, radius;
  /// It points away from the last collider that the bone touched, or is zero.
  Vector contact = splat(Vec3{0});

  /// Turns it by the least that takes its tip out of a collider. Returns where it was inside.
  SINEW_INLINE Mask avoid(Mask mask, const BoneCollider& collider, const Matrix& matrix) {
    const Vector from = point_by(matrix, splat(collider.from));
    const bool sphere = collider.from == collider.to;
    const Vector axis = vector_by(matrix, splat(collider.to - collider.from));
    const auto nearest = [&](const Vector& point) SINEW_LANES_LAMBDA {
      return sphere ? from
                    : from + axis * clamp(dot(point - from, axis) / max(dot(axis, axis), 1e-20F), 0,
                                          1);
    };
    const Vector centre = nearest(root + way * span);
    const Real depth = distance(root + way * span, centre);
    const Real size = collider.radius * largest_scale(matrix) + radius;
    if (!any(mask && depth < size)) return in_all(false);
    const Real reach = min(size, distance(root, nearest(root)));
    // A sphere of a kilometre stands in for a plane, so the slack goes by the bone.
    const Mask inside = mask && depth < reach - max(1e-4F * min(reach, span), 2e-7F * reach);
    if (!any(inside)) return inside;
    // The tip goes to the circle where its own sphere meets the collider's.
    const Real apart = distance(root, centre);
    const Vector toward = (centre - root) * (1 / apart);
    const Real cosine =
        clamp((span * span + (apart - reach) * (apart + reach)) / (2 * span * apart), -1, 1);
    const Vector aside = normalize_or_else(across(way, toward), [&]() SINEW_LANES_LAMBDA {
      return normalize(cross(toward, select(abs(toward.x) < 0.9F, splat(x_axis), splat(y_axis))));
    });
    way = select(inside, toward * cosine + aside * sqrt(1 - cosine * cosine), way);
    contact = select(inside, normalize_or(root + way * span - centre, splat(Vec3{0})), contact);
    return inside;
  }
};

/// The matrices between model space and the space in which a tip swings.
struct TipSpace {
  Matrix from_model, to_model;
};

/// A `BoneTip` in each lane, as it goes through one step.
class Tip {
 public:
  template <class Job>
  SINEW_INLINE Tip(std::span<const Job> jobs, size_t index)
      : position_(gather(jobs, [=](const Job& job) { return job.tips[index].position; })),
        velocity_(gather(jobs, [=](const Job& job) { return job.tips[index].velocity; })),
        goal_(gather(jobs, [=](const Job& job) { return job.tips[index].goal; })),
        carried_(splat(Vec3{0})),
        started_(gather(jobs, [=](const Job& job) { return job.tips[index].started; })) {}

  template <class Job>
  SINEW_INLINE void save(std::span<const Job> jobs, size_t index) const {
    for (const Job& job : jobs) job.tips[index].started = true;
    scatter(jobs, [=](const Job& job) -> Vec3& { return job.tips[index].position; }, position_);
    scatter(jobs, [=](const Job& job) -> Vec3& { return job.tips[index].velocity; }, velocity_);
    scatter(jobs, [=](const Job& job) -> Vec3& { return job.tips[index].goal; }, goal_);
  }

  /// Integrates by implicit Euler, relative to the goal, in short steps so that it takes little of
  /// the swing.
  SINEW_INLINE void swing(const Vector& goal, const Forces& forces, Real whole_seconds) {
    const Mask goes_on = started_ && distance(goal, goal_) < max_tip_travel;
    position_ = select(goes_on, position_, goal);
    velocity_ = select(goes_on, velocity_, splat(Vec3{0}));
    goal_ = select(goes_on, goal_, goal);
    const Mask timed = whole_seconds > 1e-6F;
    const Real seconds = min(whole_seconds, 1);
    constexpr int steps = 8;
    const Real h = seconds * (1.0F / steps);
    const Real stiffness = forces.omega * forces.omega;
    const Real kept = 1 / (1 + h * (forces.damping + forces.drag) + h * h * stiffness);
    carried_ = select(timed, (goal - goal_) * (1 / seconds), carried_);
    const Vector pull = (forces.gravity - carried_ * forces.drag) * (h * kept);
    const Real spring = stiffness * h * kept;
    Vector offset = position_ - goal_;
    Vector velocity = velocity_ - carried_;
    for (int step = 0; step < steps; ++step) {
      velocity = (velocity * kept + pull) - offset * spring;
      offset = offset + velocity * h;
    }
    position_ = select(timed, goal + offset, position_);
    velocity_ = select(timed, velocity + carried_, velocity_);
    goal_ = select(timed, goal, goal_);
  }

  /// Puts the tip back at its bone's length and outside the colliders, and returns the turn that
  /// takes the bone there. All is in model space. `collider(i)` gives each of `count` colliders.
  template <class Collider>
  SINEW_INLINE Rotation settle(const Poses& poses, Mask acts, const Vector& root,
                               const Vector& goal, Real radius, const TipSpace& space, size_t count,
                               Collider collider) {
    const Vector placed_root = point_by(space.from_model, root);
    const Vector placed_bone = vector_by(space.from_model, goal - root);
    const Vector way = normalize_or_else(position_ - placed_root, [&]() SINEW_LANES_LAMBDA {
      return normalize_or(placed_bone, splat(y_axis));
    });
    position_ = placed_root + way * length(placed_bone);

    Swung bone{root, normalize_or(vector_by(space.to_model, way), splat(y_axis)),
               distance(root, goal), radius};
    // Leaving one collider can enter another.
    constexpr int max_rounds = 4;
    Mask going = acts && bone.span > 1e-6F;
    for (int round = 0; round < max_rounds && any(going); ++round) {
      Mask touched = in_all(false);
      for (size_t c = 0; c < count; ++c)
        touched = bone.avoid(going, collider(c), poses.matrix(collider(c).joint)) || touched;
      going = touched;
    }
    if (const Mask pushed = dot(bone.contact, bone.contact) > 0; any(pushed)) {
      position_ =
          select(pushed, point_by(space.from_model, root + bone.way * bone.span), position_);
      const Vector normal = normalize_or(vector_by(space.from_model, bone.contact), splat(Vec3{0}));
      velocity_ =
          select(pushed, velocity_ - normal * min(dot(velocity_ - carried_, normal), 0), velocity_);
    }
    return rotation_between(normalize_or(goal - root, bone.way), bone.way);
  }

 private:
  Vector position_, velocity_, goal_;
  /// The velocity of the goal.
  Vector carried_;
  Mask started_;
};

inline void solve_spring_bones(detail::PoseGroup& group,
                               std::span<const detail::SpringsJob<SpringBones>> jobs) {
  using Job = detail::SpringsJob<SpringBones>;
  const Poses poses(group);
  const Effect effect = effect_of(jobs);
  if (!any(effect.acts)) return;
  const std::span<const size_t> joints = jobs[0].joints;
  const std::span<const BoneCollider> colliders = jobs[0].colliders;
  const Matrix placement = gather(jobs, &Job::placement);
  const TipSpace space{placement, inverse(placement)};
  const auto usable = [](const Real& number)
                          SINEW_LANES_LAMBDA { return select(number > 0, min(number, 1e6F), 0); };
  const Real omega = 2 * pi * usable(gather(jobs, &Job::frequency));
  const Forces forces{omega, 2 * omega * usable(gather(jobs, &Job::damping)), 0,
                      gather(jobs, &Job::gravity)};
  const Real radius = gather(jobs, &Job::radius);
  const Real seconds = gather(jobs, &Job::seconds);
  for (size_t i = 0; i + 1 < joints.size(); ++i) {
    const Vector goal = poses.position(joints[i + 1]);
    Tip tip(jobs, i);
    tip.swing(point_by(placement, goal), forces, seconds);
    const Rotation turn =
        tip.settle(poses, effect.acts, poses.position(joints[i]), goal, radius, space,
                   colliders.size(), [&](size_t c) -> const BoneCollider& { return colliders[c]; });
    tip.save(jobs, i);
    poses.turn(effect.acts, joints.subspan(i), part_of(turn, effect.weight));
  }
}

/// VRM adds to a tip's speed and takes a share of it at each step. These are the same rates.
SINEW_INLINE Forces forces_of(const SpringJoint& spring, Real span, const Vector& gravity) {
  constexpr float steps_a_second = 60;
  const float drag = std::clamp(spring.drag, 0.0F, 1.0F);
  // The implicit steps of `swing` lose a little themselves, and VRM's have no inertia at a drag
  // of 1.
  const float rate = steps_a_second / (1 - drag / 2);
  return {sqrt(rate * std::max(spring.stiffness, 0.0F) / max(span, 1e-4F)), 0, rate * drag,
          gravity * rate};
}

inline void solve_avatar_springs(detail::PoseGroup& group,
                                 std::span<const detail::SpringsJob<AvatarSprings>> jobs) {
  using Job = detail::SpringsJob<AvatarSprings>;
  const Poses poses(group);
  const Effect effect = effect_of(jobs);
  if (!any(effect.acts)) return;
  const Avatar& avatar = jobs[0].avatar;
  const Matrix placement = gather(jobs, &Job::placement);
  const TipSpace world{placement, inverse(placement)};
  const Axes upright = axes_of(placement);
  const Real scale = largest_scale(placement);
  const Real seconds = gather(jobs, &Job::seconds);
  for (size_t s = 0; s < avatar.springs.size(); ++s) {
    const SpringJoint& spring = avatar.springs[s];
    TipSpace space = world;
    const Vector down = splat(spring.gravity);
    Vector gravity = down * scale;
    if (spring.centre) {
      const Matrix centre = poses.matrix(*spring.centre);
      const Axes axes = axes_of(centre);
      space = {from_inverse_rows(axes.x, axes.y, axes.z, centre.translation),
               {axes.x, axes.y, axes.z, centre.translation}};
      gravity = vector_by(space.from_model,
                          {dot(upright.x, down), dot(upright.y, down), dot(upright.z, down)});
    }
    const Matrix matrix = poses.matrix(spring.joint);
    const Vector goal = point_by(matrix, splat(spring.tip));
    Tip tip(jobs, s);
    tip.swing(point_by(space.from_model, goal),
              forces_of(spring, distance(goal, matrix.translation), gravity), seconds);
    const Rotation turn = tip.settle(
        poses, effect.acts, matrix.translation, goal, spring.radius * largest_scale(matrix), space,
        spring.colliders.size(),
        [&](size_t c) -> const BoneCollider& { return avatar.colliders[spring.colliders[c]]; });
    tip.save(jobs, s);
    poses.turn(effect.acts, spring.joint, part_of(turn, effect.weight));
  }
}

}  // namespace sinew::lanes::SINEW_LANES
SINEW_LANES_END();

#endif
