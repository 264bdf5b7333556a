// One step of locomotion, stage by stage.

#include "locomotion/step.hpp"

#include "actor/stages.hpp"
#include "locomotion/events.hpp"
#include "locomotion/moving_ground.hpp"
#include "locomotion/playback.hpp"
#include "locomotion/stance_change.hpp"
#include "locomotion/steering/stop_at.hpp"
#include "locomotion/warping/action.hpp"
#include "locomotion/warping/ledge.hpp"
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
/// A host's capsule that keeps to within this many legs a second of its ground stands on it.
constexpr float max_riding_error = 0.05F;
/// Grounding goes by the pose alone while an action has over this weight in it.
constexpr float max_unseen_action = 0.05F;
/// The hips stay this share of the capsule's radius from a wall.
constexpr float body_radius_share = 0.55F;
/// In short steps, a foot is lifted by up to this many legs more than the blend lifts it.
constexpr float shuffle_lift = 0.06F;
/// A take's root slips faster than this many legs a second only in the moment after a transition.
constexpr float max_lasting_slip = 0.3F;
/// A foot that stays down is placed for these seconds after its landing.
constexpr float max_half_stance = 0.4F;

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

/// Moves the capsule by a warp that takes it over a ledge. Only its upper body meets solids.
/// Returns how far short it was stopped.
Vec3 cross(const Walker& walker, const ActionStep& action, const CollisionWorld& world,
           float seconds) {
  CapsuleState& capsule = walker.state.capsule;
  Vec3 travel = action.travel;
  for (int bump = 0; bump < 3; ++bump) {
    const std::optional<WorldHit> hit =
        world.sweep(crossing_shape(walker.capsule_in_world(),
                                   {capsule.position.x, action.over, capsule.position.z}),
                    horizontal(travel));
    if (!hit) break;
    const Vec3 outward = normalize_or(horizontal(hit->normal), Vec3{0});
    travel -= bump < 2 ? outward * glm::dot(travel, outward) : horizontal(travel);
  }
  capsule = {capsule.position + WorldPoint{travel}, horizontal(travel) / seconds, true};
  // One that was held back may be left in the ledge.
  const Action& own = walker.state.action.present.value();
  if (own.time >= own.warp.value().free_until && own.warp.value().missed > 0)
    settle(capsule, walker.capsule_in_world(), world);
  return action.travel - travel;
}

/// Moves the capsule along its course, by an action's root motion, and out of the way of others.
/// Returns how far short of that it was stopped.
Vec3 drive(const Walker& walker, const Course& course, const ActionStep& action,
           const CollisionWorld& world, float seconds) {
  const auto& [data, state, actor, kind] = walker;
  Steering& steering = state.steering;
  CapsuleState& capsule = state.capsule;
  Influence& influence = state.influence;
  const Vec3 shove = std::exchange(influence.shove, Vec3{0});
  if (action.drives) steering.velocity = horizontal(action.travel) / (seconds * state.scale);
  if (state.acting.leads) influence.drift = Vec3{0};
  if (action.is_free) return cross(walker, action, world, seconds);
  const CapsuleSettings settings = walker.capsule_in_world();
  const WorldPoint from = capsule.position;
  const Vec3 travel = course.travel * state.scale + action.travel + shove +
                      finite_or_zero(world.push_out(shape_of(settings, from)));
  const Vec3 tried = horizontal(travel) / seconds + influence.drift +
                     clamp_length(course.pushing, max_push * data.body.leg) * state.scale;
  capsule.velocity = tried + y_axis * capsule.velocity.y;
  const std::optional<WorldHit> ground = move(capsule, settings, world, seconds);
  const Vec3 got = horizontal(capsule.velocity);
  const bool blocked = glm::distance(got, tried) > 1e-4F * data.body.leg * state.scale;
  steering.cornered = blocked && glm::length(got) < glm::length(tried) / 10;
  steering.blocked = blocked ? glm::normalize(got - tried) : Vec3{0};
  for (Vec3* velocity : {&steering.velocity, &influence.drift})
    *velocity -= steering.blocked * std::min(glm::dot(*velocity, steering.blocked), 0.0F);
  const Vec3 moved{capsule.position - from};
  note_ground(walker, world, ground, moved);
  return blocked ? horizontal(travel - moved) : Vec3{0};
}

void follow(const Walker& walker, const CapsuleState& hosts, const CollisionWorld& world,
            float seconds) {
  const auto& [data, state, actor, kind] = walker;
  const Vec3 moved{hosts.position - state.capsule.position};
  const float range = data.capsule.step_height * state.scale;
  // Some controllers count the velocity of their ground, and some do not.
  const bool rides = state.base.bears && horizontal(state.base.velocity) != Vec3{0} && seconds > 0;
  note_ground(walker, world,
              hosts.grounded
                  ? world.ray(hosts.position + WorldPoint{0, range, 0}, -y_axis * (2 * range))
                  : std::nullopt,
              moved);
  state.capsule = {hosts.position, finite_or_zero(hosts.velocity), hosts.grounded};
  state.influence.drift = state.influence.shove = Vec3{0};
  state.steering.velocity =
      horizontal(rides ? moved / seconds : state.capsule.velocity) / state.scale;
  if (rides && glm::length(state.steering.velocity) < max_riding_error * data.body.leg)
    state.steering.velocity = Vec3{0};
  state.jump.leapt =
      state.jump.leapt ||
      (!hosts.grounded && state.capsule.velocity.y > min_leap_speed * data.body.leg * state.scale);
}

/// A body that is off its capsule must not be in a wall.
void keep_body_clear(const Walker& walker, const CollisionWorld& world) {
  const Vec3 offset = offset_of(walker.state.playback);
  const float margin = body_radius_share * walker.data.capsule.radius;
  const float length = glm::length(offset);
  if (length < walker.data.capsule.radius - margin) return;
  const Vec3 reach = offset * ((length + margin) / length);
  const std::optional<WorldHit> hit =
      walker.terrain(world).ray(y_axis * (walker.data.capsule.step_height + margin), reach);
  for (size_t axis = 0; hit && axis < 2; ++axis)
    walker.state.playback.offset[axis].value *=
        std::max(hit->fraction * (length + margin) - margin, 0.0F) / length;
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
  hosts != nullptr ? follow(walker, *hosts, world, seconds)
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

WorldTransform placement_of(const LocomotionData& data, const LocomotionState& state) {
  return {state.capsule.position +
              WorldPoint{0, (state.glide.value + state.acting.lift - data.floor) * state.scale, 0},
          yaw_by(state.steering.heading.value) * glm::conjugate(data.body.front),
          Vec3{state.scale}};
}

}  // namespace sinew::detail
