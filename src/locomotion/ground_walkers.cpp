// Tells grounding what the clips and the steering are doing with each foot.

#include "locomotion/steering/steering.hpp"
#include "locomotion/step.hpp"

namespace sinew::detail {
namespace {

/// Grounding goes by the pose alone while an action has over this weight in it.
constexpr float max_unseen_action = 0.05F;
/// In short steps, a foot is lifted by up to this many legs more than the blend lifts it.
constexpr float shuffle_lift = 0.06F;
/// A take's root slips faster than this many legs a second only in the moment after a transition.
constexpr float max_lasting_slip = 0.3F;
/// A foot that stays down is placed for these seconds after its landing.
constexpr float max_half_stance = 0.4F;

/// Says what a foot is doing, and for a swing where the steering will have the body when it is
/// down.
FootCue cue_for(const LocomotionData& data, const LocomotionState& state, const Stance& stance) {
  using enum FootCue::Kind;
  const Playback& playback = state.playback;
  if (!state.capsule.grounded) return {airborne};
  if (state.acting.busy || state.acting.weight > max_unseen_action) return {unknown};
  if (playback.standing) return {standing};
  const bool matches = playback.mode == Playback::Mode::matching;
  if (stance.from <= 0)
    return {.kind = planted,
            .seconds = stance.from,
            .added_turn = matches ? std::optional(state.match.slip.y) : std::nullopt};
  const float half = std::min((stance.to - stance.from) / 2, max_half_stance);
  if (matches) {
    const Quat facing = yaw_by(state.steering.heading.value + playback.warp.value);
    const Vec3 slip = clamp_length(horizontal(state.match.slip), max_lasting_slip * data.body.leg);
    return {swinging,
            stance.from,
            offset_of(playback) + turned_about_y(facing, stance.home) + slip * (stance.from + half),
            turned_about_y(facing, stance.ahead),
            slip * half,
            -slip};
  }
  const Forecast landing = forecast(state.steering, stance.from);
  const Forecast resting = forecast(state.steering, stance.from + half);
  // In a transition the hips turn as the clip has them, which its contacts allow for.
  const bool steered = playback.mode == Playback::Mode::gaits;
  const Quat first =
      yaw_by((steered ? landing.heading : state.steering.heading.value) + playback.warp.value);
  const Quat later = steered && resting.heading != landing.heading
                         ? yaw_by(resting.heading + playback.warp.value)
                         : first;
  const Vec3 aim = resting.position + turned_about_y(later, stance.home);
  const Vec3 lead = aim - landing.position - turned_about_y(first, stance.home + stance.reach);
  return {swinging,
          stance.from,
          aim,
          normalize_or(turned_about_y(later, stance.ahead), z_axis),
          lead,
          half > 0 ? -lead / half : Vec3{0},
          steered ? shuffle_lift * data.body.leg * saturate(1 - playback.moving.value) : 0};
}

}  // namespace

void ground_walkers(const ActorGroup& group, const std::function<Walker(size_t index)>& walker_at,
                    const CollisionWorld& world) {
  std::array<GroundedPose, max_lanes> changes;
  const GroundedRig* rig = nullptr;
  for (size_t lane = 0; lane < group.members.size(); ++lane) {
    const Walker walker = walker_at(group.members[lane].index);
    const auto& [data, state, actor, kind] = walker;
    const ActorState& own = *group.members[lane].state;
    const Playback& playback = state.playback;
    const Carriage carriage{state.steering.heading.value,
                            state.glide.value + state.acting.lift - data.floor,
                            state.glide.value,
                            playback.floor.value - state.acting.lift,
                            playback.warp.value,
                            playback.twist.value,
                            playback.calm.value,
                            {state.steering.lean[0].value, 0, state.steering.lean[1].value},
                            !state.capsule.grounded
                                ? std::optional(state.capsule.velocity.y / state.scale)
                                : std::nullopt,
                            share_at(own.detail.shown, group.data.grounding_until) *
                                smoothstep(1, 0, state.acting.ungrounded),
                            own.pose.interval(),
                            offset_of(playback)};
    LaneList<FootCue, max_legs> cues;
    for (size_t l = 0; carriage.share > 0 && l < playback.stances.size(); ++l)
      cues.push_made([&] { return cue_for(walker.data, walker.state, playback.stances[l]); });
    ground(data.body, walker.terrain(world), carriage, cues.all(), group.poses, lane,
           state.grounding, changes[lane]);
    rig = &data.body.rig;
  }
  if (rig == nullptr) return;
  solvers_for(group.poses).grounded_pose(group.poses, *rig, {changes.data(), group.members.size()});
  for (size_t lane = 0; lane < group.members.size(); ++lane)
    group.members[lane].state->pose.keep_corrections(group.poses, lane);
}

}  // namespace sinew::detail
