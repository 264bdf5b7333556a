// Legs of other proportions, turned to the same angles, put the feet a little elsewhere at each
// frame. That shows as sliding, so the difference is taken out while a foot is down.

#include <algorithm>
#include <cmath>

#include "asset/retarget/retarget.hpp"
#include "sinew/constraints/ik.hpp"
#include "sinew/math/curve.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew::retarget {
namespace {

Vec3 level(Vec3 v) { return {v.x, 0, v.z}; }

/// The points of a sole that are under the ankle and under the toes.
class Sole {
 public:
  Sole(const Figure& figure, size_t side, bool at_tip) : ankle_(figure.body.sides[side].leg[2]) {
    const Humanoid::Side& own = figure.body.sides[side];
    const Slot other = at_tip ? own.toe : own.toe_tip;
    const Slot toe =
        (at_tip ? own.toe_tip : own.toe) != absent ? (at_tip ? own.toe_tip : own.toe) : other;
    const Vec3 up = figure.frames[ankle_] * y_axis;
    const Vec3 ahead = toe != absent
                           ? figure.at(toe) - figure.at(ankle_)
                           : figure.frames[ankle_] * z_axis * (0.15F * figure.leg_length());
    // Only a figure that stands flat shows how far under the ankle its sole is.
    const float depth =
        figure.flat_footed ? glm::dot(figure.at(ankle_), up) - figure.floor : -glm::dot(ahead, up);
    const Affine to_ankle = inverse(figure.reference.joints[ankle_]);
    points_ = {Vec3{0}, to_ankle.vector(ahead)};
    heights_ = {depth, depth + glm::dot(ahead, up)};
    length_ = glm::length(ahead - up * glm::dot(ahead, up)) / figure.leg_length();
  }

  /// Between the points, in legs.
  float length() const { return length_; }

  Vec3 at(const ModelPose& pose, size_t point) const {
    return pose.joints[ankle_].point(points_[point]) - y_axis * heights_[point];
  }
  float lowest(const ModelPose& pose) const { return std::min(at(pose, 0).y, at(pose, 1).y); }

 private:
  Slot ankle_;
  std::array<Vec3, 2> points_{};
  std::array<float, 2> heights_{};
  float length_ = 0;
};

/// The offsets that are small and smooth, and yet cancel `slips` where `holds` is large: the least
/// squares of those wishes, which is a tridiagonal system. There is one more than there are slips.
std::vector<Vec3> cancel(std::span<const Vec3> slips, std::span<const float> holds, float seconds) {
  // An offset fades in about this long where nothing holds it, and in a hundred times that where
  // all does.
  constexpr double fade = 0.1;
  const double loose = fade * fade / (double{seconds} * seconds);
  std::vector<double> diagonal(slips.size() + 1, 1);
  std::vector<double> links;
  std::vector<std::array<double, 3>> sums(diagonal.size());
  for (size_t i = 0; i < slips.size(); ++i) {
    const double held = 1e4 * loose * holds[i];
    diagonal[i] += links.emplace_back(loose + held);
    const double factor = links[i] / diagonal[i];
    diagonal[i + 1] += links[i] * (1 - factor);
    for (int c = 0; c < 3; ++c) {
      sums[i][c] += held * slips[i][c];
      sums[i + 1][c] += sums[i][c] * factor - held * slips[i][c];
    }
  }
  std::vector<Vec3> offsets(diagonal.size());
  for (size_t i = diagonal.size(); i-- > 0;) {
    for (int c = 0; c < 3; ++c) {
      sums[i][c] = (sums[i][c] + (i < links.size() ? links[i] * sums[i + 1][c] : 0)) / diagonal[i];
      offsets[i][c] = static_cast<float>(sums[i][c]);
    }
  }
  return offsets;
}

/// A leg as the source's angles put it.
class PosedLeg {
 public:
  PosedLeg(Poser& poser, const std::array<Slot, 3>& leg)
      : poser_(poser),
        joints_{static_cast<size_t>(leg[0]), static_cast<size_t>(leg[1]),
                static_cast<size_t>(leg[2])},
        thigh_(poser.position(joints_[1]) - poser.position(joints_[0])),
        shin_(poser.position(joints_[2]) - poser.position(joints_[1])) {}

  /// As far as it can without either bone leaving its direction by more than `most_turn`. The
  /// foot's height gives way first, and then its place.
  void move_foot(Vec3 offset) {
    if (!(glm::length(thigh_) * glm::length(shin_) > 0)) return;
    const auto share = [&](float t) {
      return level(offset) * std::min(t, 1.0F) + y_axis * (offset.y * std::max(t - 1, 0.0F));
    };
    float low = turn_for(goal_for(offset)) <= most_turn ? 2 : 0;
    for (float high = 2; high - low > 1e-3F;) {
      const float middle = (low + high) / 2;
      (turn_for(goal_for(share(middle))) <= most_turn ? low : high) = middle;
    }
    const Quat foot = poser_.rotation(joints_[2]);
    solve(poser_, TwoBoneIk{joints_, poser_.position(joints_[0]) + goal_for(share(low))});
    solve(poser_, CopyTransform{.joint = joints_[2], .rotation = foot});
  }

 private:
  static constexpr float most_turn = radians(9.5F);

  static float angle(Vec3 a, Vec3 b) {
    return static_cast<float>(repeatable::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b)));
  }

  /// From the hip. A knee that is nearly straight bends a lot for a little, so it may change only a
  /// little, and what the leg then lacks or has over goes into the foot's height.
  Vec3 goal_for(Vec3 offset) const {
    const float a = glm::length(thigh_);
    const float b = glm::length(shin_);
    const float bend = angle(thigh_, shin_);
    const float slack = std::min(radians(8), 0.7F * bend);
    const auto span = [&](float knee) {
      return std::sqrt(
          std::max(a * a + b * b + 2 * a * b * static_cast<float>(repeatable::cos(knee)), 0.0F));
    };
    Vec3 goal = thigh_ + shin_ + offset;
    const float reach =
        std::clamp(glm::length(goal), span(std::min(bend + slack, pi)), span(bend - slack));
    const float steep = smoothstep(0.3F, 0.6F, -goal.y / (a + b));
    goal.y = glm::mix(
        goal.y, -std::sqrt(std::max(reach * reach - glm::dot(level(goal), level(goal)), 0.0F)),
        steep);
    return normalize_or(goal, -y_axis) * reach;
  }

  /// Of whichever bone would turn more to reach a goal.
  float turn_for(Vec3 goal) const {
    const Vec3 line = normalize_or(thigh_ + shin_, -y_axis);
    const Vec3 way = normalize_or(goal, line);
    const Vec3 out =
        rotation_between(line, way) * normalize_or(thigh_ - line * glm::dot(thigh_, line), Vec3{0});
    const float squared = glm::dot(thigh_, thigh_);
    const float along = (squared - glm::dot(shin_, shin_) + glm::dot(goal, goal)) /
                        std::max(2 * glm::length(goal), 1e-9F);
    const Vec3 knee = way * along + out * std::sqrt(std::max(squared - along * along, 0.0F));
    return std::max(angle(thigh_, knee), angle(shin_, goal - knee));
  }

  Poser& poser_;
  std::array<size_t, 3> joints_;
  Vec3 thigh_;
  Vec3 shin_;
};

class Planter {
 public:
  Planter(const Figure& from, const Figure& to, const Affine& to_target, Frames& frames)
      : to_(to), to_target_(to_target), frames_(frames), leg_(to.leg_length()) {
    for (size_t s = 0; s < 2; ++s) {
      const float length = sources_.emplace_back(from, s, false).length();
      // A long foot that turns on its tip swings its heel far, so it may turn on its ball instead.
      const Sole ball(to, s, false);
      const Sole tip(to, s, from.body.sides[s].toe == absent);
      targets_.push_back(std::abs(tip.length() - length) < std::abs(ball.length() - length) ? tip
                                                                                            : ball);
    }
    std::vector<float> lowest;
    for (size_t f = 0; f < frames.source.size(); ++f) {
      models_.push_back(to_model(to.skeleton, frames.target[f]));
      lowest.push_back(std::min(source_height(f, 0), source_height(f, 1)));
    }
    // A clip whose feet never come near the ground, such as a swim, stays as high as it is.
    const float low = low_level(lowest);
    floor_ = low < 0.3F * leg_ ? low : 0;
  }

  void run() {
    for (size_t s = 0; s < 2; ++s) steady_foot(s);
    const std::array offsets{find_offsets(0), find_offsets(1)};
    for (size_t f = 0; f < models_.size(); ++f) {
      std::array<float, 2> rises{};
      std::array<float, 2> weights{};
      for (size_t s = 0; s < 2; ++s) {
        rises[s] = lift(f, s) - targets_[s].lowest(models_[f]);
        weights[s] = 1 / (1e-4F + std::max(lift(f, s) / leg_, 0.0F) * (lift(f, s) / leg_));
      }
      const float rise =
          (rises[0] * weights[0] + rises[1] * weights[1]) / (weights[0] + weights[1]);
      // What the whole body can do by moving, the legs need not do by turning.
      const Vec3 shift = (offsets[0][f] + offsets[1][f]) / 2.0F + y_axis * rise;
      Poser poser(to_.skeleton, frames_.target[f], models_[f]);
      shift_body(poser, shift);
      const std::array<Vec3, 2> swung = swing_pelvis(poser, offsets[0][f] - offsets[1][f]);
      for (size_t s = 0; s < 2; ++s) {
        const float near = 1 - smoothstep(0.05F * leg_, 0.3F * leg_, lift(f, s));
        PosedLeg(poser, to_.body.sides[s].leg)
            .move_foot(offsets[s][f] - level(shift) - swung[s] +
                       y_axis * ((rises[s] - rise) * near));
      }
    }
  }

 private:
  /// An ankle that is high over its sole, as on a platform shoe, swings far for a little tilt. Such
  /// a foot tilts less, so that its ankle goes about as far as an ordinary one's.
  void steady_foot(size_t side) {
    constexpr float ordinary = 0.16F;
    const Humanoid::Side& own = to_.body.sides[side];
    const auto ankle = static_cast<size_t>(own.leg[2]);
    const float height = (glm::dot(to_.at(own.leg[2]), to_.up()) - to_.floor) / leg_;
    for (size_t f = 0; f < models_.size() && height > ordinary; ++f) {
      Poser poser(to_.skeleton, frames_.target[f], models_[f]);
      const Vec3 up =
          poser.rotation(ankle) * glm::conjugate(to_.rotations[ankle]) * to_.frames[ankle] * y_axis;
      const Quat upright = rotation_between(up, y_axis);
      const float squared =
          angle_between(no_rotation, upright) * angle_between(no_rotation, upright);
      // A foot that is lifted, or on its side, keeps to its leg.
      const float share = (1 - ordinary * ordinary / (height * height)) *
                          (1 - smoothstep(0.1F * leg_, 0.4F * leg_, lift(f, side))) /
                          (1 + squared * squared * squared);
      poser.turn(std::array{ankle}, slerp(no_rotation, upright, share));
      if (own.toe == absent) continue;
      Transform toe = poser.local(own.toe);
      toe.rotation = slerp(toe.rotation, to_.local.joint(own.toe).rotation, share);
      poser.set_local(own.toe, toe);
    }
  }

  /// Wide hips on short legs throw the feet about when they turn. Where the feet must part by more
  /// than the legs can easily give, the pelvis turns less. Gives how far that moves each leg.
  std::array<Vec3, 2> swing_pelvis(Poser& poser, Vec3 parting) const {
    const Humanoid& body = to_.body;
    const std::array tops{body.sides[0].leg[0], body.sides[1].leg[0],
                          body.spine.empty() ? body.hips : body.spine[0]};
    const std::array before{poser.position(tops[0]), poser.position(tops[1])};
    const Vec3 across = level(before[0] - before[1]);
    const float width = glm::length(across);
    const float sideways = glm::dot(parting, glm::cross(y_axis, normalize_or(across, Vec3{0})));
    const float excess = sideways * smoothstep(0.02F * leg_, 0.2F * leg_, std::abs(sideways));
    if (excess == 0 || body.spine.empty()) return {Vec3{0}, Vec3{0}};

    const std::array rotations{poser.rotation(tops[0]), poser.rotation(tops[1]),
                               poser.rotation(tops[2])};
    poser.turn(std::array{static_cast<size_t>(body.hips)},
               axis_angle(y_axis, std::clamp(excess / width, -0.6F, 0.6F)));
    for (const size_t i : {2U, 0U, 1U})
      solve(poser, CopyTransform{.joint = static_cast<size_t>(tops[i]), .rotation = rotations[i]});
    return {poser.position(tops[0]) - before[0], poser.position(tops[1]) - before[1]};
  }

  /// On a control rig the hips do not carry the limbs.
  void shift_body(Poser& poser, Vec3 shift) const {
    const auto& [left, right] = to_.body.sides;
    std::vector<Slot> moved;
    for (const Slot joint : {to_.body.hips, left.leg[0], right.leg[0], left.collar, right.collar,
                             left.arm[0], right.arm[0]}) {
      const auto carries = [&](Slot top) { return to_.skeleton.carries(top, joint); };
      if (joint != absent && std::none_of(moved.begin(), moved.end(), carries))
        poser.shift(moved.emplace_back(joint), shift);
    }
  }

  float source_height(size_t frame, size_t side) const {
    return sources_[side].lowest(frames_.source[frame]) * to_target_.largest_scale();
  }
  float lift(size_t frame, size_t side) const { return source_height(frame, side) - floor_; }

  std::vector<Vec3> find_offsets(size_t side) const {
    std::vector<Vec3> slips;
    std::vector<float> holds;
    for (size_t f = 0; f + 1 < models_.size(); ++f) {
      Vec3 slip{0};
      float total = 0;
      float speed = 0;
      // The foot turns on whichever of the heel and the toes is lower, and stiller.
      for (size_t point = 0; point < 2; ++point) {
        const Vec3 from = to_target_.point(sources_[side].at(frames_.source[f], point));
        const Vec3 to = to_target_.point(sources_[side].at(frames_.source[f + 1], point));
        const float above = (std::min(from.y, to.y) -
                             std::min(source_height(f, side), source_height(f + 1, side))) /
                            leg_;
        const float pace = glm::length(to - from) / (frames_.seconds * leg_);
        const float weight = 1 / ((2e-3F + above * above) * (6e-3F + pace * pace));
        slip += level(targets_[side].at(models_[f + 1], point) -
                      targets_[side].at(models_[f], point) - (to - from)) *
                weight;
        speed += pace * weight;
        total += weight;
      }
      slips.push_back(slip / total);
      const float down =
          1 - smoothstep(0.04F * leg_, 0.1F * leg_, std::max(lift(f, side), lift(f + 1, side)));
      // A foot that slides in the source need not be held so exactly.
      const float haste = speed / total / 0.25F;
      holds.push_back(down * down * down / (1 + std::min(haste * haste * haste * haste, 100.0F)));
    }
    const size_t count = slips.size();
    // A loop is solved among copies of itself, so that its ends still meet.
    const size_t before = frames_.loops && count > 0 ? std::min<size_t>(2 + 2000 / count, 40) : 0;
    for (size_t i = 0; i < 2 * before * count; ++i) {
      slips.push_back(slips[i]);
      holds.push_back(holds[i]);
    }
    const std::vector<Vec3> offsets = cancel(slips, holds, std::max(frames_.seconds, 1e-6F));
    const auto first = offsets.begin() + static_cast<ptrdiff_t>(before * count);
    return {first, first + static_cast<ptrdiff_t>(count + 1)};
  }

  const Figure& to_;
  const Affine& to_target_;
  Frames& frames_;
  float leg_;
  std::vector<Sole> sources_;
  std::vector<Sole> targets_;
  std::vector<ModelPose> models_;
  float floor_ = 0;
};

}  // namespace

float low_level(std::vector<float> heights) {
  const auto tenth = heights.begin() + static_cast<ptrdiff_t>(heights.size() / 10);
  std::nth_element(heights.begin(), tenth, heights.end());
  return *tenth;
}

void plant_feet(const Figure& from, const Figure& to, const Affine& to_target, Frames& frames) {
  Planter(from, to, to_target, frames).run();
}

}  // namespace sinew::retarget
