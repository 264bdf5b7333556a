#pragma once

#include <algorithm>
#include <cmath>

#include "asset/retarget/figure.hpp"
#include "sinew/math/curve.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew::retarget {

/// An arm as the source's angles put it, whose wrist can then be moved.
class PosedArm {
 public:
  PosedArm(const Figure& figure, const BodyPose& pose, size_t side)
      : joints_(figure.body.sides[side].arm),
        upper_(pose.places[joints_[1]] - pose.places[joints_[0]]),
        lower_(pose.places[joints_[2]] - pose.places[joints_[1]]),
        turns_{pose.turns[joints_[0]], pose.turns[joints_[1]]},
        back_(pose.turns[joints_[0]] * figure.frames[joints_[0]] * -z_axis) {}

  /// Of whichever bone has turned more since.
  float turn_in(const BodyPose& pose) const {
    return std::max(angle_between(turns_[0], pose.turns[joints_[0]]),
                    angle_between(turns_[1], pose.turns[joints_[1]]));
  }

  /// Returns as much of an offset of the wrist as the arm can reach.
  Vec3 reachable(Vec3 offset) const {
    const Vec3 goal = upper_ + lower_ + offset;
    const float whole = glm::length(upper_) + glm::length(lower_);
    const float posed = glm::length(upper_ + lower_);
    const float easy = std::max(posed, (1 - soft_reach) * whole);
    const float room = std::max(whole - easy, 0.0F);
    const float beyond = std::max(glm::length(goal) - easy, 0.0F);
    const float reach = std::min(glm::length(goal), easy) +
                        beyond * room / std::sqrt(beyond * beyond + room * room + 1e-20F);
    return normalize_or(goal, -y_axis) * std::max(reach, std::min(posed, 0.3F * whole)) -
           (upper_ + lower_);
  }

  /// The hand keeps its turn. The joints are left for `place_joints` to move.
  void move_wrist(Vec3 offset, BodyPose& pose) const {
    const Vec3 line = normalize_or(upper_ + lower_, -y_axis);
    const Vec3 goal = upper_ + lower_ + offset;
    const Vec3 way = normalize_or(goal, line);
    const float squared = glm::dot(upper_, upper_);
    const float along = (squared - glm::dot(lower_, lower_) + glm::dot(goal, goal)) /
                        std::max(2 * glm::length(goal), 1e-9F);
    const float height = std::sqrt(std::max(squared - along * along, 0.0F));
    // An arm that was nearly straight bends as its hinge does, and not as its slight crook points.
    Vec3 out = upper_ - line * glm::dot(upper_, line);
    out += (back_ - line * glm::dot(back_, line)) *
           (0.5F * std::max(height - glm::length(out), 0.0F) *
            (1 - smoothstep(0.1F, 0.4F, glm::length(out) / std::sqrt(squared))));
    const Vec3 elbow =
        way * along + rotation_between(line, way) * normalize_or(out, Vec3{0}) * height;
    const auto point = [&](Slot joint, Vec3 from, Vec3 to) {
      const Vec3 bone = normalize_or(from, line);
      pose.turns[joint] = rotation_between(bone, normalize_or(to, bone)) * pose.turns[joint];
    };
    point(joints_[0], upper_, elbow);
    point(joints_[1], lower_, goal - elbow);
  }

  /// Turns both bones about the shoulder, by a rotation vector.
  void swing(Vec3 turn, BodyPose& pose) const {
    const Quat rotation = axis_angle(normalize_or(turn, x_axis), glm::length(turn));
    for (const Slot joint : {joints_[0], joints_[1]})
      pose.turns[joint] = rotation * pose.turns[joint];
  }

 private:
  /// An arm gives way softly in this last share of its length, so that its elbow does not snap.
  static constexpr float soft_reach = 0.04F;

  Limb joints_;
  Vec3 upper_;
  Vec3 lower_;
  std::array<Quat, 2> turns_;
  Vec3 back_;
};

}  // namespace sinew::retarget
