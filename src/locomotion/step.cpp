// One step of locomotion, stage by stage.

#include "locomotion/step.hpp"

#include "actor/stages.hpp"
#include "locomotion/capsule.hpp"
#include "locomotion/events.hpp"
#include "locomotion/moving_ground.hpp"
#include "locomotion/playback.hpp"
#include "locomotion/stance_change.hpp"
#include "locomotion/steering/stop_at.hpp"
#include "runtime/inside.hpp"

namespace sinew::detail {
namespace {

/// A longer step is taken for a pause, and counts as this.
constexpr float max_step_seconds = 1;

/// A push that its legs cannot brake, since an action has them, dies away with this half-life.
constexpr float skid_half_life = 0.15F;
/// It staggers from a push of over this many legs a second.
constexpr float min_stagger_speed = 0.2F;

/// Returns whether no time passes for it in this step.
bool stands_still(float seconds, Influence& influence) {
  const bool stopped = influence.stopped > seconds / 2;
  influence.stopped = stopped ? std::max(influence.stopped - seconds, 0.0F) : 0;
  return stopped || seconds == 0;
}

/// On the ground, its legs take over a velocity that it has been given.
void take_drift(const Walker& walker, float seconds) {
  const auto& [data, state, actor, kind] = walker;
  Vec3& drift = state.influence.drift;
  if (drift == Vec3{0} || !state.capsule.grounded || state.capsule.velocity.y > 0) return;
  const Vec3 given = std::exchange(drift, Vec3{0}) / state.scale;
  const bool is_hard = glm::length(given) > min_stagger_speed * data.body.leg;
  if (state.acting.busy) {
    if (is_hard) drift = given * (state.scale * decay(skid_half_life, seconds));
    return;
  }
  state.steering.velocity += given;
  if (is_hard) stagger(state.steering);
}

/// Steers by the input, or by the action or the goal that takes its place.
Course steer_walker(const Walker& walker, const LocomotionInput& input, const Terrain& terrain,
                    float seconds) {
  const auto& [data, state, actor, kind] = walker;
  Steering& steering = state.steering;
  if (state.acting.busy) {
    const Action& action = state.action.present.value();
    const Vec3 velocity = steering.velocity;
    const auto [left, turn_speed] = input_during_action(walker, input);
    const Course course = steer(data, terrain, left, turn_speed, seconds, state);
    if (!action.drives) return course;
    // The gaits go along unseen, and make for the input as they come back in.
    steering.velocity = velocity;
    steering.asked = asked_velocity(data, input, state);
    steering.wanted = action.is_playing ? velocity : steering.asked;
    return {};
  }
  const float turn_speed = steering.settings.turn_speed;
  if (!state.influence.seeks) {
    state.influence.stands_at_goal = state.influence.stands_at_goal && steering.velocity == Vec3{0};
    return steer(data, terrain, input, turn_speed, seconds, state);
  }
  Course course = steer(data, terrain, seek_goal(walker, seconds), turn_speed, seconds, state);
  course.travel += close_on_goal(walker, course.travel);
  return course;
}

void start_jump(const Walker& walker, bool pressed, const CollisionWorld& world, float seconds) {
  const auto& [data, state, actor, kind] = walker;
  if (!(seconds > 0) || !takes_jump(state.jump, pressed, !state.acting.busy, seconds) ||
      !has_room_for(walker, kind.kit->stances[0].capsule, world))
    return;
  state.capsule.velocity.y =
      std::sqrt(2 * data.capsule.gravity * state.steering.settings.jump_height) * state.scale;
  state.jump.leapt = true;
}

void play_clips(const Walker& walker, Vec3 travel, float turned, float seconds) {
  const auto& [data, state, actor, kind] = walker;
  Animator& animator = actor.animator();
  const std::span<const DirectPlay> plays = animator.direct();
  for (size_t slot = 0; slot < plays.size(); ++slot) {
    if (plays[slot].weight > 0) animator.set_direct(slot, {plays[slot].time});
  }
  const Playing playing{data,
                        state.steering,
                        state.playback,
                        animator,
                        seconds,
                        turned,
                        travel,
                        state.acting.busy,
                        state.acting.weight == 1 && ActorPose::body_of(animator).in.action,
                        state.influence.brakes || state.influence.stands_at_goal,
                        state.match};
  if (!play_jump(playing, state.jump, state.capsule.velocity.y / state.scale) &&
      !play_matching(playing) && !play_transition(playing))
    play_gaits(playing);
  if (state.playback.mode != Playback::Mode::matching && offset_of(state.playback) != Vec3{0})
    return_to_capsule(playing);
  animate(state_of(actor), seconds);
}

/// While its ragdoll is down, its clips go on as if the input had been let go.
void lie(const Walker& walker, const CollisionWorld& world, float seconds) {
  const auto& [data, state, actor, kind] = walker;
  state.acting = {.is_down = true};
  state.action = {};
  state.events.planted = 0;
  state.jump.landed = false;
  if (stands_still(seconds, state.influence)) return hold_pose(state_of(actor));
  if (actor.ragdoll_phase() == RagdollPhase::resting) return animate(state_of(actor), seconds);
  play_clips(walker, steer(data, walker.terrain(world), {}, 0, seconds, state).travel, 0, seconds);
}

}  // namespace

void move_walker(const Walker& given, const LocomotionInput& input, const CollisionWorld& world,
                 float seconds, const CapsuleState* hosts) {
  LocomotionState& state = given.state;
  Actor& actor = given.actor;
  seconds = seconds > 0 ? std::min(seconds, max_step_seconds) : 0;
  state.events.count = 0;
  if (state_of(actor).ragdoll_status.is_down()) return lie(given, world, seconds);
  const bool fresh = !std::exchange(state.settled, true);
  if (fresh && hosts == nullptr) settle(state.capsule, given.capsule_in_world(), world);
  if (fresh && hosts != nullptr) state.capsule = *hosts;
  ride_ground(given, world, seconds);
  if (stands_still(seconds, state.influence) && !fresh) {
    if (hosts != nullptr && !state.acting.leads)
      correct_position(given, Vec3{hosts->position - state.capsule.position});
    state.jump.landed = false;
    state.action.motion = Vec3{0};
    hold_pose(state_of(actor));
    return actor.place(placement_of(given.data, state));
  }

  const Walker walker = take_stance(given, world);
  const LocomotionData& data = walker.data;
  begin_action(walker, world, seconds);
  take_drift(walker, seconds);
  if (state.acting.leads) hosts = nullptr;
  const CapsuleState before = state.capsule;
  const Vec3 velocity_before = state.steering.velocity;
  const float heading_before = state.steering.heading.value;
  const auto turned = [&] { return wrapped(state.steering.heading.value - heading_before); };

  const Terrain terrain = walker.terrain(world);
  Course course = steer_walker(walker, input, terrain, seconds);
  if (data.body.is_creature())
    course.travel += keep_ends_clear(data, terrain, turned(), state.steering);
  hosts != nullptr ? follow_host(walker, *hosts, world, seconds)
                   : start_jump(walker, input.jump, world, seconds);
  play_clips(walker,
             hosts != nullptr ? horizontal(hosts->position - before.position) / state.scale
                              : course.travel,
             turned(), seconds);
  const ActionStep action = state.acting.any ? advance_action(walker, seconds) : ActionStep{};
  const Vec3 shortfall =
      hosts == nullptr && seconds > 0 ? drive(walker, course, action, world, seconds) : Vec3{0};
  if (offset_of(state.playback) != Vec3{0}) keep_body_clear(walker, world);
  follow_flight(state.capsule.grounded, seconds, state.jump);
  // A take has its own lean, and so has an action.
  lean_into(data,
            state.playback.mode == Playback::Mode::matching || state.acting.busy
                ? Vec3{0}
                : state.steering.velocity - velocity_before,
            seconds, state.steering);
  glide(data, Vec3{state.capsule.position - before.position} / state.scale,
        before.grounded && state.capsule.grounded && !action.is_free, seconds, state.glide);
  raise_contacts(walker, world, -before.velocity.y, fresh);
  if (state.acting.any) end_action_step(walker, shortfall);
  fresh ? actor.teleport(placement_of(data, state)) : actor.place(placement_of(data, state));
}

WorldTransform placement_of(const LocomotionData& data, const LocomotionState& state) {
  return {state.capsule.position +
              WorldPoint{0, (state.glide.value + state.acting.lift - data.floor) * state.scale, 0},
          yaw_by(state.steering.heading.value) * glm::conjugate(data.body.front),
          Vec3{state.scale}};
}

}  // namespace sinew::detail
