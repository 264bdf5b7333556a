#include "locomotion/warping/motion_warp.hpp"

#include "motion/repertoire_data.hpp"
#include "runtime/inside.hpp"
#include "runtime/require.hpp"

namespace sinew::detail {
namespace {

/// Returns how much of a warp is due by a time. It follows the clip's own travel, so that it is
/// made while the feet are moving. For a clip that stays in place, it follows the time.
float progress_at(const RootPath& path, float time, float until, float leg) {
  const auto travel = [&](float to) { return glm::length(path.between(0, to, false).translation); };
  const float even = smoothstep(0, until, time);
  const float whole = travel(until);
  return whole > 0.3F * leg ? glm::mix(even, std::min(travel(time) / whole, 1.0F), 0.6F) : even;
}

}  // namespace

Animator::Queued queue_warped(Animator& animator, MoveId action, const WarpTarget& target,
                              LocomotionState& state) {
  const RepertoireData& repertoire = data_of(animator.repertoire());
  require(action < repertoire.moves.size() && repertoire.moves[action].layer == 0,
          "only an action on the whole body can be warped");
  require(std::isfinite(glm::length(target.position) +
                        glm::length(target.facing.value_or(Vec3{0})) + target.time.value_or(0)),
          "the target of a warp is not finite");
  const float duration = repertoire.moves[action].lead().duration;
  const bool faces = target.facing && horizontal(*target.facing) != Vec3{0};
  const Animator::Queued queued = animator.queue(action);
  if (queued == Animator::Queued::refused) return queued;
  state.warp =
      MotionWarp{.move = action,
                 .position = target.position,
                 .heading = faces ? std::optional(yaw_of(*target.facing)) : std::nullopt,
                 .until = std::max(std::min(target.time.value_or(duration), duration), 1e-3F)};
  return queued;
}

std::optional<WarpStep> advance_warp(const LocomotionData& data, const Animator& animator,
                                     const WorldPoint& position, float seconds,
                                     LocomotionState& state) {
  if (!state.warp) return std::nullopt;
  MotionWarp& warp = *state.warp;
  const Animator::Status status = animator.status();
  const bool waits = std::any_of(status.waiting.begin(), status.waiting.end(),
                                 [&](const Request& request) { return request.move == warp.move; });
  const bool leads = status.action && status.playing == warp.move;
  if (!warp.started && waits) return std::nullopt;
  if (!leads && !(warp.started && status.outgoing == warp.move)) {
    // Its blend out ends with its clip, so the last of the way is left for this step.
    const bool ran_out = warp.started && warp.until - warp.time < 2 * seconds;
    const WarpStep last{warp.position - position, 0, warp.climbs};
    state.warp.reset();
    return ran_out ? std::optional(last) : std::nullopt;
  }
  if (!std::exchange(warp.started, true))
    warp.climbs = std::abs(warp.position.y - position.y) > data.capsule.step_height * state.scale;
  const MoveData& move = data_of(animator.repertoire()).moves[warp.move];
  const RootPath& path = move.lead().path();
  const float before = warp.time;
  warp.time =
      std::clamp(leads ? status.time : warp.time + seconds * move.speed, before, warp.until);
  const float was = progress_at(path, before, warp.until, data.body.leg);
  const float is = progress_at(path, warp.time, warp.until, data.body.leg);
  const float share =
      warp.time < warp.until ? std::clamp((is - was) / std::max(1 - was, 1e-6F), 0.0F, 1.0F) : 1;

  const RootMotion rest = path.between(warp.time, warp.until, false);
  const float heading = state.steering.heading.value;
  const Vec3 ahead =
      yaw_by(heading) * glm::conjugate(data.body.front) * rest.translation * state.scale;
  const WarpStep step{(Vec3{warp.position - position} - ahead) * share,
                      warp.heading ? wrapped(*warp.heading - heading - rest.turn) * share : 0,
                      warp.climbs};
  if (!(warp.time < warp.until)) state.warp.reset();
  return step;
}

}  // namespace sinew::detail
