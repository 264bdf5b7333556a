// Makes up a rest pose for motion that is only joint positions.

#include <algorithm>
#include <cmath>

#include "asset/arrays/positions.hpp"
#include "asset/assemble.hpp"
#include "asset/check_frames.hpp"
#include "asset/clean/signal.hpp"
#include "asset/retarget/rig.hpp"
#include "runtime/quantile.hpp"
#include "runtime/text.hpp"
#include "sinew/math/bounds.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew {
namespace arrays {
namespace {

/// A person who stands straight has the shoulders this far behind the hips.
constexpr float upright_lean = radians(4);
/// A collarbone drops by this share of the angle that its arm is under the horizontal.
constexpr float collar_share = 0.2F;
/// The slope from the ankle down to the toes of a flat foot.
constexpr float usual_foot_slope = 0.45F;
constexpr float min_foot_slope = 0.08F;
constexpr float max_foot_slope = 0.82F;
constexpr float max_slope_difference = 0.03F;
/// Bones whose lengths differ from the standard's by less than this share, as a root mean square,
/// are placed by its convention.
constexpr float max_trunk_misfit = 0.22F;

/// A side's hip, knee, ankle, toes, collar, shoulder, elbow and wrist.
constexpr std::array<std::array<Role, 8>, 2> side_roles{
    {{Role::left_upper_leg, Role::left_lower_leg, Role::left_foot, Role::left_toes,
      Role::left_shoulder, Role::left_upper_arm, Role::left_lower_arm, Role::left_hand},
     {Role::right_upper_leg, Role::right_lower_leg, Role::right_foot, Role::right_toes,
      Role::right_shoulder, Role::right_upper_arm, Role::right_lower_arm, Role::right_hand}}};

/// A rest pose as positions in model space. Its joints have no rotations.
class RestPose {
 public:
  RestPose(Asset& asset, const Positions& positions)
      : asset_(asset),
        joints_(asset.skeleton.joints().begin(), asset.skeleton.joints().end()),
        positions_(positions),
        body_(asset.humanoid) {
    for (size_t j = 0; j < joints_.size(); ++j)
      at_.push_back(asset.skeleton.rest_in_model(j).translation);
  }

  /// Returns the character that it is, and makes that the asset's skeleton.
  Character build() {
    for (size_t j = 0; j < joints_.size(); ++j) joints_[j].rest = {offset(j)};
    asset_.skeleton = Skeleton(joints_);
    return without_clips(asset_, {});
  }

  /// Starts again as the frame in which the body is tallest, once it is turned so.
  void take_tallest_frame(Quat turn) {
    float height = -1;
    for (size_t f = 0; f < positions_.frames(); ++f) {
      Bounds bounds;
      for (size_t j = 0; j < at_.size(); ++j) bounds.add(turn * positions_.at(f, j));
      if (bounds.extent().y <= height) continue;
      height = bounds.extent().y;
      for (size_t j = 0; j < at_.size(); ++j) at_[j] = turn * positions_.at(f, j);
    }
    stand_at(0);
  }

  /// Returns the roles, if it is a humanoid. One is recognised only while it stands, and faces
  /// about along an axis.
  Humanoid find_roles() {
    for (const float tilt : {0.0F, -pi / 2, pi}) {
      take_tallest_frame(axis_angle(x_axis, tilt));
      for (int tries = 0; tries < 12; ++tries) {
        turn_all(axis_angle(y_axis, radians(30)));
        body_ = build().humanoid;
        if (has_limbs(body_)) return body_;
      }
    }
    return body_ = {};
  }

  /// Makes a T pose of it that faces +Z.
  void straighten() {
    turn_all(glm::conjugate(trunk_frame(at_, Role::left_upper_leg, Role::right_upper_leg)));
    if (has({Role::spine}))
      turn(joint(Role::spine),
           axis_angle(
               y_axis,
               angle_about(y_axis, at(Role::left_upper_arm) - at(Role::right_upper_arm), x_axis)));
    for (const auto& [hip, knee, ankle, toes, collar, shoulder, elbow, wrist] : side_roles) {
      const Vec3 outward = hip == Role::left_upper_leg ? x_axis : -x_axis;
      point(hip, knee, -y_axis);
      point(knee, ankle, -y_axis);
      point(ankle, toes, z_axis);
      point(shoulder, elbow, outward);
      point(elbow, wrist, outward);
    }
  }

  /// Gives a T pose the performer's proportions. The shape of its trunk is kept if it `is_standard`
  /// and fits. Otherwise that is the performer's mean posture, since rigs place those joints each
  /// in their own way.
  void fit(bool is_standard) {
    const size_t hips = joint(Role::hips);
    std::vector<Vec3> offsets(at_.size());
    std::vector<float> lengths(at_.size());
    for (size_t j = 0; j < at_.size(); ++j) {
      offsets[j] = offset(j);
      lengths[j] = j != hips && asset_.skeleton.carries(hips, j)
                       ? positions_.usual_distance(j, joints_[j].parent)
                       : glm::length(offsets[j]);
    }
    if (!is_standard || trunk_misfit(lengths) > max_trunk_misfit) take_mean_trunk(offsets);
    for (size_t j = 0; j < at_.size(); ++j)
      at_[j] = (joints_[j].parent == no_parent ? Vec3{0} : at_[joints_[j].parent]) +
               normalize_or(offsets[j], Vec3{0}) * lengths[j];
    // One heel may be raised throughout, as a boxer's is, so the flatter foot stands for both.
    float flattest = 1;
    for (const auto& [hip, knee, ankle, toes, collar, shoulder, elbow, wrist] : side_roles) {
      if (has({ankle, toes}))
        flattest = std::min(flattest, flat_foot_slope(joint(ankle), joint(toes)));
    }
    for (const auto& [hip, knee, ankle, toes, collar, shoulder, elbow, wrist] : side_roles) {
      if (!has({ankle, toes})) continue;
      const float slope =
          std::min(flat_foot_slope(joint(ankle), joint(toes)), flattest + max_slope_difference);
      point(ankle, toes,
            normalize_or(horizontal(at(toes) - at(ankle)), z_axis) * std::sqrt(1 - slope * slope) -
                y_axis * slope);
    }
  }

  /// Puts it over the origin, with its lowest joint at that height. Returns how tall it is.
  float stand_at(float height) {
    Bounds bounds;
    for (const Vec3 point : at_) bounds.add(point);
    for (Vec3& point : at_)
      point -= Vec3{bounds.centre().x, bounds.min.y - height, bounds.centre().z};
    return bounds.extent().y;
  }

 private:
  bool has(std::initializer_list<Role> roles) const {
    return std::all_of(roles.begin(), roles.end(),
                       [&](Role role) { return body_.joint(role).has_value(); });
  }
  size_t joint(Role role) const { return body_.joint(role).value(); }
  Vec3 at(Role role) const { return at_[joint(role)]; }
  Vec3 offset(size_t j) const {
    return at_[j] - (joints_[j].parent == no_parent ? Vec3{0} : at_[joints_[j].parent]);
  }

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
      turn(joint(from), rotation_between(normalize_or(at(to) - at(from), way), way));
  }

  bool leads_to(size_t j, Role role) const {
    return has({role}) && asset_.skeleton.carries(j, joint(role));
  }
  /// Whether a joint is between the hips and the head or the top of a limb.
  bool is_in_trunk(size_t j) const {
    return j != joint(Role::hips) && asset_.skeleton.carries(joint(Role::hips), j) &&
           (leads_to(j, Role::head) || side_of(j) != 0 || leads_to(j, Role::left_upper_arm));
  }
  /// 1 for a joint that leads to limbs on the left only, and -1 on the right only.
  int side_of(size_t j) const {
    return static_cast<int>(leads_to(j, Role::left_upper_arm) ||
                            leads_to(j, Role::left_upper_leg)) -
           static_cast<int>(leads_to(j, Role::right_upper_arm) ||
                            leads_to(j, Role::right_upper_leg));
  }

  /// The frame that is up along the trunk, and has its X along the hips or the shoulders.
  Quat trunk_frame(std::span<const Vec3> pose, Role left, Role right) const {
    const Vec3 up = pose[joint(Role::left_upper_arm)] + pose[joint(Role::right_upper_arm)] -
                    pose[joint(Role::left_upper_leg)] - pose[joint(Role::right_upper_leg)];
    return retarget::from_up_and_left(up, pose[joint(left)] - pose[joint(right)]) *
           axis_angle(x_axis, upright_lean);
  }

  float trunk_misfit(std::span<const float> lengths) const {
    Vec2 totals{0};
    for (size_t j = 0; j < at_.size(); ++j)
      totals += is_in_trunk(j) ? Vec2{lengths[j], glm::length(offset(j))} : Vec2{0};
    Vec2 squares{0};
    for (size_t j = 0; j < at_.size(); ++j) {
      if (!is_in_trunk(j)) continue;
      const float misfit = lengths[j] / totals.x * totals.y / glm::length(offset(j)) - 1;
      squares += Vec2{misfit * misfit, 1};
    }
    return std::sqrt(squares.x / squares.y);
  }

  void take_mean_trunk(std::vector<Vec3>& offsets) const {
    std::vector<size_t> trunk;
    for (size_t j = 0; j < at_.size(); ++j) {
      if (!is_in_trunk(j)) continue;
      trunk.push_back(j);
      offsets[j] = Vec3{0};
    }
    Vec2 drop{0};
    for (size_t f = 0; f < positions_.frames(); f += positions_.frames() / 2048 + 1) {
      const std::span pose = std::span(positions_.places).subspan(f * at_.size(), at_.size());
      const Quat lower = trunk_frame(pose, Role::left_upper_leg, Role::right_upper_leg);
      const Quat upper = trunk_frame(pose, Role::left_upper_arm, Role::right_upper_arm);
      // A body that bends over is far from its rest pose.
      float weight = std::max((lower * y_axis).y, 0.3F);
      for (int i = 0; i < 3; ++i) weight *= weight;
      for (const size_t j : trunk) {
        const bool low = joints_[j].parent == static_cast<int>(joint(Role::hips));
        offsets[j] +=
            glm::conjugate(low ? lower : upper) * (pose[j] - pose[joints_[j].parent]) * weight;
      }
      for (const auto& [hip, knee, ankle, toes, collar, shoulder, elbow, wrist] : side_roles) {
        if (has({elbow}))
          drop +=
              Vec2{retarget::angle_of(pose[joint(elbow)] - pose[joint(shoulder)], upper * y_axis) -
                       pi / 2,
                   1} *
              weight;
      }
    }
    for (const size_t j : trunk) offsets[j].x *= side_of(j) == 0 ? 0.0F : 1.0F;
    make_symmetric(offsets,
                   has({Role::left_shoulder}) && drop.y > 0 ? collar_share * drop.x / drop.y : 0);
  }

  /// It also raises the collarbones by an angle.
  void make_symmetric(std::vector<Vec3>& offsets, float collar_rise) const {
    const Vec3 mirror{-1, 1, 1};
    for (const size_t i : {0U, 4U, 5U}) {
      const Role role = side_roles[0][i];
      if (!has({role, side_roles[1][i]})) continue;
      Vec3& left = offsets[joint(role)];
      Vec3& right = offsets[joint(side_roles[1][i])];
      left = axis_angle(z_axis, role == Role::left_upper_arm ? collar_rise : 0) *
             (left + right * mirror);
      right = left * mirror;
    }
  }

  /// A foot is flat in the frames of each second in which it is lowest.
  float flat_foot_slope(size_t ankle, size_t toes) const {
    const auto second = static_cast<size_t>(std::clamp(1 / positions_.seconds, 8.0F, 1e6F));
    const auto height = [&](size_t f) {
      return positions_.at(f, ankle).y + positions_.at(f, toes).y;
    };
    std::vector<float> slopes;
    for (size_t first = 0; first == 0 || first + second <= positions_.frames(); first += second) {
      const size_t end = std::min(first + second, positions_.frames());
      std::vector<float> heights;
      for (size_t f = first; f < end; ++f) heights.push_back(height(f));
      const float low = detail::quantile(std::move(heights), 0.12F);
      for (size_t f = first; f < end; ++f) {
        const float slope =
            normalize_or(positions_.at(f, ankle) - positions_.at(f, toes), y_axis).y;
        if (height(f) <= low && slope > min_foot_slope && slope < max_foot_slope)
          slopes.push_back(slope);
      }
    }
    return slopes.empty() ? usual_foot_slope : detail::quantile(std::move(slopes), 0.5F);
  }

  Asset& asset_;
  std::vector<Joint> joints_;
  const Positions& positions_;
  std::vector<Vec3> at_;
  Humanoid body_;
};

/// Puts the motion on the floor, and returns the height of the lowest joint when it stands there.
float put_on_floor(Positions& positions, Asset& rig, float height) {
  const float sole = 0.02F * height;
  const std::vector<float> lows = lowest_heights(positions, rig.skeleton, rig.humanoid);
  const float low = detail::quantile(lows, 0.02F);
  std::vector<Vec4> shifts(lows.size(), Vec4{low});
  if (is_pinned(positions, rig.humanoid)) {
    rig.warnings.emplace_back(
        "its hips are pinned at the origin, so it stands in place; cleaning recovers its travel");
    const float scale = 2 * cleaning::person_leg / height;
    for (size_t f = 0; f < lows.size(); ++f) shifts[f] = Vec4{lows[f] * scale};
    cleaning::Signal signal(std::move(shifts), positions.seconds);
    signal.jitter = cleaning::jitter_share(signal.noise);
    shifts = cleaning::smooth(signal);
    for (Vec4& shift : shifts) shift /= scale;
  } else if (std::abs(low) < 0.1F * height) {
    return low;
  } else {
    rig.warnings.push_back(fmt::format(
        "its lowest joint is at a height of {:.2f} m, so the motion was moved to the floor", low));
  }
  for (size_t p = 0; p < positions.places.size(); ++p)
    positions.places[p].y += sole - shifts[p / positions.joints].x;
  return sole;
}

}  // namespace

Asset make_rig(Asset rig, const PositionFrames& frames) {
  const bool is_standard = !rig.humanoid.empty();
  rig.name = frames.name;
  rig.format = positions_format;
  Positions positions = read_positions(rig.skeleton.joints(), frames, rig.warnings);
  RestPose rest(rig, positions);
  if (!is_standard) rig.humanoid = rest.find_roles();
  const Quat upright = find_upright(positions, rig.humanoid, frames.up, is_standard, rig.warnings);
  for (Vec3& place : positions.places) place = upright * place;
  if (!is_standard) rest.take_tallest_frame(no_rotation);
  if (!is_standard && has_limbs(rig.humanoid)) rest.straighten();
  if (has_limbs(rig.humanoid)) rest.fit(is_standard);
  rest.stand_at(put_on_floor(positions, rig, std::max(rest.stand_at(0), 1e-9F)));
  rig.takes = {solve_rotations(rest.build(), positions, frames.name, frames.frame_rate)};
  return rig;
}

}  // namespace arrays

Result<Asset> make_asset(std::vector<Joint> joints, const PositionFrames& frames) try {
  Asset asset = arrays::make_rig({.skeleton = Skeleton(std::move(joints))}, frames);
  for (std::string& warning : asset.warnings)
    warning = one_line(fmt::format("{}: {}", frames.name, warning));
  return asset;
} catch (const Error& error) {
  return Error(one_line(error.what()));
}

}  // namespace sinew
