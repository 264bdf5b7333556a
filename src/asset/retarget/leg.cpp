#include "asset/retarget/leg.hpp"

#include <algorithm>
#include <cmath>

#include "sinew/math/curve.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew::retarget {
namespace {

/// A leg as the source's angles put it.
class PosedLeg {
 public:
  PosedLeg(BodyPose& pose, const Limb& leg)
      : pose_(pose),
        joints_(leg),
        thigh_(pose.places[leg[1]] - pose.places[leg[0]]),
        shin_(pose.places[leg[2]] - pose.places[leg[1]]) {}

  void move_foot(Vec3 offset) {
    if (!(glm::length(thigh_) * glm::length(shin_) > 0)) return;
    const auto share = [&](float t) {
      return horizontal(offset) * std::min(t, 1.0F) + y_axis * (offset.y * std::max(t - 1, 0.0F));
    };
    float low = turn_for(goal_for(offset)) <= max_turn ? 2 : 0;
    for (float high = 2; high - low > 1e-3F;) {
      const float middle = (low + high) / 2;
      (turn_for(goal_for(share(middle))) <= max_turn ? low : high) = middle;
    }
    const Vec3 goal = goal_for(share(low));
    const Vec3 knee = knee_for(goal);
    const auto point = [&](Slot joint, Vec3 from, Vec3 to) {
      const Vec3 way = glm::normalize(from);
      pose_.turns[joint] = rotation_between(way, normalize_or(to, way)) * pose_.turns[joint];
    };
    point(joints_[0], thigh_, knee);
    point(joints_[1], shin_, goal - knee);
  }

 private:
  static constexpr float max_turn = radians(9.3F);

  /// From the hip. A knee that is nearly straight bends a lot for a little, so it may change only a
  /// little, and what the leg then lacks or has over goes into the foot's height.
  Vec3 goal_for(Vec3 offset) const {
    const float a = glm::length(thigh_);
    const float b = glm::length(shin_);
    const float bend = angle_of(thigh_, shin_);
    const float slack = std::min(radians(8), 0.7F * bend);
    const auto span = [&](float knee) {
      return std::sqrt(std::max(a * a + b * b + 2 * a * b * repeatable::cos(knee), 0.0F));
    };
    Vec3 goal = thigh_ + shin_ + offset;
    const float reach =
        std::clamp(glm::length(goal), span(std::min(bend + slack, pi)), span(bend - slack));
    const float steep = smoothstep(0.3F, 0.6F, -goal.y / (a + b));
    goal.y = glm::mix(
        goal.y,
        -std::sqrt(std::max(reach * reach - glm::dot(horizontal(goal), horizontal(goal)), 0.0F)),
        steep);
    return normalize_or(goal, -y_axis) * reach;
  }

  /// From the hip.
  Vec3 knee_for(Vec3 goal) const {
    const Vec3 line = normalize_or(thigh_ + shin_, -y_axis);
    const Vec3 way = normalize_or(goal, line);
    const Vec3 out =
        rotation_between(line, way) * normalize_or(thigh_ - line * glm::dot(thigh_, line), Vec3{0});
    const float squared = glm::dot(thigh_, thigh_);
    const float along = (squared - glm::dot(shin_, shin_) + glm::dot(goal, goal)) /
                        std::max(2 * glm::length(goal), 1e-9F);
    return way * along + out * std::sqrt(std::max(squared - along * along, 0.0F));
  }

  /// Of whichever bone would turn more to reach a goal.
  float turn_for(Vec3 goal) const {
    const Vec3 knee = knee_for(goal);
    return std::max(angle_of(thigh_, knee), angle_of(shin_, goal - knee));
  }

  BodyPose& pose_;
  Limb joints_;
  Vec3 thigh_;
  Vec3 shin_;
};

}  // namespace

void move_foot(BodyPose& pose, const Limb& leg, Vec3 offset) {
  PosedLeg(pose, leg).move_foot(offset);
}

}  // namespace sinew::retarget
