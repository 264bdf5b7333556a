// Makes up a rest pose for motion that is only joint positions.

#include "asset/assemble.hpp"
#include "asset/check_frames.hpp"
#include "runtime/text.hpp"
#include "sinew/asset/frames.hpp"
#include "sinew/math/bounds.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew {
namespace {

/// A rest pose as positions in model space. Its joints have no rotations.
class RestPose {
 public:
  /// It starts as the frame in which the body is tallest.
  RestPose(Asset& asset, std::vector<Joint> joints, std::span<const Vec3> positions)
      : asset_(asset), joints_(std::move(joints)), positions_(positions) {
    for (size_t first = 0; first < positions.size(); first += joints_.size()) {
      const std::span frame = positions.subspan(first, joints_.size());
      Bounds bounds;
      for (const Vec3 point : frame) bounds.add(point);
      if (bounds.extent().y <= height_) continue;
      height_ = bounds.extent().y;
      at_.assign(frame.begin(), frame.end());
      for (Vec3& point : at_) point -= Vec3{bounds.centre().x, bounds.min.y, bounds.centre().z};
    }
  }

  float height() const { return height_; }

  /// Returns the character that it is, and makes that the asset's skeleton.
  Character build() {
    for (size_t j = 0; j < joints_.size(); ++j)
      joints_[j].rest = {at_[j] -
                         (joints_[j].parent == no_parent ? Vec3{0} : at_[joints_[j].parent])};
    asset_.skeleton = Skeleton(joints_);
    return without_clips(asset_, {});
  }

  /// Makes a T-pose of it that faces +Z, if it is a humanoid.
  void straighten() {
    // A body is recognised only while it faces about along an axis.
    for (int tries = 0; tries < 12 && !has({Role::left_upper_leg, Role::right_upper_leg});
         ++tries) {
      turn_all(axis_angle(y_axis, radians(30)));
      body_ = build().humanoid;
    }
    if (!has({Role::left_upper_leg, Role::right_upper_leg})) return;
    const Vec3 left = at(Role::left_upper_leg) - at(Role::right_upper_leg);
    turn_all(axis_angle(y_axis, angle_about(y_axis, left, x_axis)));
    if (has({Role::spine})) {
      const Vec3 up =
          at(Role::spine) - (at(Role::left_upper_leg) + at(Role::right_upper_leg)) / 2.0F;
      turn_all(rotation_between(normalize_or(up, y_axis), y_axis));
    }
    const std::array<std::array<Role, 7>, 2> sides{
        {{Role::left_upper_leg, Role::left_lower_leg, Role::left_foot, Role::left_toes,
          Role::left_upper_arm, Role::left_lower_arm, Role::left_hand},
         {Role::right_upper_leg, Role::right_lower_leg, Role::right_foot, Role::right_toes,
          Role::right_upper_arm, Role::right_lower_arm, Role::right_hand}}};
    point(Role::spine, has({Role::neck}) ? Role::neck : Role::head, y_axis);
    point(Role::neck, Role::head, y_axis);
    if (has({Role::spine, Role::left_upper_arm, Role::right_upper_arm}))
      turn(*body_.joint(Role::spine),
           axis_angle(
               y_axis,
               angle_about(y_axis, at(Role::left_upper_arm) - at(Role::right_upper_arm), x_axis)));
    for (const auto& [hip, knee, ankle, toes, shoulder, elbow, wrist] : sides) {
      const Vec3 outward = hip == Role::left_upper_leg ? x_axis : -x_axis;
      point(hip, knee, -y_axis);
      point(knee, ankle, -y_axis);
      if (has({ankle, toes}))
        point(ankle, toes, flat_foot(*body_.joint(ankle), *body_.joint(toes)));
      point(shoulder, elbow, outward);
      point(elbow, wrist, outward);
    }
    asset_.humanoid = body_;
  }

  /// Puts it over the origin, with its lowest joint at that height.
  void stand_at(float height) {
    Bounds bounds;
    for (const Vec3 point : at_) bounds.add(point);
    for (Vec3& point : at_)
      point -= Vec3{bounds.centre().x, bounds.min.y - height, bounds.centre().z};
  }

 private:
  bool has(std::initializer_list<Role> roles) const {
    return std::all_of(roles.begin(), roles.end(),
                       [&](Role role) { return body_.joint(role).has_value(); });
  }
  Vec3 at(Role role) const { return at_[*body_.joint(role)]; }

  void turn_all(Quat by) {
    for (Vec3& point : at_) point = by * point;
  }
  void turn(size_t top, Quat by) {
    for (size_t j = top + 1; j < at_.size(); ++j) {
      if (asset_.skeleton.carries(top, j)) at_[j] = at_[top] + by * (at_[j] - at_[top]);
    }
  }
  void point(Role from, Role to, Vec3 way) {
    if (has({from, to}))
      turn(*body_.joint(from), rotation_between(normalize_or(at(to) - at(from), way), way));
  }

  /// A foot is flat when its ankle is lowest.
  Vec3 flat_foot(size_t ankle, size_t toes) const {
    size_t lowest = 0;
    for (size_t first = 0; first < positions_.size(); first += joints_.size()) {
      if (positions_[first + ankle].y + positions_[first + toes].y <
          positions_[lowest + ankle].y + positions_[lowest + toes].y)
        lowest = first;
    }
    const Vec3 foot = positions_[lowest + toes] - positions_[lowest + ankle];
    return normalize_or({0, foot.y, glm::length(horizontal(foot))}, z_axis);
  }

  Asset& asset_;
  std::vector<Joint> joints_;
  std::span<const Vec3> positions_;
  std::vector<Vec3> at_;
  float height_ = -1;
  Humanoid body_;
};

}  // namespace

Result<Asset> make_asset(std::vector<Joint> joints, const PositionFrames& frames) try {
  const size_t count = frames.positions.size() / std::max<size_t>(joints.size(), 1);
  FrameCheck(frames.name, frames.frame_rate, count)
      .finite<Vec3, Joint>(frames.positions, joints, "position");
  Asset asset{.name = frames.name, .format = "positions", .skeleton = Skeleton(joints)};
  RestPose rest(asset, std::move(joints), frames.positions);
  rest.straighten();

  std::vector<Vec3> positions(frames.positions.begin(), frames.positions.end());
  Bounds all;
  for (const Vec3 point : positions) all.add(point);
  const bool grounded = std::abs(all.min.y) < 0.1F * rest.height();
  const float floor = grounded ? all.min.y : 0.02F * rest.height();
  if (!grounded) {
    asset.warnings.push_back(one_line(fmt::format(
        "{}: its lowest joint is at a height of {:.2f} m, so the motion was moved to the floor",
        frames.name, all.min.y)));
    for (Vec3& point : positions) point.y += floor - all.min.y;
  }
  rest.stand_at(floor);
  asset.takes.push_back(
      make_take(rest.build(), {frames.name, frames.frame_rate, positions}).value());
  return asset;
} catch (const Error& error) {
  return Error(one_line(error.what()));
}

}  // namespace sinew
