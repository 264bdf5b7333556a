#include "asset/retarget/surface.hpp"

#include <algorithm>
#include <cmath>

#include "sinew/math/rotation.hpp"

namespace sinew::retarget {
namespace {

// Lengths are in legs.

/// The half width and half depth of an ordinary pelvis, belly and chest.
constexpr std::array<std::array<float, 2>, 3> trunk_radii{
    {{0.2F, 0.135F}, {0.17F, 0.125F}, {0.18F, 0.135F}}};
/// Where their middles are from the hip joints to the shoulders, and their half heights.
constexpr std::array<float, 3> trunk_levels{0.08F, 0.42F, 0.74F};
constexpr float trunk_core = 0.17F;
constexpr float head_radius = 0.11F;
constexpr float thigh_radius = 0.08F;
constexpr float palm_reach = 0.075F;
constexpr float usual_palm_depth = 0.018F;
/// The skin's outermost points may be buckles and straps, which a hand would push aside.
constexpr float kept_share = 0.98F;
constexpr size_t min_points = 8;
constexpr size_t max_points = 512;

std::pair<float, float> spread_of(std::span<const Vec3> points, Vec3 way) {
  std::vector<float> values;
  for (size_t p = 0; p < points.size(); p += points.size() / max_points + 1)
    values.push_back(glm::dot(points[p], way));
  return {detail::quantile(values, 1 - kept_share), detail::quantile(values, kept_share)};
}

Slot knuckle_of(const Anatomy::Side& side) {
  return side.fingers[2][0] != absent ? side.fingers[2][0] : side.fingers[1][0];
}

}  // namespace

const std::array<Vec3, Surface::side_count>& Surface::side_normals() {
  static const std::array<Vec3, side_count> normals = [] {
    std::array<Vec3, side_count> ways{y_axis, -y_axis};
    for (size_t i = 2; i < side_count; ++i) {
      const size_t step = i / 3;
      ways[i] = glm::normalize(axis_angle(y_axis, static_cast<float>(step % 16) * pi / 8) * x_axis +
                               y_axis * (static_cast<float>(i % 3) - 1));
    }
    return ways;
  }();
  return normals;
}

void Surface::Shape::fit(std::span<const Vec3> points) {
  const bool skinned = points.size() >= min_points;
  for (int c = 0; skinned && c < 3; c += core > 0 ? 2 : 1) {
    Vec3 axis{0};
    axis[c] = 1;
    const auto [low, high] = spread_of(points, axis);
    centre[c] = (low + high) / 2;
    radii[c] = std::max((high - low) / 2, 0.1F * radii[c]);
  }
  if (core > 0) radii.y = std::min(radii.x, radii.z) / 2;
  for (size_t i = 0; i < side_count; ++i) {
    const Vec3 normal = side_normals()[i];
    const float rounded = glm::length(normal * radii);
    // The core is inside, however little skin there is at its ends.
    const float min_reach = std::abs(normal.y) * core + (skinned ? 0.3F : 1) * rounded;
    sides[i] =
        skinned ? std::max(spread_of(points, normal).second - glm::dot(centre, normal), min_reach)
                : min_reach;
  }
}

float Surface::Shape::reach(float along, Vec3 way) const {
  const std::array<Vec3, side_count>& normals = side_normals();
  float nearest = 0;
  for (size_t i = 0; i < side_count; ++i)
    nearest =
        std::max(nearest, glm::dot(normals[i], way) / (sides[i] - normals[i].y * along * core));
  return 1 / nearest;
}

Surface::Surface(const Figure& figure, std::span<const Follower> followers) {
  const Anatomy& body = figure.body;
  if (!body.found()) return;
  const float leg = figure.leg_length();
  const std::vector<Slot> owners = find_skin_owners(figure, followers);
  // Returns the skin of these joints in another's frame.
  const auto skin_of = [&](std::span<const Slot> joints, Slot carrier) {
    std::vector<Vec3> points;
    for (const SkinPoint& point : figure.rig.skin()) {
      if (owners[point.joint] != absent &&
          std::find(joints.begin(), joints.end(), owners[point.joint]) != joints.end())
        points.push_back(glm::conjugate(figure.frames[carrier]) *
                         (point.place - figure.at(carrier)));
    }
    return points;
  };
  const auto start = [&](size_t part, Slot joint, Vec3 centre, float core, Vec3 radii) -> Shape& {
    const Quat frame = figure.frames[joint];
    return shapes_[part] = {joint, frame, glm::conjugate(frame) * (centre - figure.at(joint)), core,
                            radii * leg};
  };

  const auto& [left, right] = body.sides;
  const Vec3 low = figure.pelvis(figure.places);
  const Vec3 high = (figure.at(left.arm[0]) + figure.at(right.arm[0])) / 2.0F;
  const float core = std::max(trunk_core * glm::distance(low, high), 0.01F * leg);
  std::vector<Slot> trunk = body.spine;
  trunk.insert(trunk.end(), {body.hips, left.leg[0], right.leg[0]});
  for (size_t part = pelvis; part <= chest; ++part) {
    const Vec3 centre = glm::mix(low, high, trunk_levels[part]);
    Slot joint = body.hips;
    for (const Slot above : body.spine) {
      if (part > pelvis && glm::dot(figure.at(above) - centre, high - low) < 0) joint = above;
    }
    const auto [width, depth] = trunk_radii[part];
    Shape& shape = start(part, joint, centre, core, {width, depth, depth});
    std::vector<Vec3> points = skin_of(trunk, joint);
    const auto is_beyond = [&](Vec3 point) {
      return std::abs(point.y - shape.centre.y) > 1.4F * core;
    };
    // A trunk that is one box has no vertices halfway up.
    if (points.size() - std::count_if(points.begin(), points.end(), is_beyond) >= min_points)
      std::erase_if(points, is_beyond);
    for (Vec3& point : points)
      point.y = std::clamp(point.y, shape.centre.y - 1.4F * core, shape.centre.y + 1.4F * core);
    shape.fit(points);
  }
  const Slot top = body.head != absent ? body.head : body.chest();
  const Vec3 skull = (body.head != absent ? figure.at(top) : high) +
                     figure.frames[top] * Vec3{0, 0.08F, 0.02F} * leg;
  start(head, top, skull, 0, Vec3{head_radius}).fit(skin_of({&body.head, 1}, top));
  for (size_t s = 0; s < 2; ++s) {
    const auto& [hip, knee, ankle] = body.sides[s].leg;
    const Vec3 thigh = figure.at(knee) - figure.at(hip);
    std::vector<Vec3> points = skin_of({&hip, 1}, hip);
    start(left_thigh + s, hip, figure.at(hip) + 0.6F * thigh,
          0.4F * glm::length(thigh) + 1e-3F * leg, Vec3{thigh_radius})
        .fit(points);
    const Slot wrist = body.sides[s].arm[2];
    const Slot knuckle = knuckle_of(body.sides[s]);
    fit_hand(figure, s, skin_of({&wrist, 1}, wrist), skin_of({&knuckle, 1}, wrist));
  }
}

void Surface::fit_hand(const Figure& figure, size_t side, std::span<const Vec3> skin,
                       std::span<const Vec3> finger) {
  const Anatomy::Side& own = figure.body.sides[side];
  const Slot wrist = own.arm[2];
  const Slot knuckle = knuckle_of(own);
  const float leg = figure.leg_length();
  const float out = side == 0 ? 1 : -1;
  // In the hand's frame, in which it lies along X with its palm down.
  Vec3 palm{figure.is_real(wrist) ? out * palm_reach * leg : 0, 0, 0};
  float depth = usual_palm_depth * leg;
  if (skin.size() >= min_points) {
    const auto [under, over] = spread_of(skin, y_axis);
    palm = {out * 0.6F * spread_of(skin, x_axis * out).second, (under + over) / 2, 0};
    // The heel of the hand is thicker than its middle.
    depth = std::min(0.35F * (over - under), 0.15F * leg);
  }
  // A cuff or a prop may go with the hand, but not with a finger.
  if (finger.size() >= min_points) {
    const auto [under, over] = spread_of(finger, y_axis);
    if (depth > over - under) {
      depth = 0.7F * (over - under);
      palm.y = (under + over) / 2;
    }
  }
  if (knuckle != absent && glm::distance(figure.at(knuckle), figure.at(wrist)) > 0.05F * leg)
    palm.x = out * 0.7F * glm::distance(figure.at(knuckle), figure.at(wrist));
  hands_[side] = {wrist, figure.frames[wrist] * palm, std::max(depth, 1e-3F * leg)};
}

Vec3 Surface::to_part(const BodyPose& pose, size_t part, Vec3 point) const {
  const Shape& shape = shapes_[part];
  return glm::conjugate(pose.turns[shape.joint] * shape.frame) *
             (point - pose.places[shape.joint]) -
         shape.centre;
}

Spot Surface::locate(const BodyPose& pose, size_t part, Vec3 point) const {
  const Shape& shape = shapes_[part];
  const Vec3 seen = to_part(pose, part, point);
  const float along = shape.core > 0 ? std::clamp(seen.y / shape.core, -1.0F, 1.0F) : 0;
  const Vec3 out = seen - y_axis * (along * shape.core);
  const Vec3 way = normalize_or(out, z_axis);
  return {along, glm::normalize(way / shape.radii), glm::length(out) - shape.reach(along, way)};
}

Surface::Spots Surface::locate_all(const BodyPose& pose, Vec3 point, float scale) const {
  Spots spots;
  for (size_t part = 0; part < spots.size(); ++part) {
    spots[part] = locate(pose, part, point);
    spots[part].gap *= scale;
  }
  return spots;
}

Vec3 Surface::place(const BodyPose& pose, size_t part, const Spot& spot) const {
  const Shape& shape = shapes_[part];
  const Vec3 way = glm::normalize(spot.way * shape.radii);
  return pose.places[shape.joint] + pose.turns[shape.joint] * shape.frame *
                                        (shape.centre + y_axis * (spot.along * shape.core) +
                                         way * (shape.reach(spot.along, way) + spot.gap));
}

Vec3 Surface::palm(const BodyPose& pose, size_t side) const {
  const Hand& hand = hands_[side];
  return pose.places[hand.wrist] + pose.turns[hand.wrist] * hand.palm;
}

}  // namespace sinew::retarget
