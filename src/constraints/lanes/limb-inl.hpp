// Included once for each width of lanes.
#if defined(SINEW_CONSTRAINTS_LIMB_INL) == defined(SINEW_LANES_TOGGLE)
#ifdef SINEW_CONSTRAINTS_LIMB_INL
#undef SINEW_CONSTRAINTS_LIMB_INL
#else
#define SINEW_CONSTRAINTS_LIMB_INL
#endif

#include "constraints/lanes/poses-inl.hpp"
#include "constraints/lanes/turns-inl.hpp"

/// Two-bone IK, holding and copying.
SINEW_LANES_BEGIN();
namespace sinew::lanes::SINEW_LANES {

/// A `TwoBoneIk` in each lane.
struct LimbGoal {
  Vector target;
  /// It is not finite where there is none.
  Vector pole = splat(Vec3{HUGE_VALF});
  Real softness = 0;
  Real weight = 1;
};

/// What may be known of a limb beyond its joints, in model space.
struct LimbShape {
  /// The point that is to reach the target.
  Vector tip;
  /// The axis that it bends about when it is nearly straight.
  Vector hinge;
  /// Whether it only ever bends that way.
  bool one_way;
};

SINEW_INLINE Real soften(Real distance, Real length, Real softness) {
  const Real band = length * clamp(softness, 0, 1);
  const Real into = distance - (length - band);
  const Mask soft = band > 0 && into > 0;
  if (!any(soft)) return distance;
  return select(soft, length - band * exp(-into / band), distance);
}

/// A limb that is nearly straight bends on the way that it does. One that is quite straight bends
/// toward the pole, or else forward as a knee does. `line` is the way from its top to its end.
inline Vector hinge_of_straight_limb(const Poses& poses, size_t top, const Vector& upper,
                                     const Vector& line, Real span, const Vector& pole) {
  Vector out = across(across(upper, line), line);
  const Mask shows = length(out) > 2e-6F * span;
  if (any(!shows)) {
    const Vector hint = select(is_finite(pole), pole, poses.turn_from_rest(top) * splat(z_axis));
    out = select(shows, out, normalize_or(across(across(hint, line), line), any_across(line)));
  }
  return normalize(cross(normalize(out), line));
}

inline void reach(const Poses& poses, Mask acts, const std::array<size_t, 3>& joints,
                  const LimbGoal& limb, const LimbShape* shape = nullptr) {
  acts = acts && is_finite(limb.target);
  if (!any(acts)) return;
  const auto [top, middle, end] = joints;
  const Vector tip = shape != nullptr ? shape->tip : poses.position(end);
  const Vector root = poses.position(top);
  const Vector upper = poses.position(middle) - root;
  const Vector lower = tip - poses.position(middle);
  const Real a = length(upper);
  const Real b = length(lower);
  const Vector goal = limb.target - root;
  const Vector pole = limb.pole - root;
  const Vector line = normalize_or_else(
      upper + lower, [&]() SINEW_LANES_LAMBDA { return normalize_or(upper, splat(y_axis)); });

  const Vector normal = cross(upper, lower);
  // Within about 14 degrees of straight, the bones say less and less about the way to bend.
  Vector axis = normal;
  if (shape != nullptr) {
    const Real backward = shape->one_way ? max(-dot(normal, shape->hinge), 0) : Real{0};
    axis =
        normal + across(shape->hinge, line) * max(0.25F * a * b - length(normal) + 2 * backward, 0);
  }
  const Real area = length(axis);
  const Mask bent = area > 0.02F * a * b;
  Vector hinge = axis * (1 / area);
  if (any(acts && !bent))
    hinge = select(bent, hinge, hinge_of_straight_limb(poses, top, upper, line, a + b, pole));

  // The bend undoes the limb's own angle, and adds the one that the law of cosines gives. Both are
  // halved for the quaternion, and in units of the limb's length so that nothing overflows.
  const Real unit = 1 / (a + b);
  const Real span = unit * mix(length(upper + lower),
                               min(soften(length(goal), a + b, limb.softness), a + b), limb.weight);
  const Real uneven = unit * (a - b);
  const SineCosine undo =
      halve(-dot(normal, hinge) * (unit * unit), dot(upper, lower) * (unit * unit));
  const SineCosine add{sqrt(max((1 - span) * (1 + span), 0)),
                       sqrt(max((span - uneven) * (span + uneven), 0))};
  const Rotation bend =
      select(a > 1e-6F * b && b > 1e-6F * a,
             normalize(Rotation{undo.cosine * add.cosine - undo.sine * add.sine,
                                hinge * (undo.sine * add.cosine + undo.cosine * add.sine)}),
             splat(no_rotation));

  const Rotation swing = part_of(turn_toward(line, goal), limb.weight);
  const Vector aim = swing * line;
  Rotation turn = swing * turn_toward(upper + bend * lower, line);
  // A pole on the line says nothing, and one near it only a little.
  const Vector aside = across(pole, aim);
  const Mask poled = is_finite(pole) && dot(aside, aside) > 1e-8F * dot(pole, pole);
  if (any(poled))
    turn = select(poled,
                  part_of(turn_about(aim, swing * cross(line, hinge), pole), limb.weight) * turn,
                  turn);
  const Mask uneven_scale = poses.turn_limb(acts, joints, bend, turn);
  if (!any(uneven_scale) || end == middle) [[likely]]
    return;
  const Vector reached = poses.position(end) - root;
  const Vector miss = cross(reached, aim) * unit;
  const Mask missed = uneven_scale && dot(miss, miss) > 1e-10F;
  if (any(missed)) poses.turn(missed, joints, turn_toward(reached, aim));
}

SINEW_INLINE void set_rotation(const Poses& poses, Mask acts, size_t joint,
                               const Rotation& rotation) {
  poses.turn(acts && is_finite(rotation), joint, rotation * conjugate(poses.rotation(joint)));
}

inline void solve_two_bone(detail::PoseGroup& group, std::span<const TwoBoneIk> jobs) {
  const Effect effect = effect_of(jobs);
  reach(Poses(group), effect.acts, jobs[0].joints,
        {gather(jobs, &TwoBoneIk::target), gather_optional(jobs, &TwoBoneIk::pole),
         gather(jobs, &TwoBoneIk::softness), effect.weight});
}

inline void solve_copy(detail::PoseGroup& group, std::span<const CopyTransform> jobs) {
  const Poses poses(group);
  const size_t joint = jobs[0].joint;
  const Effect effect = effect_of(jobs);
  const Vector position = gather_optional(jobs, &CopyTransform::position);
  if (const Mask moves = effect.acts && is_finite(position); any(moves))
    poses.shift(moves, joint, (position - poses.position(joint)) * effect.weight);
  const Rotation rotation = gather(jobs, [](const CopyTransform& job) {
    return job.rotation.value_or(Quat{HUGE_VALF, 0, 0, 0});
  });
  if (const Mask turns = effect.acts && is_finite(rotation); any(turns))
    poses.turn(turns, joint,
               part_of(normalize(rotation) * conjugate(poses.rotation(joint)), effect.weight));
}

/// A turn from the rest pose on the forearm, as a twist about the forearm and then a bend.
struct WristTurn {
  Real twist;
  Rotation bend;
};

inline WristTurn split_wrist_turn(const Rotation& turn, const Vector& forearm) {
  const Real twist = twist_angle(turn, forearm);
  return {twist, turn * axis_angle(forearm, -twist)};
}

/// Turns the hand toward a rotation in model space.
inline void turn_wrist(const Poses& poses, std::span<const Hold> jobs, const Effect& effect,
                       const Rotation& wanted) {
  const std::span<const size_t> joints = std::span(jobs[0].joints).subspan(1);
  const size_t forearm = joints[0];
  const size_t hand = joints[1];
  const Vector elbow = poses.position(forearm);
  const Vector bone = poses.position(hand) - elbow;
  const Vector axis = normalize_or(bone, splat(y_axis));
  const Rotation neutral =
      poses.turn_from_rest(forearm) * splat(poses.skeleton().rest_in_model(hand).rotation);
  const WristTurn own = split_wrist_turn(poses.rotation(hand) * conjugate(neutral), axis);
  const WristTurn whole = split_wrist_turn(wanted * conjugate(neutral), axis);
  const Real max_twist = gather(jobs, [](const Hold& job) { return job.wrist.max_twist; });
  const Real max_bend = gather(jobs, [](const Hold& job) { return job.wrist.max_bend; });
  // Bent right back, a hand has no twist to read.
  const Real legible = min(4 * (1 - angle_of(whole.bend) * (1 / pi)), 1);
  const Real twist = mix(own.twist, legible * restrain(whole.twist, max_twist), effect.weight);
  const Rotation goal = slerp(own.bend, restrain(whole.bend, max_bend), effect.weight) *
                        axis_angle(axis, twist) * neutral;

  const Real added = twist - own.twist;
  const Real share =
      clamp(gather(jobs, [](const Hold& job) { return job.wrist.forearm_share; }), 0, 1);
  poses.turn(effect.acts, joints, axis_angle(axis, added * share));
  const std::span<const size_t> twist_joints = jobs[0].wrist.twist_joints;
  std::array<Rotation, max_chain_length> rotations;
  for (size_t i = 0; i < twist_joints.size(); ++i) rotations[i] = poses.rotation(twist_joints[i]);
  for (size_t i = 0; i < twist_joints.size(); ++i) {
    const Real along =
        dot(poses.position(twist_joints[i]) - elbow, axis) / max(length(bone), 1e-9F);
    set_rotation(poses, effect.acts, twist_joints[i],
                 axis_angle(axis, added * (1 - share) * clamp(along, 0, 1)) * rotations[i]);
  }
  set_rotation(poses, effect.acts, hand, goal);
}

inline void solve_hold(detail::PoseGroup& group, std::span<const Hold> jobs) {
  const Poses poses(group);
  const Vector target = gather(jobs, [](const Hold& job) { return job.target.translation; });
  const Rotation facing = gather(jobs, [](const Hold& job) { return job.target.rotation; });
  Effect effect = effect_of(jobs);
  effect.acts = effect.acts && is_finite(target) && is_finite(facing);
  if (!any(effect.acts)) return;
  const std::array<size_t, 3>& joints = jobs[0].joints;
  const Vector in_hand = gather(jobs, [](const Hold& job) { return job.in_hand.translation; });
  const auto to_grip = [&]() SINEW_LANES_LAMBDA { return poses.rotation(joints[2]) * in_hand; };
  const Vector goal =
      (poses.position(joints[2]) + to_grip()) * (1 - effect.weight) + target * effect.weight;
  const Vector pole = gather_optional(jobs, &Hold::pole);
  reach(poses, effect.acts && is_finite(pole), joints,
        {target - to_grip(), pole, 0, effect.weight});
  reach(poses, effect.acts, joints, {goal - to_grip()});
  turn_wrist(poses, jobs, effect, normalize(facing) * conjugate(gather(jobs, [](const Hold& job) {
                                    return job.in_hand.rotation;
                                  })));
  // The hand turns with the forearm, which moves the held point again, by less each time.
  const Real softness = gather(jobs, &Hold::softness) * effect.weight;
  for (int pass = 0; pass < 4; ++pass)
    reach(poses, effect.acts, joints, {.target = goal - to_grip(), .softness = softness});
}

}  // namespace sinew::lanes::SINEW_LANES
SINEW_LANES_END();

#endif
