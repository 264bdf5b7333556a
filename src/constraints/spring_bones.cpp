#include "sinew/constraints/spring_bones.hpp"

#include <algorithm>

#include "runtime/require.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew {
namespace {

/// Farther than this in one step is a jump, in metres.
constexpr float teleport = 1;

/// Implicit Euler, relative to the goal, in short steps so that it takes little of the swing.
void swing(BoneTip& tip, Vec3 goal, const SpringBones& bones, float seconds) {
  constexpr int steps = 8;
  const float h = seconds / steps;
  const float omega = 2 * pi * (bones.frequency > 0 ? std::min(bones.frequency, 1e6F) : 0);
  const float drag = 2 * omega * (bones.damping > 0 ? std::min(bones.damping, 1e6F) : 0);
  const Vec3 carried = (goal - tip.goal) / seconds;
  Vec3 offset = tip.position - tip.goal;
  Vec3 velocity = tip.velocity - carried;
  for (int step = 0; step < steps; ++step) {
    velocity = (velocity + (bones.gravity - offset * (omega * omega)) * h) /
               (1 + h * drag + h * h * omega * omega);
    offset += velocity * h;
  }
  tip = {true, goal + offset, velocity + carried, goal};
}

}  // namespace

void solve(Poser& poser, const SpringBones& bones, std::span<BoneTip> tips, float seconds) {
  require(tips.size() + 1 == bones.joints.size(), "each bone needs a tip");
  const Affine to_model = inverse(bones.placement);
  for (size_t i = 0; i < tips.size(); ++i) {
    BoneTip& tip = tips[i];
    const Vec3 root = bones.placement.point(poser.position(bones.joints[i]));
    const Vec3 goal = bones.placement.point(poser.position(bones.joints[i + 1]));
    if (!tip.started || !(glm::distance(goal, tip.goal) < teleport))
      tip = {true, goal, Vec3{0}, goal};
    if (seconds > 1e-6F) swing(tip, goal, bones, std::min(seconds, 1.0F));

    const Vec3 posed = normalize_or(goal - root, y_axis);
    const Vec3 way = normalize_or(tip.position - root, posed);
    tip.position = root + way * glm::distance(goal, root);
    if (!(bones.weight > 0)) continue;
    const Quat turn = rotation_between(normalize_or(to_model.vector(posed), y_axis),
                                       normalize_or(to_model.vector(way), y_axis));
    poser.turn(bones.joints.subspan(i), slerp(no_rotation, turn, std::min(bones.weight, 1.0F)));
  }
}

}  // namespace sinew
