// Included once for each width of lanes.
#if defined(SINEW_CONSTRAINTS_FEET_INL) == defined(SINEW_LANES_TOGGLE)
#ifdef SINEW_CONSTRAINTS_FEET_INL
#undef SINEW_CONSTRAINTS_FEET_INL
#else
#define SINEW_CONSTRAINTS_FEET_INL
#endif

#include "constraints/lanes/foot-inl.hpp"
#include "constraints/lanes/limb-inl.hpp"

/// Foot IK: asks for the ground, lowers the hips and bends the legs.
SINEW_LANES_BEGIN();
namespace sinew::lanes::SINEW_LANES {

/// The hips change their speed by no more than this, in legs a second squared.
inline constexpr float max_hips_acceleration = 10;

/// Asks for the ground at all the probes of some feet, in one call.
inline void ask_ground(const Footing& footing, size_t lanes, std::span<const Foot> feet,
                       const detail::GroupGround& ground, std::span<Foot::Answers> answers) {
  constexpr size_t each = detail::probes_per_foot;
  std::array<float, width> asks;
  InLanes<bool>::write(footing.has_ground, asks.data());
  std::array<float, detail::feet_per_query * each * 3 * width> points;
  for (size_t p = 0; p < feet.size() * each; ++p)
    InLanes<Vec3>::write(feet[p / each].probe(p % each), &points[p * 3 * width]);
  std::array<float, detail::feet_per_query * each * width> heights;
  std::array<float, detail::feet_per_query * 3 * width> normals;
  std::fill_n(heights.begin(), feet.size() * each * width, 0);
  std::fill_n(normals.begin(), feet.size() * 3 * width, 1);
  ground({width,
          {asks.data(), lanes},
          feet.size() * each,
          points.data(),
          heights.data(),
          normals.data()});
  for (size_t f = 0; f < feet.size(); ++f) {
    for (size_t p = 0; p < each; ++p)
      answers[f].heights[p] = load(&heights[(f * each + p) * width]);
    answers[f].normal = InLanes<Vec3>::read(&normals[f * 3 * width]);
  }
}

/// Returns the height in the world of the ground that the hips stand over. It keeps up with `goal`
/// exactly while that moves smoothly, and eases over its jumps.
inline Real ease_hips(std::span<const detail::FeetJob> jobs, Mask eases, Real goal, Real leg,
                      Real seconds) {
  const auto shown_of = [](const detail::FeetJob& job) -> Damped& {
    return job.states[0].hips.shown;
  };
  const auto goal_of = [](const detail::FeetJob& job) -> Damped& {
    return job.states[0].hips.goal;
  };
  Spring shown = gather(jobs, shown_of);
  eases = eases && abs(goal - shown.value) <= leg;
  shown = select(eases, shown, Spring{goal, 0});
  const Spring last = select(eases, gather(jobs, goal_of), Spring{goal, 0});

  const Real max_acceleration = max_hips_acceleration * leg;
  const Real limit = max_acceleration * seconds;
  // A jump of the goal is no rate to keep up with.
  const Spring next{goal,
                    last.rate + clamp((goal - last.value) / seconds - last.rate, -limit, limit)};
  const Real gap = goal - shown.value - next.rate * seconds;
  const Real closing = min(abs(gap) / seconds, sqrt(max_acceleration * abs(gap)));
  const Real rate =
      shown.rate + clamp(next.rate + copysign(closing, gap) - shown.rate, -limit, limit);
  shown = select(seconds > 0, Spring{shown.value + rate * seconds, rate}, shown);
  scatter(jobs, shown_of, shown);
  scatter(jobs, goal_of, select(seconds > 0, next, last));
  return shown.value;
}

inline void solve_feet(detail::PoseGroup& group, std::span<const detail::FeetJob> jobs,
                       const detail::GroupGround& ground) {
  using Job = detail::FeetJob;
  const Poses poses(group);
  const std::span<const Leg> legs = jobs[0].legs;
  const Effect effect = effect_of(jobs);
  if (legs.empty() || !any(effect.acts)) return;
  const Matrix placement = gather(jobs, &Job::placement);
  const Footing footing{effect.acts,
                        gather(jobs, &Job::lock),
                        effect.acts && gather(jobs, &Job::has_ground),
                        effect.weight,
                        gather(jobs, &Job::seconds),
                        placement,
                        inverse(placement),
                        max(largest_scale(placement), 1e-9F)};

  std::array<AnkleGoal, detail::max_legs> goals;
  Real lowest = 1e30F;
  Mask started = in_all(false);
  for (size_t first = 0; first < legs.size(); first += detail::feet_per_query) {
    const size_t count = std::min(legs.size() - first, detail::feet_per_query);
    std::array<Foot, detail::feet_per_query> feet;
    std::array<Foot::Answers, detail::feet_per_query> answers;
    for (size_t f = 0; f < count; ++f) feet[f].follow_clip(poses, footing, jobs, first + f);
    if (any(footing.has_ground))
      ask_ground(footing, jobs.size(), {feet.data(), count}, ground, answers);
    for (size_t f = 0; f < count; ++f) {
      goals[first + f] = feet[f].stand(footing, answers[f]);
      lowest = min(lowest, feet[f].rise_to(goals[first + f]));
      feet[f].save(jobs, first + f);
    }
    if (first == 0) started = feet[0].was_started();
  }

  const Real floor = placement.translation.y;
  const Real height = ease_hips(jobs, started && footing.has_ground, floor + footing.scale * lowest,
                                footing.scale * length_of(poses, legs[0]), footing.seconds);
  poses.shift(effect.acts, jobs[0].hips, {0, (height - floor) / footing.scale, 0});
  for (size_t i = 0; i < legs.size(); ++i) {
    const Real span = length_of(poses, legs[i]);
    const Vector hip = poses.position(legs[i].joints[0]);
    reach(poses, effect.acts, legs[i].joints, {hip + within_reach(goals[i].position - hip, span)});
    set_rotation(poses, effect.acts, legs[i].joints[2], goals[i].rotation);
  }
}

}  // namespace sinew::lanes::SINEW_LANES
SINEW_LANES_END();

#endif
