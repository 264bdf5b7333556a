#include "locomotion/remote.hpp"

#include "locomotion/moving_ground.hpp"
#include "locomotion/warping/warp.hpp"
#include "runtime/inside.hpp"

namespace sinew::detail {
namespace {

/// A copy's action is left as it is while it is within these seconds of its original's.
constexpr float max_action_lag = 0.3F;
/// The hips lag behind a corrected heading by at most this.
constexpr float max_heading_lag = radians(45);
/// No state has a velocity or an offset that is larger than this.
constexpr float max_remote_number = 1e6F;

bool is_possible(const Walker& walker, const RemoteState& sent) {
  const Repertoire& repertoire = walker.actor.animator().repertoire();
  const float sizes = glm::length(sent.velocity) + glm::length(sent.wanted) +
                      glm::length(sent.facing) + glm::length(sent.began_at) +
                      std::abs(sent.heading) + std::abs(sent.ledge_yaw) + sent.action_time;
  return glm::length(sent.position) < 1e12 && sizes < max_remote_number && sent.began_time >= 0 &&
         sent.began_time <= sent.action_time && sent.stance < walker.kind.kit->stances.size() &&
         (sent.action == 0 ||
          (sent.action <= repertoire.move_count() && repertoire.layer_of(sent.action - 1) == 0));
}

void receive_action(const Walker& walker, const RemoteState& sent) {
  Animator& animator = walker.actor.animator();
  const Animator::Status own = animator.status();
  if (sent.action == 0) {
    const MoveData* const move =
        own.action ? &data_of(animator.repertoire()).moves[own.playing.value()] : nullptr;
    if (move != nullptr &&
        (move->hold || own.duration - own.time > move->blend_out * move->speed + max_action_lag))
      animator.cancel();
    return;
  }
  const MoveId id = sent.action - 1;
  const MoveData& move = data_of(animator.repertoire()).moves[id];
  const bool plays = own.action && own.playing == id;
  const float time = std::min(sent.action_time, move.lead().duration);
  if (plays ? std::abs(own.time - time) < max_action_lag
            : !move.hold &&
                  move.lead().duration - time < move.blend_out * move.speed + max_action_lag &&
                  time > max_action_lag)
    return;
  animator.cancel();
  if (sent.traverses != 0 && walker.kind.traversal(id) != nullptr) {
    queue_warped(walker,
                 {.move = id,
                  .toward = direction_of(sent.ledge_yaw),
                  .began_at = sent.position + WorldPoint{sent.began_at},
                  .began = std::min(sent.began_time, time)},
                 time);
  } else {
    animator.queue_at(id, time);
  }
}

}  // namespace

RemoteState remote_state_of(const Walker& walker) {
  const auto& [data, state, actor, kind] = walker;
  const Steering& steering = state.steering;
  const Vec3 facing =
      steering.faces_ahead ? Vec3{0} : direction_of(steering.heading.value + steering.to_turn);
  RemoteState sent{.position = state.capsule.position,
                   .velocity = steering.velocity * state.scale + state.influence.drift +
                               y_axis * state.capsule.velocity.y,
                   .heading = steering.heading.value,
                   .wanted = Vec2{steering.asked.x, steering.asked.z} * state.scale,
                   .facing = {facing.x, facing.z},
                   .stance = static_cast<uint16_t>(state.stance.present),
                   .grounded = static_cast<uint8_t>(state.capsule.grounded)};
  const std::optional<Action>& action = state.action.present;
  if (!action || !action->is_playing) return sent;
  sent.action = action->move + 1;
  sent.action_time = std::min(action->time, ActionPath(walker, *action).duration);
  if (const std::optional<Warp>& warp = action->warp; warp && warp->obstacle) {
    sent.traverses = 1;
    const ActionPath path(walker, *action);
    const Vec3 start = path.at(action->began).translation;
    sent.began_at =
        Vec3{warp->origin - state.capsule.position} + yaw_by(warp->yaw) * start * state.scale;
    sent.began_time = action->began;
    sent.ledge_yaw = wrapped(warp->yaw + yaw_of(warp->obstacle->edge - start));
  }
  return sent;
}

Result<LocomotionInput> receive_state(const Walker& walker, const RemoteState& sent) {
  if (!is_possible(walker, sent)) return Error("the remote state cannot be one of this character");
  const auto& [data, state, actor, kind] = walker;
  receive_action(walker, sent);
  state.stance.wanted = sent.stance;
  const LocomotionInput input{{sent.wanted.x, 0, sent.wanted.y},
                              Vec3{sent.facing.x, 0, sent.facing.y}};
  // Its own plan takes it over the same ledge.
  if (sent.traverses != 0 || state.acting.leads) return input;
  correct_position(walker, Vec3{sent.position - state.capsule.position});
  state.capsule = {sent.position, sent.velocity, sent.grounded != 0};
  state.jump.leapt = state.jump.leapt || (sent.grounded == 0 && sent.velocity.y > 0);
  state.steering.velocity =
      horizontal(sent.velocity) / state.scale - state.influence.drift / state.scale;
  const float turn = wrapped(sent.heading - state.steering.heading.value);
  state.steering.heading.value = wrapped(sent.heading);
  state.playback.warp.value -= std::clamp(turn, -max_heading_lag, max_heading_lag);
  return input;
}

}  // namespace sinew::detail
