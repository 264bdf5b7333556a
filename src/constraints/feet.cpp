#include "sinew/constraints/feet.hpp"

#include <algorithm>

#include "runtime/require.hpp"
#include "sinew/constraints/ik.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew {
namespace {

constexpr size_t most_legs = 16;

/// Gives how far the foot is held from where the clip has it. Distances are judged in `leg`
/// lengths.
Vec3 hold(FootState& foot, Vec3 at, float lift, float leg, float seconds) {
  if (!foot.started || glm::distance(at, foot.last) > 2 * leg) foot = {.started = true, .last = at};
  const Vec3 slip{foot.slip[0].value, 0, foot.slip[1].value};
  if (!(seconds > 0)) return slip;
  const float speed = glm::length(horizontal(at - foot.last)) / seconds;
  foot.last = at;
  if (foot.locked) {
    foot.locked = lift < 0.03F * leg && glm::length(horizontal(foot.anchor - at)) < 0.25F * leg;
  } else if (lift < 0.02F * leg && speed < 0.8F * leg && glm::length(slip) < 0.1F * leg) {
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

}  // namespace

void solve(Poser& poser, const FootPlacement& feet, std::span<FootState> states, float seconds) {
  require(states.size() == feet.legs.size() && states.size() <= most_legs,
          "each of at most 16 legs needs a state");
  const float weight = feet.weight > 0 ? std::min(feet.weight, 1.0F) : 0;
  const Affine to_model = inverse(feet.placement);
  const float floor = feet.placement.translation().y;
  const float scale = feet.placement.largest_scale();

  std::array<Transform, most_legs> goals;
  float sink = 1e30F;
  for (size_t i = 0; i < states.size(); ++i) {
    const auto [hip, knee, ankle] = feet.legs[i].joints;
    const size_t toe = feet.legs[i].toe.value_or(ankle);
    const float leg = scale * (glm::distance(poser.position(hip), poser.position(knee)) +
                               glm::distance(poser.position(knee), poser.position(ankle)));
    const float lift =
        scale * (poser.position(toe).y - poser.skeleton().rest_in_model(toe).translation.y);
    const Vec3 ball = feet.placement.point(poser.position(toe));
    const Vec3 slip = feet.lock ? hold(states[i], ball, lift, leg, seconds) : Vec3{0};

    // The foot tips about the point of the ground that is under its ball.
    const Vec3 sole{ball.x + slip.x, floor, ball.z + slip.z};
    const Ground ground = feet.ground ? feet.ground(sole) : Ground{floor};
    const Quat tilt = slerp(
        no_rotation, rotation_between(y_axis, normalize_or(to_model.vector(ground.normal), y_axis)),
        weight);
    const Vec3 pivot = horizontal(poser.position(toe));
    const Vec3 moved = to_model.vector(slip + y_axis * (ground.height - floor)) * weight;
    goals[i] = {pivot + moved + tilt * (poser.position(ankle) - pivot),
                tilt * poser.rotation(ankle)};
    sink = std::min(sink, goals[i].translation.y - poser.position(ankle).y);
  }
  if (weight == 0 || states.empty()) return;

  poser.shift(feet.hips, y_axis * sink);
  for (size_t i = 0; i < states.size(); ++i) {
    solve(poser, TwoBoneIk{feet.legs[i].joints, goals[i].translation});
    solve(poser, CopyTransform{.joint = feet.legs[i].joints[2], .rotation = goals[i].rotation});
  }
}

}  // namespace sinew
