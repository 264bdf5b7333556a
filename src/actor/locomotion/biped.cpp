#include "actor/locomotion/biped.hpp"

#include "sinew/math/rotation.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/skinning.hpp"

namespace sinew::detail {
namespace {

size_t joint_in_role(const Character& character, Role role) {
  if (const std::optional<size_t> joint = character.humanoid.joint(role)) return *joint;
  throw Error(character.name + ": locomotion needs a biped, and " +
              (character.humanoid.empty()
                   ? std::string("this character was not recognised as a humanoid")
                   : "no joint of this character is its " + std::string(role_name(role))));
}

/// Returns the box of the skin that mostly follows a joint or those under it, along the axes that
/// `frame` turns to those of model space.
Bounds skin_under(const Character& character, std::span<const SkinnedMesh> rest, size_t top,
                  Quat frame) {
  Bounds bounds;
  for (size_t m = 0; m < rest.size(); ++m) {
    const Mesh& mesh = character.model->meshes[m];
    for (size_t v = 0; !mesh.hidden && v < mesh.positions.size(); ++v) {
      const InfluenceGroup& group = mesh.groups[mesh.first_group[v]];
      float share = 0;
      for (size_t i = 0; i < group.weights.size(); ++i) {
        if (character.skeleton.carries(top, character.model->skin[group.entries[i]].joint))
          share += group.weights[i];
      }
      if (share > 0.5F) bounds.add(glm::conjugate(frame) * rest[m].positions[v]);
    }
  }
  return bounds;
}

/// A foot with no skin gets a human's proportions.
Bounds guess_foot(Vec3 ankle, std::optional<Vec3> toe, float leg) {
  const float sole = toe && toe->y < ankle.y ? toe->y - 0.02F * leg : ankle.y - 0.09F * leg;
  const float ball = toe ? std::max(toe->z - ankle.z, 0.08F * leg) : 0.15F * leg;
  // Most rigs stand on the origin.
  return {{ankle.x - 0.05F * leg, std::abs(sole) < 0.07F * leg ? 0 : sole, ankle.z - 0.07F * leg},
          {ankle.x + 0.05F * leg, ankle.y, ankle.z + ball + 0.08F * leg}};
}

BipedLeg measure_leg(const Character& character, std::span<const SkinnedMesh> rest, Quat front,
                     const std::array<Role, 4>& roles) {
  const Skeleton& skeleton = character.skeleton;
  BipedLeg out{.leg = {{joint_in_role(character, roles[0]), joint_in_role(character, roles[1]),
                        joint_in_role(character, roles[2])},
                       character.humanoid.joint(roles[3])}};
  const auto [hip, knee, ankle] = out.leg.joints;
  const auto at = [&](size_t joint) { return skeleton.rest_in_model(joint).translation; };
  const float length = glm::distance(at(hip), at(knee)) + glm::distance(at(knee), at(ankle));
  std::optional<size_t>& toe = out.leg.toe;
  if (toe && !(skeleton.carries(ankle, *toe) &&
               glm::dot(at(*toe) - at(ankle), character.forward) > 0.03F * length))
    toe.reset();

  const Quat frame = toe ? yaw_by(yaw_of(at(*toe) - at(ankle))) : front;
  const auto in_frame = [&](size_t joint) { return glm::conjugate(frame) * at(joint); };
  const Bounds guess =
      guess_foot(in_frame(ankle), toe ? std::optional(in_frame(*toe)) : std::nullopt, length);
  Bounds box = skin_under(character, rest, ankle, frame);
  if (box.empty() || box.diagonal() > 2 * length || box.min.y > in_frame(ankle).y) box = guess;
  box.min.z = std::min(box.min.z, in_frame(ankle).z - 0.02F * length);
  box.max.z = std::max(box.max.z, in_frame(toe.value_or(ankle)).z + 0.03F * length);
  const Vec3 middle{in_frame(ankle).x, box.min.y, box.centre().z};
  const float half_length = box.extent().z / 2;
  out.sole = {in_frame(ankle) - middle, toe ? in_frame(*toe) - middle : z_axis * half_length,
              half_length, std::min(box.extent().x / 2, half_length)};
  out.ankle_in_foot = glm::conjugate(frame) * skeleton.rest_in_model(ankle).rotation;
  out.toe_in_foot = glm::conjugate(frame) * skeleton.rest_in_model(toe.value_or(ankle)).rotation;
  out.hinge = glm::conjugate(skeleton.rest_in_model(hip).rotation) * (front * x_axis);
  return out;
}

}  // namespace

Vec3 Sole::rolled(float pitch, Quat by) const {
  const Vec3 pivot = pitch > 0 ? ball : -z_axis * half_length;
  return pivot + by * (ankle - pivot);
}

FootPose Sole::read(Vec3 position, Quat rotation) const {
  // The side of a foot stays horizontal, even while the toes point straight down.
  const Vec3 side = rotation * x_axis;
  const Vec3 ahead = normalize_or(glm::cross(side, y_axis), z_axis);
  const Vec3 toes = rotation * z_axis;
  const float pitch = angle_of(-toes.y, glm::dot(toes, ahead));
  const Vec3 own = rolled(pitch, turn_by(x_axis, pitch));
  return {position - glm::cross(y_axis, ahead) * own.x - y_axis * own.y - ahead * own.z,
          yaw_of(ahead), pitch};
}

Transform Sole::place(const FootPose& pose, Quat tilt) const {
  const Quat flat = tilt * yaw_by(pose.yaw);
  const Quat pitch = turn_by(x_axis, pose.pitch);
  return {pose.base + flat * rolled(pose.pitch, pitch), flat * pitch};
}

Biped::Biped(const Character& character)
    : hips(joint_in_role(character, Role::hips)), front(yaw_by(yaw_of(character.forward))) {
  const Skeleton& skeleton = character.skeleton;
  const std::vector<SkinnedMesh> rest =
      skin(*character.model, to_model(skeleton, skeleton.rest_pose()));
  legs = {
      measure_leg(character, rest, front,
                  {Role::left_upper_leg, Role::left_lower_leg, Role::left_foot, Role::left_toes}),
      measure_leg(
          character, rest, front,
          {Role::right_upper_leg, Role::right_lower_leg, Role::right_foot, Role::right_toes})};
  for (const Role role : {Role::spine, Role::chest, Role::upper_chest, Role::neck, Role::head}) {
    const std::optional<size_t> joint = character.humanoid.joint(role);
    if (joint && skeleton.carries(spine.empty() ? hips : spine.back(), *joint))
      spine.push_back(*joint);
  }
  for (const BipedLeg& own : legs) {
    for (const size_t joint : own.leg.joints) {
      if (std::none_of(tops.begin(), tops.end(),
                       [&](size_t top) { return skeleton.carries(top, joint); }))
        tops.push_back(joint);
    }
  }

  const auto at = [&](size_t joint) { return skeleton.rest_in_model(joint).translation; };
  const auto [hip, knee, ankle] = legs[0].leg.joints;
  const float floor = at(ankle).y - legs[0].sole.ankle.y;
  leg = glm::distance(at(hip), at(knee)) + glm::distance(at(knee), at(ankle));
  hip_height = at(hip).y - floor;
  if (!(leg > 1e-4F && hip_height > 0.6F * leg))
    throw Error(character.name + ": locomotion needs a biped that stands upright in its rest pose");
  const size_t top = spine.empty() ? hips : spine.back();
  height = std::max({skin_under(character, rest, top, no_rotation).max.y - floor,
                     1.1F * (at(top).y - floor), 1.5F * hip_height});
  // Short legs under a large body need more room than the legs alone would suggest.
  const float by_legs = hip_height / 0.925F;
  scale = std::clamp((2 * by_legs + height / 1.8F) / 3, by_legs, 1.5F * by_legs);
}

FootPose Biped::foot(const Affine& ankle, size_t side) const {
  const Quat back = glm::conjugate(front);
  return legs[side].sole.read(
      back * ankle.translation(),
      back * to_transform(ankle).rotation * glm::conjugate(legs[side].ankle_in_foot));
}

}  // namespace sinew::detail
