#include "locomotion/warping/action.hpp"

#include "actor/actor_data.hpp"
#include "locomotion/events.hpp"
#include "locomotion/steering/steering.hpp"
#include "locomotion/warping/warp.hpp"
#include "motion/channel.hpp"
#include "runtime/inside.hpp"

namespace sinew::detail {
namespace {

/// The velocity that a character came in with gives way to the clip's within these seconds, or
/// sooner if it would take it off course by more than this share of the clip's travel.
constexpr float max_entry_seconds = 0.3F, max_entry_share = 0.3F;
/// A warp has failed once it has been held back by this many legs.
constexpr float max_warp_miss = 0.06F;
/// A clip's velocity is measured over these seconds.
constexpr float velocity_span = 1.0F / 30;

float time_of(const Walker& walker, const Voice& voice) {
  return static_cast<float>(
      voice.times[data_of(walker.actor.animator().repertoire()).moves[*voice.move].leader]);
}

/// The same move may have begun again, and is then at an earlier time.
bool still_plays(const Walker& walker, const Action& action, const Voice& voice) {
  return action.is_playing && voice.action && voice.move == action.move &&
         time_of(walker, voice) >= action.time;
}

void take_weights(const Voice& voice, Action& action) {
  for (size_t c = 0; c < action.weights.size(); ++c) action.weights[c] = voice.weights[c].value;
}

bool is_free(const Action& action) { return action.warp && action.time < action.warp->free_until; }

/// Notes that an action has stopped being the one that plays. Returns whether it goes on to its
/// end, as it does unless it was cut off.
bool lets_finish(const Walker& walker, const ChannelState& body, float seconds, Action& action) {
  const ActionPath path(walker, action);
  const bool was_cut_off = action.warp && action.warp->cut_off > 0;
  return (!std::exchange(action.is_playing, false) && !was_cut_off) ||
         (path.duration - action.time) / path.move.speed < body.blend_seconds + 2 * seconds;
}

/// Makes the entry's surplus of velocity, for an action that drives.
void enter(const Walker& walker, Action& action) {
  const Steering& steering = walker.state.steering;
  const ActionPath path(walker, action);
  const float speed = path.move.speed * std::max(state_of(walker.actor).speed, 1e-3F);
  const float yaw = action.warp ? action.warp->yaw : 0;
  const float facing = action.warp ? path.at(action.began).turn : steering.heading.value;
  const Vec3 own = yaw_by(facing) *
                   horizontal(path.between(action.began, action.began + velocity_span).translation);
  const float until = action.warp ? action.warp->bends[0].across.to : path.duration;
  const float room =
      max_entry_share * std::max(glm::length(path.between(action.began, until).translation),
                                 min_action_travel * walker.data.body.leg);
  action.surplus = yaw_by(-yaw) * steering.velocity / speed - own / velocity_span;
  action.surplus_seconds =
      std::min(max_entry_seconds, 3 * room / std::max(glm::length(action.surplus), 1e-6F));
}

/// Returns what is left of the travel of an action that gives way to another, in ground space.
Vec3 travel_left(const Walker& walker, const Action& action) {
  if (!action.drives || action.warp) return Vec3{0};
  const ActionPath path(walker, action);
  return yaw_by(walker.state.steering.heading.value) *
             horizontal(path.between(action.time, path.duration).translation) +
         path.offset(path.duration).translation - path.offset(action.time).translation;
}

void start(const Walker& walker, const CollisionWorld& world, ChannelState& body, Vec3 owed) {
  const auto& [data, state, actor, kind] = walker;
  std::optional<WarpRequest>& request = state.action.request;
  Action& action = state.action.present.emplace(Action{*body.in.move, time_of(walker, body.in)});
  action.time = action.began;
  take_weights(body.in, action);
  if (request && request->move == action.move) {
    const bool planned = plan_warp(walker, world, *request, body.blend_elapsed == 0, action);
    request.reset();
    if (!planned) {
      raise(state, {LocomotionEvent::Kind::warp_failure, 0, state.capsule.position});
      state.action.present.reset();
      return actor.animator().cancel(0, 0);
    }
    action.time = std::max(action.time, action.began);
    body.in.times.fill(action.time);
    // The pose must be all the clip's by the first target, or a hand would fall short of it.
    const float to_target =
        (action.warp.value().bends[0].up.to - action.time) / ActionPath(walker, action).move.speed;
    if (body.blend_elapsed == 0)
      body.blend_seconds =
          std::min<double>(body.blend_seconds, std::max(to_target, handover_seconds));
  }
  const ActionPath path(walker, action);
  action.drives = action.warp ||
                  (!path.move.keep_velocity &&
                   glm::length(horizontal(path.between(action.began, path.duration).translation) +
                               owed) > min_action_travel * data.body.leg);
  if (path.move.keep_velocity && !action.warp)
    action.kept = yaw_by(-state.steering.heading.value) * state.steering.velocity;
  if (action.drives) enter(walker, action);
  if (!action.warp) action.owed = owed;
}

ActionStep follow_warp(const Walker& walker, const Action& action, float before) {
  const auto& [data, state, actor, kind] = walker;
  const Warp& warp = action.warp.value();
  RootMotion root = warped_root(walker, action, action.time);
  if (warp.free_until > 0 && action.time >= warp.grounded_from)
    state.acting.lift = std::exchange(root.translation.y, warp.free_height) - warp.free_height;
  state.steering.heading = {wrapped(warp.yaw + root.turn), 0};
  return {Vec3{warp.origin - state.capsule.position} +
              yaw_by(warp.yaw) * root.translation * state.scale,
          true, before < warp.free_until,
          warp.origin.y + (warp.obstacle ? warp.obstacle->top : std::max(warp.free_height, 0.0F)) *
                              state.scale};
}

}  // namespace

ActionPath::ActionPath(const Walker& walker, const Action& action)
    : move(data_of(walker.actor.animator().repertoire()).moves[action.move]),
      duration(move.lead().duration),
      body_(walker.data.body),
      action_(action) {}

RootMotion ActionPath::between(float from, float to) const {
  RootMotion sum;
  for (size_t c = 0; c < move.samples.size(); ++c) {
    // The clips of an action end together.
    const float pace = duration > 0 ? move.samples[c].duration / duration : 1;
    const RootMotion own = move.samples[c].path().between(from * pace, to * pace, false);
    sum = {sum.translation + own.translation * action_.weights[c],
           sum.turn + own.turn * action_.weights[c]};
  }
  return {turned_about_y(glm::conjugate(body_.front), sum.translation), sum.turn};
}

float ActionPath::progress(Window window, float time) const {
  if (time >= window.to) return 1;
  if (time <= window.from) return 0;
  const auto travel = [&](float to) {
    return glm::length(horizontal(between(window.from, to).translation));
  };
  const float whole = travel(window.to);
  return whole > min_action_travel * body_.leg ? smoothstep(0, whole, travel(time))
                                               : smoothstep(window.from, window.to, time);
}

RootMotion ActionPath::offset(float time) const {
  const std::optional<Warp>& warp = action_.warp;
  const float paid = progress(warp ? warp->bends[0].across : Window{action_.began, duration}, time);
  // The surplus dies away as the square of the time that it has left.
  const float u = saturate((time - action_.began) / action_.surplus_seconds);
  RootMotion sum{
      action_.surplus * (action_.surplus_seconds * u * (1 - u + u * u / 3) * (1 - paid)) +
          action_.owed * paid - y_axis * (warp ? warp->risen : 0),
      warp ? warp->first_turn : 0};
  for (uint32_t b = 0; warp && b < warp->bend_count; ++b) {
    const auto& [across, up, by, turn] = warp->bends[b];
    const float share = b == 0 ? paid : progress(across, time);
    sum.translation += horizontal(by) * share +
                       y_axis * (time < up.to ? by.y * smoothstep(up.from, up.to, time) : by.y);
    sum.turn += turn * share;
  }
  return sum;
}

RootMotion ActionPath::bent(float time) const {
  const RootMotion own = at(time);
  const RootMotion added = offset(time);
  return {own.translation + added.translation, own.turn + added.turn};
}

void begin_action(const Walker& walker, const CollisionWorld& world, float seconds) {
  const auto& [data, state, actor, kind] = walker;
  ChannelState& body = ActorPose::body_of(actor.animator());
  if (!body.in.action && !state.acting.any) return;
  auto& [request, present, motion] = state.action;
  Vec3 owed{0};
  if (present && !still_plays(walker, *present, body.in)) {
    const bool finishes = lets_finish(walker, body, seconds, *present);
    if (finishes && body.in.action) {
      // The next action may have begun within the last step.
      const Action next{*body.in.move, 0, 0, {1}};
      const float time = time_of(walker, body.in);
      const float unseen = std::min(static_cast<float>(body.blend_elapsed), time);
      owed = travel_left(walker, *present) +
             yaw_by(state.steering.heading.value) *
                 horizontal(ActionPath(walker, next).between(time - unseen, time).translation);
    }
    // One that is over a ledge has to get down from there.
    if ((!finishes || body.in.action) && !is_free(*present)) present.reset();
  }
  if (!present && body.in.action) start(walker, world, body, owed);
  const auto waiting = std::span(body.queue).first(body.waiting);
  if (request && body.in.move != request->move &&
      std::none_of(waiting.begin(), waiting.end(), [&](const Request& own) {
        return own.move == walker.state.action.request->move;
      }))
    request.reset();
  state.acting.any = true;
  state.acting.busy = present && (present->is_playing || present->drives);
  state.acting.leads = present && present->warp;
}

std::pair<LocomotionInput, float> input_during_action(const Walker& walker,
                                                      const LocomotionInput& input) {
  const Action& action = walker.state.action.present.value();
  const float heading = walker.state.steering.heading.value;
  const float steer = action.warp ? 0 : ActionPath(walker, action).move.steer;
  const Vec3 facing = horizontal(finite_or_zero(input.facing.value_or(Vec3{0})));
  const Vec3 way = facing != Vec3{0} ? facing : horizontal(finite_or_zero(input.velocity));
  return {{yaw_by(heading) * action.kept * walker.state.scale,
           steer > 0 && way != Vec3{0} ? way : direction_of(heading)},
          steer};
}

ActionStep advance_action(const Walker& walker, float seconds) {
  const auto& [data, state, actor, kind] = walker;
  const ChannelState& body = ActorPose::body_of(actor.animator());
  const float incoming = incoming_weight(body);
  ActionShare& acting = state.acting;
  acting.weight = (body.in.action ? incoming : 0) + (body.out.action ? 1 - incoming : 0);
  acting.lift = 0;
  state.action.motion = Vec3{0};
  std::optional<Action>& action = state.action.present;
  const bool takes_feet = action && action->warp && action->time < action->warp->grounded_from;
  const bool rises = state_of(actor).ragdoll_status.control == 0;
  acting.ungrounded =
      saturate(acting.ungrounded + (takes_feet || rises ? seconds : -seconds) / handover_seconds);
  if (!action) return {};

  const ActionPath path(walker, *action);
  const float before = action->time;
  if (still_plays(walker, *action, body.in)) {
    action->time = time_of(walker, body.in);
    if (!action->warp) take_weights(body.in, *action);
  } else {
    action->time += sane_step(seconds * state_of(actor).speed) * path.move.speed;
  }
  ActionStep step;
  if (action->warp) {
    if (!action->is_playing && before < action->warp->grounded_from)
      action->warp->cut_off = saturate(action->warp->cut_off + seconds / handover_seconds);
    step = follow_warp(walker, *action, before);
    acting.lift *= acting.weight;
  } else {
    const RootMotion own = path.between(before, action->time);
    Damped& heading = state.steering.heading;
    step = {(turned_about_y(yaw_by(heading.value), horizontal(own.translation)) +
             path.offset(action->time).translation - path.offset(before).translation) *
                state.scale,
            action->drives};
    heading.value = wrapped(heading.value + own.turn);
  }
  // It goes on as it was for the part of the step that is past the clip's end.
  if (step.drives && !action->is_playing && action->time > std::max(path.duration, before))
    step.travel += state.steering.velocity *
                   (state.scale * seconds *
                    saturate((action->time - path.duration) / (action->time - before)));
  state.action.motion = step.is_free ? step.travel : horizontal(step.travel);
  return step;
}

void end_action_step(const Walker& walker, Vec3 shortfall) {
  const auto& [data, state, actor, kind] = walker;
  std::optional<Action>& action = state.action.present;
  if (action && action->warp && shortfall != Vec3{0}) {
    Warp& warp = *action->warp;
    const float limit = max_warp_miss * data.body.leg;
    const float before =
        std::exchange(warp.missed, warp.missed + glm::length(shortfall) / state.scale);
    warp.origin -= WorldPoint{shortfall};
    if (before <= limit && warp.missed > limit && action->time <= warp.until)
      raise(state, {LocomotionEvent::Kind::warp_failure, 0, state.capsule.position});
  }
  if (action && action->time >= ActionPath(walker, *action).duration &&
      !still_plays(walker, *action, ActorPose::body_of(actor.animator()).in))
    action.reset();
  ActionShare& acting = state.acting;
  if (!action && !state.action.request && acting.weight == 0 && acting.ungrounded == 0 &&
      !acting.busy && state.action.motion == Vec3{0})
    acting = {};
}

}  // namespace sinew::detail
