#include "sinew/constraints/feet.hpp"

#include <algorithm>

#include "constraints/ground_plane.hpp"
#include "constraints/leg_reach.hpp"
#include "runtime/contact_evidence.hpp"
#include "runtime/require.hpp"
#include "sinew/constraints/ik.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew {
namespace {

constexpr size_t max_legs = 16;
/// A lock is there for a body that moves at another speed than its clip, so a foot may slip as it
/// would at this walking pace and still count as planted. In legs a second.
constexpr float lock_body_speed = 1.1F;

/// Gives how far the foot is held from where the clip has it. Distances are judged in `leg`
/// lengths.
Vec3 hold(FootState& foot, Vec3 at, float lift, float leg, float seconds) {
  const Vec3 slip{foot.slip[0].value, 0, foot.slip[1].value};
  if (!(seconds > 0)) return slip;
  const float speed = glm::length(horizontal(at - foot.last)) / seconds;
  if (foot.locked) {
    foot.locked = detail::contact_evidence(lift / leg, 0, 0) > 0 &&
                  glm::length(horizontal(foot.anchor - at)) < 0.25F * leg;
  } else if (detail::contact_evidence(lift / leg, speed / leg, lock_body_speed) > 0 &&
             glm::length(slip) < 0.1F * leg) {
    foot.locked = true;
    foot.anchor = at + slip;
  }
  for (size_t i = 0; i < 2; ++i) {
    const float held = (foot.anchor - at)[2 * static_cast<int>(i)];
    if (foot.locked) {
      foot.slip[i] = {held, (held - foot.slip[i].value) / seconds};
    } else {
      foot.slip[i].follow(0, 0.07F, seconds);
    }
  }
  return {foot.slip[0].value, 0, foot.slip[1].value};
}

/// A foot in the world, as the pose has it over flat ground.
struct PosedFoot {
  /// The ground under its ball, and the horizontal ways from there to its heel and its tip.
  Vec3 ball, to_heel, to_tip;
  Vec3 velocity;
  /// The height of its ball, and the length of its leg.
  float lift, leg;
};

/// Moves the foot's ground toward the highest step that the sole is over, or soon will be. On one
/// plane it is exactly that plane.
void find_ground(FootState& state, const PosedFoot& foot, const FootPlacement& feet, Vec3 moved,
                 float seconds) {
  const Ground under = feet.ground(foot.ball);
  const Vec3 normal = normalize_or(under.normal, y_axis);
  // A wall is no step, and what the clip lifts the foot over needs no more room.
  const auto needs = [&](Vec3 offset, float spare) {
    const float step =
        feet.ground(foot.ball + offset).height - under.height - detail::rise_over(normal, offset);
    return step > 1e-3F * foot.leg && step < foot.leg ? under.height + step - spare : under.height;
  };
  const float now = std::max(needs(foot.to_heel, 0), needs(foot.to_tip, 0));
  if (!state.started) {
    state.ground = now;
    state.normal = normal;
  }
  if (!(seconds > 0)) return;
  const float carried = state.ground + detail::rise_over(normal, moved);
  float height = std::max(now, carried - 2.5F * foot.leg * seconds);
  const bool forward = glm::dot(foot.velocity, foot.to_tip) >= 0;
  for (const float ahead : {0.035F, 0.07F, 0.12F}) {
    const float later =
        needs((forward ? foot.to_tip : foot.to_heel) + foot.velocity * ahead, foot.lift / 2);
    if (later > now)
      height = std::max(height, glm::mix(carried, later, std::min(seconds / ahead * 1.5F, 1.0F)));
  }
  state.ground = height;
  state.normal = glm::normalize(damp(state.normal, normal, 0.03F, seconds));
}

/// `max_acceleration` bounds how fast the shown height changes its rate.
float ease(EasedHeight& height, float goal, float max_acceleration, float seconds) {
  if (!(seconds > 0)) return height.shown.value;
  const float rate = (goal - height.goal.value) / seconds;
  const float limit = max_acceleration * seconds;
  // A jump of the goal is no rate to keep up with.
  height.goal = {goal, height.goal.rate + std::clamp(rate - height.goal.rate, -limit, limit)};
  const float gap = goal - height.shown.value - height.goal.rate * seconds;
  const float closing =
      std::min(std::abs(gap) / seconds, std::sqrt(max_acceleration * std::abs(gap)));
  height.shown.rate +=
      std::clamp(height.goal.rate + std::copysign(closing, gap) - height.shown.rate, -limit, limit);
  return height.shown.value += height.shown.rate * seconds;
}

float length_of(const Poser& poser, const Leg& leg) {
  const auto [hip, knee, ankle] = leg.joints;
  return glm::distance(poser.position(hip), poser.position(knee)) +
         glm::distance(poser.position(knee), poser.position(ankle));
}

/// Returns where the ankle goes, in model space.
Transform place_foot(const Poser& poser, const FootPlacement& feet, const Leg& leg,
                     FootState& state, float weight, float seconds) {
  const size_t ankle = leg.joints[2];
  const size_t toe = leg.toe.value_or(ankle);
  const float floor = feet.placement.translation().y;
  const float scale = feet.placement.largest_scale();
  const float length = scale * length_of(poser, leg);
  const float lift =
      scale * (poser.position(toe).y - poser.skeleton().rest_in_model(toe).translation.y);
  const Vec3 ball = feet.placement.point(poser.position(toe));
  if (!state.started || glm::distance(ball, state.last) > 2 * length) state = {.last = ball};
  const Vec3 slipped{state.slip[0].value, 0, state.slip[1].value};
  const Vec3 slip = feet.lock ? hold(state, ball, lift, length, seconds) : Vec3{0};
  const Vec3 moved = horizontal(ball - state.last) + slip - slipped;
  if (seconds > 0) state.last = ball;

  if (feet.ground) {
    const Vec3 back = horizontal(feet.placement.point(poser.position(ankle)) - ball);
    const Vec3 ahead = horizontal(feet.placement.vector(
        poser.turn_from_rest(ankle) * (poser.skeleton().rest_in_model(toe).translation -
                                       poser.skeleton().rest_in_model(ankle).translation)));
    find_ground(state,
                {Vec3{ball.x, floor, ball.z} + slip, 1.5F * back,
                 normalize_or(ahead, Vec3{0}) * (0.1F * length),
                 seconds > 0 ? moved / seconds : Vec3{0}, std::max(lift, 0.0F), length},
                feet, moved, seconds);
  } else {
    state.ground = floor;
    state.normal = y_axis;
  }
  state.started = true;

  // The foot tips about the point of the ground that is under its ball.
  const Affine to_model = inverse(feet.placement);
  const Quat tilt =
      slerp(no_rotation,
            rotation_between(y_axis, normalize_or(to_model.vector(state.normal), y_axis)), weight);
  const Vec3 pivot = horizontal(poser.position(toe));
  const Vec3 offset = to_model.vector(slip + y_axis * (state.ground - floor)) * weight;
  return {pivot + offset + tilt * (poser.position(ankle) - pivot), tilt * poser.rotation(ankle)};
}

}  // namespace

void solve(Poser& poser, const FootPlacement& feet, std::span<FootState> states, float seconds) {
  require(states.size() == feet.legs.size() && states.size() <= max_legs,
          "each of at most 16 legs needs a state");
  if (states.empty()) return;
  const float weight = feet.weight > 0 ? std::min(feet.weight, 1.0F) : 0;
  const float floor = feet.placement.translation().y;
  const float scale = std::max(feet.placement.largest_scale(), 1e-9F);
  const float leg = scale * length_of(poser, feet.legs[0]);
  const bool started = states[0].started;

  std::array<Transform, max_legs> goals;
  float lowest = 1e30F;
  for (size_t i = 0; i < states.size(); ++i) {
    goals[i] = place_foot(poser, feet, feet.legs[i], states[i], weight, seconds);
    lowest = std::min(lowest, goals[i].translation.y - poser.position(feet.legs[i].joints[2]).y);
  }
  const float goal = floor + scale * lowest;
  EasedHeight& hips = states[0].hips;
  if (!started || !feet.ground || weight == 0 || std::abs(goal - hips.shown.value) > leg)
    hips = {{goal}, {goal}};
  if (weight == 0) return;

  poser.shift(feet.hips, y_axis * ((ease(hips, goal, 10 * leg, seconds) - floor) / scale));
  for (size_t i = 0; i < states.size(); ++i) {
    const Vec3 hip = poser.position(feet.legs[i].joints[0]);
    solve(poser, TwoBoneIk{feet.legs[i].joints,
                           hip + detail::within_reach(goals[i].translation - hip,
                                                      length_of(poser, feet.legs[i]))});
    solve(poser, CopyTransform{.joint = feet.legs[i].joints[2], .rotation = goals[i].rotation});
  }
}

}  // namespace sinew
