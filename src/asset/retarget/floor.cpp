#include "asset/retarget/floor.hpp"

#include <algorithm>
#include <cmath>

#include "sinew/math/curve.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew::retarget {
namespace {

/// The points that are farthest along the directions from the middle of a cube to its faces, edges
/// and corners.
std::vector<Vec3> outermost(const std::vector<Vec3>& points) {
  std::vector<Vec3> kept;
  for (int i = 0; i < 13 && !points.empty(); ++i) {
    const glm::ivec3 steps{i / 9, i / 3 % 3, i % 3};
    const Vec3 way = Vec3{steps} - 1.0F;
    const auto [low, high] = std::minmax_element(
        points.begin(), points.end(), [&](Vec3 a, Vec3 b) { return glm::dot(a - b, way) < 0; });
    kept.insert(kept.end(), {*low, *high});
  }
  return kept;
}

}  // namespace

Hull::Hull(const Figure& figure, std::span<const Follower> followers) {
  const Anatomy& body = figure.body;
  if (!body.found()) return;
  const float leg = figure.leg_length();
  add_skin(figure, followers);
  const auto add_sphere = [&](Slot joint, float Clearance::* part, Vec3 centre, float radius) {
    pieces_.push_back({joint, part, {centre - figure.at(joint)}, radius * leg});
  };
  const auto lacks = [&](float Clearance::* part) {
    return std::none_of(pieces_.begin(), pieces_.end(),
                        [&](const Piece& p) { return p.part == part; });
  };
  const auto& [left, right] = body.sides;
  if (lacks(&Clearance::lower)) {
    add_sphere(body.hips, &Clearance::lower, figure.pelvis(figure.places), 0.12F);
    for (const Slot knee : {left.leg[1], right.leg[1]})
      add_sphere(knee, &Clearance::lower, figure.at(knee), 0.06F);
  }
  if (lacks(&Clearance::upper)) {
    const Vec3 shoulders = (figure.at(left.arm[0]) + figure.at(right.arm[0])) / 2.0F;
    add_sphere(body.chest(), &Clearance::upper, shoulders, 0.11F);
    for (const Slot arm : {left.arm[0], right.arm[0]})
      add_sphere(body.chest(), &Clearance::upper, figure.at(arm), 0.06F);
    if (body.head != absent)
      add_sphere(body.head, &Clearance::upper,
                 figure.at(body.head) + figure.frames[body.head] * y_axis * (0.08F * leg), 0.1F);
  }
  for (const Slot wrist : {left.arm[2], right.arm[2]})
    add_sphere(wrist, &Clearance::hands, figure.at(wrist), 0.04F);

  const Quat upright = rotation_between(figure.up(), y_axis);
  BodyPose stance{std::vector(figure.places.size(), upright), figure.places};
  for (Vec3& place : stance.places) place = upright * place;
  standing_ = figure.rig.has_skin() ? (measure(stance).lower - figure.floor) / leg : 0.5F;
}

void Hull::add_skin(const Figure& figure, std::span<const Follower> followers) {
  const Rig& rig = figure.rig;
  const Anatomy& body = figure.body;
  const std::vector<Slot> owners = find_skin_owners(figure, followers);
  // The hem of a coat would give way.
  const auto height = [&](Vec3 place) { return glm::dot(place, figure.up()) - figure.floor; };
  const float hem = 0.8F * height(figure.at(body.sides[0].leg[1]));
  std::vector<std::vector<Vec3>> points(figure.places.size());
  // On a leg with no foot, the end of the shin is the sole.
  std::vector<std::optional<size_t>> foot_sides(figure.places.size());
  for (size_t s = 0; s < 2; ++s) {
    const Anatomy::Side& side = figure.found.sides[s];
    for (const Slot joint : {side.leg[2] != absent ? side.leg[2] : side.leg[1], side.toe}) {
      if (joint != absent) foot_sides[joint] = s;
    }
  }
  std::vector<std::vector<Vec3>> soles(figure.places.size());
  for (const SkinPoint& point : rig.skin()) {
    const Slot owner = owners[point.joint];
    if (owner == absent || !(height(point.place) > hem || foot_sides[owner])) continue;
    (height(point.place) > hem ? points : soles)[owner].push_back(point.place - figure.at(owner));
  }
  for (Slot j = 0; j < rig.size(); ++j) {
    if (const std::optional<size_t> side = foot_sides[j])
      feet_[*side].push_back({j, nullptr, outermost(soles[j])});
  }
  const auto add = [&](Slot joint, float Clearance::* part) {
    if (joint != absent && !points[joint].empty())
      pieces_.push_back({joint, part, outermost(points[joint])});
  };
  add(body.hips, &Clearance::lower);
  for (const Anatomy::Side& side : body.sides) {
    for (const Slot joint : {side.leg[0], side.leg[1]}) add(joint, &Clearance::lower);
  }
  for (const Slot joint : body.spine) add(joint, &Clearance::upper);
  for (const Slot joint : body.neck) add(joint, &Clearance::upper);
  add(body.head, &Clearance::upper);
}

float Hull::lowest_of(const Piece& piece, const BodyPose& pose) {
  const Vec3 up = glm::conjugate(pose.turns[piece.joint]) * y_axis;
  float low = HUGE_VALF;
  for (const Vec3 point : piece.points) low = std::min(low, glm::dot(point, up));
  return pose.places[piece.joint].y + low - piece.radius;
}

Clearance Hull::measure(const BodyPose& pose) const {
  Clearance clearance{HUGE_VALF, HUGE_VALF, HUGE_VALF};
  for (const Piece& piece : pieces_)
    clearance.*piece.part = std::min(clearance.*piece.part, lowest_of(piece, pose));
  return clearance;
}

float Hull::sole(const BodyPose& pose, size_t side) const {
  float low = HUGE_VALF;
  for (const Piece& piece : feet_[side]) low = std::min(low, lowest_of(piece, pose));
  return low;
}

float Hull::lowest(const Figure& figure, const BodyPose& pose) const {
  const auto [lower, upper, hands] = measure(pose);
  float low = std::min({lower, upper, hands, sole(pose, 0), sole(pose, 1)});
  for (const Anatomy::Side& side : figure.body.sides) {
    const Slot last = side.toe != absent ? side.toe : side.leg[2];
    const Vec3 tip = figure.at(side.toe_tip != absent ? side.toe_tip : last) - figure.at(last);
    low = std::min({low, pose.places[side.leg[2]].y,
                    pose.places[last].y + std::min((pose.turns[last] * tip).y, 0.0F)});
  }
  return low;
}

float find_floor_level(const std::vector<float>& heights, float leg) {
  constexpr size_t max_proposals = 64;
  const float same_level = 0.06F * leg;
  // The floor that the file gives counts double against one this far from it.
  const float usual_error = 0.1F * leg;
  std::vector<float> best{0};
  float highest = 0;
  for (size_t p = 0; p < heights.size(); p += heights.size() / max_proposals + 1) {
    std::vector<float> near;
    std::copy_if(heights.begin(), heights.end(), std::back_inserter(near),
                 [&](float height) { return std::abs(height - heights[p]) < same_level; });
    const float off = heights[p] / usual_error;
    const float score = static_cast<float>(near.size()) / (1 + std::min(off * off, 20.0F));
    if (score > highest) best = std::move(near);
    highest = std::max(highest, score);
  }
  // A clip whose feet never come near the ground, such as a swim, stays as high as it is.
  const float level = low_level(std::move(best));
  return level < 0.3F * leg ? level : 0;
}

float settle(const Figure& figure, const Hull& hull, const Hull& source_hull, Clearance source,
             float on_feet, BodyPose& pose) {
  const Anatomy& body = figure.body;
  const float leg = figure.leg_length();
  // A squat figure is near the floor even as it walks.
  const float near = leg * std::clamp(0.6F * source_hull.standing(), 0.05F, 0.28F);
  const auto touching = [&](float height) { return 1 - smoothstep(0.3F * near, near, height); };
  // The source's outline is only roughly known, so what nearly touches is taken to touch.
  const auto wanted = [&](float height) { return height * smoothstep(0, 0.6F * near, height); };

  Clearance own = hull.measure(pose);
  const Slot top = body.head != absent ? body.head : body.sides[0].arm[0];
  for (int pass = 0; pass < 3 && touching(source.lower) > 0; ++pass) {
    const Vec3 trunk = pose.places[top] - pose.places[body.hips];
    const float lever = glm::length(horizontal(trunk));
    const float gap = own.upper - own.lower;
    const float goal = glm::mix(std::max(gap, 0.0F), wanted(source.upper) - wanted(source.lower),
                                touching(source.upper));
    const float share = touching(source.lower) *
                        smoothstep(0.5F, 0.8F, lever / std::max(glm::length(trunk), 1e-9F));
    const float angle =
        share * std::clamp((goal - gap) / std::max(1.3F * lever, 1e-9F), -0.3F, 0.3F);
    const Quat tilt = axis_angle(normalize_or(glm::cross(trunk, y_axis), x_axis), angle);
    for (const auto* chain : {&body.spine, &body.neck}) {
      for (const Slot joint : *chain) pose.turns[joint] = tilt * pose.turns[joint];
    }
    for (const Slot joint : {body.hips, body.head, body.sides[0].collar, body.sides[1].collar}) {
      if (joint != absent) pose.turns[joint] = tilt * pose.turns[joint];
    }
    figure.place_joints(pose);
    own = hull.measure(pose);
  }

  const float lowest = std::min(own.lower, own.upper);
  const float source_lowest = std::min(source.lower, source.upper);
  const float on_body = touching(source_lowest);
  const float on_hands = (1 - on_body) * (1 - on_feet) * touching(source.hands);
  const float rise =
      on_body * (wanted(source_lowest) - lowest) + on_hands * (wanted(source.hands) - own.hands);
  return std::max(rise, -lowest);
}

void lift_limb(const Figure& figure, const Limb& limb, size_t joint, float height, BodyPose& pose) {
  constexpr float max_turn = radians(28);
  if (!(height > 0)) return;
  const Vec3 way = pose.places[limb[joint]] - pose.places[limb[0]];
  const float lever = std::max(glm::length(horizontal(way)), 1e-9F);
  // A limb that points straight down has no way to swing, and a little of it may stay in the floor.
  const float angle = smoothstep(0.3F, 0.7F, lever / std::max(glm::length(way), lever)) *
                      smoothstep(0, 0.1F * figure.leg_length(), height) *
                      std::min(height / lever, max_turn);
  const Quat turn = axis_angle(normalize_or(glm::cross(way, y_axis), x_axis), angle);
  for (const Slot bone : {limb[0], limb[1]}) pose.turns[bone] = turn * pose.turns[bone];
  figure.place_joints(pose);
}

}  // namespace sinew::retarget
