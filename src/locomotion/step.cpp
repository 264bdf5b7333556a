// One step of locomotion, stage by stage.

#include "locomotion/step.hpp"

#include "actor/stages.hpp"
#include "locomotion/playback.hpp"
#include "locomotion/warping/motion_warp.hpp"
#include "runtime/inside.hpp"

namespace sinew::detail {
namespace {

/// A longer step is taken for a pause, and counts as this.
constexpr float max_step_seconds = 1;
/// The placement takes a stair with this half-life.
constexpr float glide_half_life = 0.1F;
/// It leans on what blocks it at up to this many legs a second, to find out when that ends.
constexpr float max_push = 0.3F;
/// A host's capsule that leaves the ground at this many legs a second has jumped.
constexpr float min_leap_speed = 1;
/// In short steps, a foot is lifted by up to this many legs more than the blend lifts it.
constexpr float shuffle_lift = 0.06F;
/// A take's root slips faster than this many legs a second only in the moment after a transition.
constexpr float max_lasting_slip = 0.3F;
/// A foot that stays down is placed for these seconds after its landing.
constexpr float max_half_stance = 0.4F;

Terrain terrain_of(const Walker& walker, const CollisionWorld& world) {
  return {world, walker.state.capsule.position, walker.state.scale, walker.data.body.leg,
          walker.data.capsule.step_height};
}

CapsuleSettings capsule_in_world(const Walker& walker) {
  const auto [radius, height, step_height, max_slope, gravity] = walker.data.capsule;
  const float scale = walker.state.scale;
  return {radius * scale, height * scale, step_height * scale, max_slope, gravity * scale};
}

void start_jump(const Walker& walker, bool pressed, float seconds) {
  const auto& [data, state, actor] = walker;
  if (!(seconds > 0) || !takes_jump(state.jump, pressed, !state.busy, seconds)) return;
  state.capsule.velocity.y =
      std::sqrt(2 * data.capsule.gravity * data.settings.jump_height) * state.scale;
  state.jump.leapt = true;
}

void play_clips(const Walker& walker, Vec3 travel, float turned, float seconds) {
  const auto& [data, state, actor] = walker;
  Animator& animator = actor.animator();
  const std::span<const DirectPlay> plays = animator.direct();
  for (size_t slot = 0; slot < plays.size(); ++slot) {
    if (plays[slot].weight > 0) animator.set_direct(slot, {plays[slot].time});
  }
  const Playing playing{data,   state.steering, state.playback, animator,   seconds,
                        turned, travel,         state.busy,     state.match};
  if (!play_jump(playing, state.jump, state.capsule.velocity.y / state.scale) &&
      !play_matching(playing) && !play_transition(playing))
    play_gaits(playing);
  if (data.database && state.playback.mode != Playback::Mode::matching) return_to_capsule(playing);
  animate(state_of(actor), seconds);
}

/// Moves the capsule along its course, and by an action's root motion.
void drive(const Walker& walker, const Course& course, const CollisionWorld& world, float seconds) {
  const auto& [data, state, actor] = walker;
  Steering& steering = state.steering;
  CapsuleState& capsule = state.capsule;
  Vec3 travel = course.travel * state.scale;
  if (const RootMotion motion = actor.animator().root_motion();
      motion.translation != Vec3{0} || motion.turn != 0) {
    travel += placement_of(data, state).rotation * motion.translation * state.scale;
    steering.heading.value = wrapped(steering.heading.value + motion.turn);
  }
  if (const auto warp = advance_warp(data, actor.animator(), capsule.position + WorldPoint{travel},
                                     seconds, state)) {
    travel += warp->offset;
    steering.heading.value = wrapped(steering.heading.value + warp->turn);
    if (warp->climbs) {
      capsule = {capsule.position + WorldPoint{travel}, steering.velocity * state.scale, true};
      return;
    }
  }
  const Vec3 tried = horizontal(travel) / seconds +
                     clamp_length(course.pushing, max_push * data.body.leg) * state.scale;
  capsule.velocity = tried + y_axis * capsule.velocity.y;
  move(capsule, capsule_in_world(walker), world, seconds);
  const Vec3 got = horizontal(capsule.velocity);
  const bool blocked = glm::distance(got, tried) > 1e-4F * data.body.leg * state.scale;
  steering.cornered = blocked && glm::length(got) < glm::length(tried) / 10;
  steering.blocked = blocked ? glm::normalize(got - tried) : Vec3{0};
  steering.velocity -=
      steering.blocked * std::min(glm::dot(steering.velocity, steering.blocked), 0.0F);
}

void follow(const Walker& walker, const CapsuleState& hosts) {
  const auto& [data, state, actor] = walker;
  state.capsule = {hosts.position, finite_or_zero(hosts.velocity), hosts.grounded};
  state.steering.velocity = horizontal(state.capsule.velocity) / state.scale;
  state.jump.leapt =
      state.jump.leapt ||
      (!hosts.grounded && state.capsule.velocity.y > min_leap_speed * data.body.leg * state.scale);
}

/// The placement follows slopes and jumps exactly, and eases over what is steeper than any slope.
void glide(const LocomotionData& data, Vec3 moved, bool walked, float seconds, Damped& height) {
  if (walked && std::abs(moved.y) > 2 * glm::length(horizontal(moved)) + data.body.leg / 100)
    height.value =
        std::clamp(height.value - moved.y, -data.capsule.step_height, data.capsule.step_height);
  if (height.value != 0)
    height.follow(0, std::abs(height.value) > 1e-6F * data.body.leg ? glide_half_life : 0, seconds);
}

/// Says what a foot is doing, and for a swing where the steering will have the body when it is
/// down.
FootCue cue_for(const LocomotionData& data, const LocomotionState& state, const Stance& stance) {
  using enum FootCue::Kind;
  const Playback& playback = state.playback;
  if (!state.capsule.grounded) return {airborne};
  if (state.busy) return {unknown};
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
    return {
        swinging,
        stance.from,
        offset_of(state.match) + turned_about_y(facing, stance.home) + slip * (stance.from + half),
        turned_about_y(facing, stance.ahead),
        slip * half,
        -slip};
  }
  const Forecast landing = forecast(state.steering, data.settings, stance.from);
  const Forecast resting = forecast(state.steering, data.settings, stance.from + half);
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

void move_walker(const Walker& walker, const LocomotionInput& input, const CollisionWorld& world,
                 float seconds, const CapsuleState* hosts) {
  const auto& [data, state, actor] = walker;
  seconds = seconds > 0 ? std::min(seconds, max_step_seconds) : 0;
  const bool fresh = !std::exchange(state.settled, true);
  if (fresh && hosts == nullptr) settle(state.capsule, capsule_in_world(walker), world);
  const CapsuleState before = fresh && hosts != nullptr ? *hosts : state.capsule;
  const Vec3 velocity_before = state.steering.velocity;
  const float heading_before = state.steering.heading.value;
  const Animator::Status status = actor.animator().status();
  state.busy = status.playing.has_value() || (state.warp && state.warp->started);

  Course course = steer(data, terrain_of(walker, world), input, seconds, state);
  if (data.body.is_creature())
    course.travel +=
        keep_ends_clear(data, terrain_of(walker, world),
                        wrapped(state.steering.heading.value - heading_before), state.steering);
  hosts != nullptr ? follow(walker, *hosts) : start_jump(walker, input.jump, seconds);
  play_clips(walker,
             hosts != nullptr ? horizontal(hosts->position - before.position) / state.scale
                              : course.travel,
             wrapped(state.steering.heading.value - heading_before), seconds);
  if (hosts != nullptr) {
    state.steering.heading.value =
        wrapped(state.steering.heading.value + actor.animator().root_motion().turn);
  } else if (seconds > 0) {
    drive(walker, course, world, seconds);
  }
  follow_flight(state.capsule.grounded, seconds, state.jump);
  // A take has its own lean.
  lean_into(data,
            state.playback.mode == Playback::Mode::matching
                ? Vec3{0}
                : state.steering.velocity - velocity_before,
            seconds, state.steering);
  glide(data, Vec3{state.capsule.position - before.position} / state.scale,
        before.grounded && state.capsule.grounded, seconds, state.glide);
  fresh ? actor.teleport(placement_of(data, state)) : actor.place(placement_of(data, state));
}

void ground_walkers(const ActorGroup& group, const std::function<Walker(size_t index)>& walker_at,
                    const CollisionWorld& world) {
  std::array<GroundedPose, max_lanes> changes;
  const GroundedRig* rig = nullptr;
  for (size_t lane = 0; lane < group.members.size(); ++lane) {
    const Walker walker = walker_at(group.members[lane].index);
    const auto& [data, state, actor] = walker;
    const ActorState& own = *group.members[lane].state;
    const Playback& playback = state.playback;
    const Carriage carriage{state.steering.heading.value,
                            state.glide.value - data.floor,
                            state.glide.value,
                            playback.floor.value,
                            playback.warp.value,
                            playback.twist.value,
                            playback.calm.value,
                            {state.steering.lean[0].value, 0, state.steering.lean[1].value},
                            !state.capsule.grounded
                                ? std::optional(state.capsule.velocity.y / state.scale)
                                : std::nullopt,
                            share_at(own.detail.shown, group.data.grounding_until),
                            own.pose.interval(),
                            data.database ? offset_of(state.match) : Vec3{0}};
    LaneList<FootCue, max_legs> cues;
    for (size_t l = 0; carriage.share > 0 && l < playback.stances.size(); ++l)
      cues.push_made([&] { return cue_for(walker.data, walker.state, playback.stances[l]); });
    ground(data.body, terrain_of(walker, world), carriage, cues.all(), group.poses, lane,
           state.grounding, changes[lane]);
    rig = &data.body.rig;
  }
  if (rig == nullptr) return;
  solvers_for(group.poses).grounded_pose(group.poses, *rig, {changes.data(), group.members.size()});
  for (size_t lane = 0; lane < group.members.size(); ++lane)
    group.members[lane].state->pose.keep_corrections(group.poses, lane);
}

WorldTransform placement_of(const LocomotionData& data, const LocomotionState& state) {
  return {state.capsule.position + WorldPoint{0, (state.glide.value - data.floor) * state.scale, 0},
          yaw_by(state.steering.heading.value) * glm::conjugate(data.body.front),
          Vec3{state.scale}};
}

}  // namespace sinew::detail
