// Included once for each width of lanes.
#if defined(SINEW_CONSTRAINTS_GROUNDED_INL) == defined(SINEW_LANES_TOGGLE)
#ifdef SINEW_CONSTRAINTS_GROUNDED_INL
#undef SINEW_CONSTRAINTS_GROUNDED_INL
#else
#define SINEW_CONSTRAINTS_GROUNDED_INL
#endif

#include "constraints/lanes/limb-inl.hpp"

/// Makes the changes to a pose that grounding has worked out.
SINEW_LANES_BEGIN();
namespace sinew::lanes::SINEW_LANES {

inline void place_leg(const Poses& poses, Mask acts, const detail::GroundedLeg& leg,
                      const Vector& target) {
  const auto [hip, knee, foot] = leg.joints;
  const Vector tip = point_by(poses.matrix(foot), splat(leg.ankle));
  if (knee == hip) {
    const Vector root = poses.position(hip);
    return poses.turn(acts, hip, turn_toward(tip - root, target - root));
  }
  const Matrix thigh = poses.matrix(hip);
  const LimbShape shape{tip, normalize_or(vector_by(thigh, splat(leg.hinge)), splat(x_axis)),
                        leg.one_way};
  reach(poses, acts, leg.joints, {target}, &shape);
}

inline void solve_grounded_pose(detail::PoseGroup& group, const detail::GroundedRig& rig,
                                std::span<const detail::GroundedPose> jobs) {
  using Job = detail::GroundedPose;
  const Poses poses(group);
  const Mask acts = first_lanes(jobs.size());
  const Mask places = acts && gather(jobs, &Job::places_feet);
  const size_t legs = any(places) ? rig.legs.size() : 0;
  std::array<Rotation, detail::max_legs> animated;
  for (size_t l = 0; l < legs; ++l) animated[l] = poses.rotation(rig.legs[l].joints[2]);

  const Rotation turn = gather(jobs, &Job::turn);
  const Vector shift = gather(jobs, &Job::shift);
  for (const size_t root : rig.roots) poses.carry_root(acts, root, turn, shift);

  const Real twist = gather(jobs, &Job::twist);
  if (const Mask twists = acts && abs(twist) > 0; any(twists)) {
    for (const auto& [joint, share] : rig.spine)
      poses.turn(twists, joint, axis_angle(splat(y_axis), twist * share));
  }

  for (size_t l = 0; l < legs; ++l) {
    const detail::GroundedLeg& leg = rig.legs[l];
    place_leg(poses, places, leg, gather(jobs, [=](const Job& job) { return job.feet[l].ankle; }));
    if (!leg.has_foot()) continue;
    set_rotation(poses, places, leg.joints[2],
                 gather(jobs, [=](const Job& job) { return job.feet[l].turn; }) * animated[l]);
    const Rotation toe_turn = gather(jobs, [=](const Job& job) { return job.feet[l].toe_turn; });
    if (const Mask bends = places && toe_turn.w < 1; leg.toe && any(bends))
      poses.turn(bends, *leg.toe, toe_turn);
  }
}

}  // namespace sinew::lanes::SINEW_LANES
SINEW_LANES_END();

#endif
