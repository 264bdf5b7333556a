#include "asset/retarget/posture.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/quantile.hpp"
#include "runtime/sort.hpp"
#include "sinew/math/curve.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew::retarget {
namespace {

/// What each piece of evidence adds to an axis that a body may face along, times its cosine. Clips
/// alone never outweigh the convention, since a take of motion capture starts facing any way.
namespace facing_weight {
constexpr float standing_rest = 1.4F, posed_rest = 1, clips = 0.7F, plus_z = 0.8F;
/// A winner that leads by less than this is doubtful.
constexpr float min_lead = 0.25F;
}  // namespace facing_weight

/// No spine stays twisted by more than this on average, so beyond it the rest pose is rolled.
constexpr float max_mean_twist = radians(60);

/// The first pose of a take, with each joint under `top` turned as it is on the mean. Over most
/// motion that is about how one stands.
LocalPose mean_pose(const Rig& rig, const Take& take, Slot top) {
  constexpr int moments = 16;
  LocalPose mean = evaluate(rig.skeleton(), take, 0);
  std::vector<Quat> sums(rig.size(), Quat{0, 0, 0, 0});
  for (int m = 0; m < moments; ++m) {
    const LocalPose pose =
        evaluate(rig.skeleton(), take, take.duration * (static_cast<float>(m) + 0.5F) / moments);
    for (Slot j = 0; j < rig.size(); ++j) {
      const Quat rotation = pose.joint(j).rotation;
      sums[j] += glm::dot(sums[j], rotation) < 0 ? -rotation : rotation;
    }
  }
  for (Slot j = 0; j < rig.size(); ++j) {
    Transform local = mean.joint(j);
    local.rotation = glm::normalize(sums[j]);
    if (j != top) mean.set_joint(j, rig.carries(j, top) ? rig.local().joint(j) : local);
  }
  return mean;
}

/// How far a pose is from that of any body at rest, in right angles.
float contortion(const Rig& rig, const Anatomy& body, const ModelPose& pose) {
  const auto at = [&](Slot joint) { return pose.joints[joint].translation(); };
  const auto& [left, right] = body.sides;
  const Vec3 pelvis = (at(left.leg[0]) + at(right.leg[0])) / 2.0F;
  const Vec3 trunk = (at(left.arm[0]) + at(right.arm[0])) / 2.0F - pelvis;
  const Vec3 across = at(left.leg[0]) - at(right.leg[0]);
  // Bones that are too short to show a direction do not count.
  const auto angle = [&](Vec3 bone, Vec3 way) {
    return glm::length(bone) > 0.01F * rig.extent() ? angle_of(bone, way) : 0;
  };
  float sum = angle(at(left.arm[0]) - at(right.arm[0]), across);
  if (body.head != absent) sum += angle(at(body.head) - at(body.chest()), trunk) / 2;
  for (const Anatomy::Side& side : body.sides) {
    const Slot knee = side.leg[1] != absent ? side.leg[1] : side.leg[2];
    if (knee != absent) sum += angle(at(knee) - at(side.leg[0]), -trunk) / 2;
    if (side.collar != absent)
      sum += angle(at(side.arm[0]) - at(side.collar), &side == &left ? across : -across);
  }
  return sum / (pi / 2);
}

/// How far the joints of the trunk are rolled between the reference and another pose, beyond what a
/// back can do, in right angles. A straight chain can be rolled with no sign in its places.
float hidden_roll(const Rig& rig, const Anatomy& body, const ModelPose& pose) {
  const auto turn = [&](Slot joint) {
    return to_transform(pose.joints[joint] * inverse(rig.reference().joints[joint])).rotation;
  };
  const Vec3 axis = normalize_or(rig.at(body.chest()) - rig.at(body.hips), y_axis);
  float max = 0;
  for (const Slot joint : body.spine)
    max = std::max(max, std::abs(twist_angle(glm::conjugate(turn(body.hips)) * turn(joint), axis)));
  return max > max_mean_twist ? max / max_mean_twist : 0;
}

/// The horizontal way that the hips, the shoulders and the feet face together. It is shorter the
/// less they agree, or the less upright the body is.
Vec3 facing_in(const Figure& figure, const ModelPose& pose) {
  const auto& [left, right] = figure.body.sides;
  const auto way = [&](Slot from, Slot to) {
    return normalize_or(figure.place_in(pose, to) - figure.place_in(pose, from), Vec3{0});
  };
  const Vec3 hips = glm::cross(way(right.leg[0], left.leg[0]), y_axis);
  const bool toed = left.toe != absent && right.toe != absent;
  const Vec3 feet =
      toed ? horizontal(way(left.leg[2], left.toe) + way(right.leg[2], right.toe)) : hips;
  return (hips + glm::cross(way(right.arm[0], left.arm[0]), y_axis) + normalize_or(feet, hips)) *
         (smoothstep(0.4F, 0.7F, trunk_in(figure, pose).y) / 3);
}

std::span<const ModelPose> poses_of(const Rig& rig) {
  return rig.motion().empty() ? std::span(&rig.reference(), 1) : std::span(rig.motion());
}

}  // namespace

Vec3 trunk_in(const Figure& figure, const ModelPose& pose) {
  Vec3 way{0};
  for (const Anatomy::Side& side : figure.body.sides)
    way += figure.place_in(pose, side.arm[0]) - figure.place_in(pose, side.leg[0]);
  return normalize_or(way, y_axis);
}

std::optional<LocalPose> find_better_reference(const Rig& rig, const Anatomy& body,
                                               std::span<const Take> takes) {
  if (takes.empty() || rig.has_skin() || body.limb_count() < 4) return std::nullopt;
  LocalPose mean = mean_pose(rig, takes[0], body.hips);
  const ModelPose model = to_model(rig.skeleton(), mean);
  const float gain = contortion(rig, body, rig.reference()) + hidden_roll(rig, body, model) -
                     contortion(rig, body, model);
  // The rest pose is exact where it is right, so the mean must be better by most of a right angle.
  return gain > 0.75F ? std::optional(std::move(mean)) : std::nullopt;
}

void find_forward(Figure& figure) {
  const Rig& rig = figure.rig;
  const float rest_weight = figure.from_motion                     ? 0
                            : rig.has_skin() || figure.flat_footed ? facing_weight::standing_rest
                                                                   : facing_weight::posed_rest;
  Vec3 evidence = facing_in(figure, rig.reference()) * rest_weight;
  for (const ModelPose& pose : rig.motion())
    evidence +=
        facing_in(figure, pose) * (facing_weight::clips / static_cast<float>(rig.motion().size()));
  const auto score = [&](Vec3 axis) {
    return glm::dot(evidence, axis) + (axis.z > 0 ? facing_weight::plus_z : 0);
  };
  std::array axes{z_axis, x_axis, Vec3{-1, 0, 0}, Vec3{0, 0, -1}};
  detail::stable_sort(axes, [&](Vec3 a, Vec3 b) { return score(a) > score(b); });
  figure.forward = axes[0];
  figure.facing_doubtful = rest_weight > 0 && figure.up().y > 0.7F &&
                           score(axes[0]) - score(axes[1]) < facing_weight::min_lead;
}

float usual_low(const Rig& rig, Vec3 up) {
  std::vector<float> lows;
  for (const ModelPose& pose : poses_of(rig)) {
    float& low = lows.emplace_back(HUGE_VALF);
    for (Slot j = 0; j < rig.size(); ++j) {
      // A root stays on the floor whatever the body does.
      if (rig.is_bone(j) && rig.moves_skin(j) && rig.branch_share(j) < 0.5F)
        low = std::min(low, glm::dot(pose.joints[j].translation(), up));
    }
  }
  return detail::quantile(std::move(lows), 0.5F);
}

float score_up(const Figure& figure, Vec3 up, Vec3 shift) {
  const Rig& rig = figure.rig;
  const float leg = figure.leg_length();
  float posture = 0;
  for (const ModelPose& pose : poses_of(rig)) {
    // A body that lies has its pelvis and its shoulders just over the floor.
    float lies = 1;
    for (const size_t first : {0U, 2U}) {
      const Vec3 middle = (figure.place_in(pose, figure.body.limb(first)[0]) +
                           figure.place_in(pose, figure.body.limb(first + 1)[0])) /
                          2.0F;
      const float height = glm::dot(middle + shift, up) / leg;
      lies *= smoothstep(0.02F, 0.06F, height) * (1 - smoothstep(0.2F, 0.35F, height));
    }
    posture = std::max({posture, lies, glm::dot(trunk_in(figure, pose), up)});
  }
  const bool rests_so =
      !figure.from_motion && glm::dot(trunk_in(figure, rig.reference()), up) > 0.7F;
  const float gap = std::abs(usual_low(rig, up) + glm::dot(shift, up)) / leg;
  return posture + 1 - smoothstep(0.06F, 0.4F, gap) + (!rests_so ? 0 : rig.has_skin() ? 1 : 0.5F);
}

}  // namespace sinew::retarget
