#pragma once

#include <algorithm>

#include "asset/retarget/figure.hpp"
#include "sinew/math/curve.hpp"

namespace sinew::retarget {

/// The points of a sole that are under the ankle and under the toes.
class Sole {
 public:
  Sole(const Figure& figure, size_t side, bool at_tip) : ankle_(figure.body.sides[side].leg[2]) {
    const Anatomy::Side& own = figure.body.sides[side];
    const Slot other = at_tip ? own.toe : own.toe_tip;
    const Slot toe =
        (at_tip ? own.toe_tip : own.toe) != absent ? (at_tip ? own.toe_tip : own.toe) : other;
    const Vec3 up = figure.frames[ankle_] * y_axis;
    const float guess = figure.is_real(ankle_) ? 0.15F * figure.leg_length() : 0;
    const Vec3 ahead =
        toe != absent ? figure.at(toe) - figure.at(ankle_) : figure.frames[ankle_] * z_axis * guess;
    // Only a figure that stands flat shows how far under the ankle its sole is.
    const float depth =
        figure.flat_footed ? glm::dot(figure.at(ankle_), up) - figure.floor : -glm::dot(ahead, up);
    up_ = up;
    radius_ = 0.06F * figure.leg_length();
    points_ = {Vec3{0}, ahead};
    heights_ = {depth, depth + glm::dot(ahead, up)};
    length_ = glm::length(ahead - up * glm::dot(ahead, up)) / figure.leg_length();
  }

  /// Between the points, in legs.
  float length() const { return length_; }

  Vec3 at(const BodyPose& pose, size_t point) const {
    // A foot that is on its side or its heel has its ankle nearer to the ground.
    const float upright = smoothstep(0.1F, 0.6F, (pose.turns[ankle_] * up_).y);
    const float height = glm::mix(std::min(heights_[point], radius_), heights_[point], upright);
    return pose.places[ankle_] + pose.turns[ankle_] * points_[point] - y_axis * height;
  }
  float lowest(const BodyPose& pose) const { return std::min(at(pose, 0).y, at(pose, 1).y); }

 private:
  Slot ankle_;
  std::array<Vec3, 2> points_{};
  std::array<float, 2> heights_{};
  float length_ = 0;
  Vec3 up_{0};
  float radius_ = 0;
};

}  // namespace sinew::retarget
