// Included once for each width of lanes.
#if defined(SINEW_CONSTRAINTS_LOOK_INL) == defined(SINEW_LANES_TOGGLE)
#ifdef SINEW_CONSTRAINTS_LOOK_INL
#undef SINEW_CONSTRAINTS_LOOK_INL
#else
#define SINEW_CONSTRAINTS_LOOK_INL
#endif

#include "constraints/lanes/poses-inl.hpp"
#include "constraints/lanes/turns-inl.hpp"

/// Turning the head, a weapon and the eyes.
SINEW_LANES_BEGIN();
namespace sinew::lanes::SINEW_LANES {

inline void solve_look_at(detail::PoseGroup& group, std::span<const LookAt> jobs) {
  const Poses poses(group);
  const std::span<const size_t> joints = jobs[0].joints;
  const Vector target = gather(jobs, &LookAt::target);
  const Effect effect = effect_of(jobs);
  const Mask acts = effect.acts && is_finite(target);
  if (joints.empty() || !any(acts)) return;
  const size_t eye = joints.back();
  const Real max_turn = gather(jobs, &LookAt::max_turn);
  const Vector forward = conjugate(splat(poses.skeleton().rest_in_model(eye).rotation)) *
                         normalize_or(gather(jobs, &LookAt::forward), splat(z_axis));
  const Matrix head = poses.matrix(eye);
  const Vector start = vector_by(axes_of(head), forward);
  // The turns are found from the top down, as if the whole pose were turned back after each. So all
  // are in the pose as it is, and no matrix has to be worked out again.
  std::array<Rotation, max_chain_length> turns;
  Vector seen = target;
  Vector origin = start;
  for (size_t i = 0; i < joints.size(); ++i) {
    const Rotation wanted =
        part_of(restrain(turn_toward(origin, seen - head.translation), max_turn), effect.weight);
    turns[i] = part_of(i == 0 ? wanted : turn_toward(start, wanted * origin),
                       1 / static_cast<float>(joints.size() - i));
    if (i + 1 == joints.size()) break;
    const Vector pivot = poses.position(joints[i]);
    seen = pivot + conjugate(turns[i]) * (seen - pivot);
    origin = conjugate(turns[i]) * origin;
  }
  for (size_t i = joints.size(); i-- > 0;) poses.turn(acts, joints.subspan(i), turns[i]);
}

/// Returns the way from a pivot to the point of a ray that is as far from it as a target is. A turn
/// about the pivot that takes that point to the target aims the ray. `start` is from the pivot too.
SINEW_INLINE Vector point_as_far(const Vector& start, const Vector& forward, const Vector& target) {
  const Real along = dot(start, forward);
  // A target that is nearer than the muzzle counts as being as far.
  const Real beyond = max(dot(target, target) - dot(start, start), 0);
  return start + forward * (sqrt(along * along + beyond) - along);
}

inline void solve_aim(detail::PoseGroup& group, std::span<const Aim> jobs) {
  const Poses poses(group);
  const std::span<const size_t> joints = jobs[0].joints;
  const Vector muzzle = gather(jobs, &Aim::muzzle);
  const Vector forward = normalize_or(gather(jobs, &Aim::forward), splat(z_axis));
  Vector seen = gather(jobs, &Aim::target);
  const Effect effect = effect_of(jobs);
  const Mask acts = effect.acts && is_finite(seen) && is_finite(muzzle);
  if (joints.empty() || !any(acts)) return;
  // As in a look-at, the target is turned back after each joint, and the pose stays as it is.
  std::array<Rotation, max_chain_length> turns;
  for (size_t i = 0; i < joints.size(); ++i) {
    const Vector pivot = poses.position(joints[i]);
    const Vector own = point_as_far(muzzle - pivot, forward, seen - pivot);
    Rotation whole = turn_toward(own, seen - pivot);
    if (i == 0) {
      whole = part_of(restrain(whole, gather(jobs, &Aim::max_turn)), effect.weight);
      seen = pivot + whole * own;
    }
    turns[i] = part_of(whole, 1 / static_cast<float>(joints.size() - i));
    seen = pivot + conjugate(turns[i]) * (seen - pivot);
  }
  for (size_t i = joints.size(); i-- > 0;) poses.turn(acts, joints.subspan(i), turns[i]);
}

/// Returns how far an eye answers an angle to its target, with that angle's sign.
SINEW_INLINE Real answer(const Eyes::Range& range, Real angle) {
  return range.max_answer * clamp(angle / std::max(range.max_angle, 1e-3F), -1, 1);
}

inline void solve_gaze(detail::PoseGroup& group, const detail::GazeRig& rig,
                       std::span<const Gaze> jobs) {
  const Poses poses(group);
  const Character& character = jobs[0].character;
  const Eyes& eyes = character.avatar.eyes;
  const Vector target = gather(jobs, &Gaze::target);
  const Effect effect = effect_of(jobs);
  const Mask acts = effect.acts && is_finite(target);
  if (!rig.head || !any(acts)) return;
  const Rotation turned = poses.turn_from_rest(*rig.head);
  const Vector up = turned * splat(y_axis);
  const Vector ahead = turned * splat(character.forward);
  const Vector left = cross(up, ahead);
  const Vector way = target - point_by(poses.matrix(*rig.head), splat(eyes.offset));
  const Vector flat{dot(way, left), 0, dot(way, ahead)};
  // To the character's left, and up.
  const Real yaw = atan2(flat.x, flat.z);
  const Real pitch = atan2(dot(way, up), length(flat));
  const Real rise =
      effect.weight * select(pitch > 0, answer(eyes.up, pitch), answer(eyes.down, pitch));
  const Real outward = effect.weight * answer(eyes.outward, yaw);
  const Real inward = effect.weight * answer(eyes.inward, yaw);

  const std::array<Real, 4> amounts{outward, outward, rise, rise};
  const std::array<Mask, 4> sides{yaw > 0, !(yaw > 0), pitch > 0, !(pitch > 0)};
  for (size_t i = 0; i < rig.expressions.size(); ++i) {
    if (!rig.expressions[i]) continue;
    const Expression& expression = character.avatar.expressions[*rig.expressions[i]];
    const Real output =
        expression.binary ? select(abs(amounts[i]) > 0.5F, 1, 0) : min(abs(amounts[i]), 1);
    for (const auto [morph, amount] : expression.binds)
      poses.add_to_morph(acts && sides[i], morph, amount * output);
  }
  for (size_t side = 0; side < rig.eyes.size(); ++side) {
    if (!rig.eyes[side]) continue;
    const size_t eye = *rig.eyes[side];
    // It takes the place of what the clip did with the eye.
    poses.set_local_rotation(
        acts, eye,
        slerp(poses.local_rotation(eye), splat(poses.skeleton().joints()[eye].rest.rotation),
              effect.weight));
    poses.turn(acts, eye,
               axis_angle(up, select(sides[side], outward, inward)) * axis_angle(left, -rise));
  }
}

}  // namespace sinew::lanes::SINEW_LANES
SINEW_LANES_END();

#endif
