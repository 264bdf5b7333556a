#include "locomotion/roles/body.hpp"

#include "motion/clip_keys.hpp"
#include "runtime/influences.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/skinning.hpp"

namespace sinew::detail {
namespace {

/// The heights of a human's hip joints and head, in metres.
constexpr float human_hip_height = 0.925F;
constexpr float human_height = 1.8F;
/// A leg that is less than this, in metres for a human, is short.
constexpr float human_leg = 0.8F;
/// A human's foot from its ankle, in legs, for one that has no skin: the left, the sole, the heel,
/// the ball and the tip.
constexpr float foot_half_width = 0.05F, sole_depth = 0.09F, heel_reach = 0.07F, ball_reach = 0.15F,
                tip_reach = 0.23F;
/// A sole reaches at least this far beyond its joints, in legs.
constexpr float min_flesh = 0.02F;
/// A knee that bends back by more than this sine is a bird's.
constexpr float max_hyperextension = 0.35F;
/// A character stands if its feet are within this share of its size in height.
constexpr float max_rest_step = 0.02F;
/// The shares of a twist that the spine, the chest, the upper chest, the neck and the head take.
constexpr std::array<std::pair<Role, float>, 5> twist_shares{
    {{Role::spine, 3}, {Role::chest, 3}, {Role::upper_chest, 2}, {Role::neck, 1}, {Role::head, 1}}};

Bounds guess_foot(Vec3 ankle, std::optional<Vec3> toe, float leg) {
  const float sole =
      toe && toe->y < ankle.y ? toe->y - min_flesh * leg : ankle.y - sole_depth * leg;
  // Most rigs stand on the origin.
  return {{ankle.x - foot_half_width * leg, std::abs(sole) < heel_reach * leg ? 0 : sole,
           ankle.z - heel_reach * leg},
          {ankle.x + foot_half_width * leg, ankle.y,
           (toe ? toe->z : ankle.z + ball_reach * leg) + (tip_reach - ball_reach) * leg}};
}

/// Returns the point under a bone's skin at which it meets the ground.
Vec3 find_tip(const Skeleton& skeleton, const RestSkin& skin, size_t joint) {
  Vec3 tip = skin.at(joint);
  const Bounds box = skin.under(joint);
  for (size_t j = joint + 1; j < skeleton.branch_end(joint); ++j) {
    if (const Vec3 at = skin.at(j); at.y < tip.y) tip = at;
  }
  if (box.empty()) return {tip.x, std::min(tip.y, 0.0F), tip.z};
  const Vec3 over = tip.y < box.centre().y ? tip : box.centre();
  return {over.x, box.min.y, over.z};
}

ModelPose standing_pose(const Character& character) {
  const Skeleton& skeleton = character.skeleton;
  ModelPose best = to_model(skeleton, skeleton.rest_pose());
  const std::optional<size_t> left = character.humanoid.joint(Role::left_foot);
  const std::optional<size_t> right = character.humanoid.joint(Role::right_foot);
  if (!left || !right) return best;
  const auto unevenness = [&](const ModelPose& pose) {
    const float a = pose.joints[*left].translation().y;
    const float b = pose.joints[*right].translation().y;
    return std::abs(a - b) + std::abs(std::min(a, b)) / 2;
  };
  if (std::abs(best.joints[*left].translation().y - best.joints[*right].translation().y) <
      max_rest_step * character.size)
    return best;
  for (const Clip& clip : character.clips) {
    ModelPose pose = to_model(skeleton, local_at(skeleton, clip, 0));
    if (unevenness(pose) < unevenness(best)) best = std::move(pose);
  }
  return best;
}

}  // namespace

RestSkin::RestSkin(const Character& character)
    : pose(standing_pose(character)), skeleton_(character.skeleton), points_(skeleton_.size()) {
  const std::vector<SkinnedMesh> rest = skin(*character.model, pose);
  for (size_t m = 0; m < rest.size(); ++m) {
    const Mesh& mesh = character.model->meshes[m];
    for (size_t v = 0; !mesh.hidden && v < mesh.positions.size(); ++v) {
      points_[character.model->skin[heaviest_entry(mesh, v)].joint].push_back(rest[m].positions[v]);
    }
  }
}

Bounds RestSkin::under(size_t top, Quat frame) const {
  Bounds bounds;
  for (size_t j = top; j < skeleton_.branch_end(top); ++j) {
    if (!skeleton_.carries(top, j)) continue;
    for (const Vec3 point : points_[j]) bounds.add(glm::conjugate(frame) * point);
  }
  return bounds;
}

void add_leg(const Character& character, const RestSkin& skin, std::span<const size_t> chain,
             std::optional<size_t> foot, std::optional<size_t> toe, Body& body) {
  const Skeleton& skeleton = character.skeleton;
  const ModelPose& rest = skin.pose;
  const auto at = [&](size_t joint) { return skin.at(joint); };
  const size_t hip = chain[0];
  const Vec3 ankle = foot ? at(*foot) : find_tip(skeleton, skin, chain.back());
  const auto length_by = [&](size_t knee) {
    return glm::distance(at(hip), at(knee)) + glm::distance(at(knee), ankle);
  };
  // Of several joints, the one that is most bent has most to give.
  const size_t knee =
      *std::max_element(chain.begin() + (chain.size() > 1 ? 1 : 0), chain.end(),
                        [&](size_t a, size_t b) { return length_by(a) < length_by(b); });
  const float length = length_by(knee);
  const size_t last = foot.value_or(knee);
  if (toe && !(foot && skeleton.carries(*foot, *toe) &&
               glm::length(horizontal(at(*toe) - ankle)) > min_flesh * length))
    toe.reset();
  const Affine to_foot = inverse(rest.joints[last]);
  const Vec3 bend = glm::cross(at(knee) - at(hip), ankle - at(knee));
  const Vec3 left = body.front * x_axis;
  const bool is_human =
      !body.is_creature() && glm::dot(bend, left) > -max_hyperextension * length * length / 4;
  body.rig.legs.push_back(
      {{hip, knee, last},
       toe,
       foot ? Vec3{0} : to_foot.point(ankle),
       inverse(rest.joints[hip]).vector(is_human ? left : normalize_or(bend, left)),
       is_human});
  Sole& sole = body.soles.emplace_back(Sole{
      {to_foot.point(ankle), to_foot.point(ankle), to_foot.point(ankle)}, to_foot.vector(left)});
  if (!foot) return;

  const Quat frame = toe ? yaw_by(yaw_of(at(*toe) - ankle)) : body.front;
  const Vec3 own = glm::conjugate(frame) * ankle;
  const std::optional<Vec3> ball =
      toe ? std::optional(glm::conjugate(frame) * at(*toe)) : std::nullopt;
  Bounds box = skin.under(*foot, frame);
  if (box.empty() || box.diagonal() > 2 * length || box.min.y > own.y)
    box = guess_foot(own, ball, length);
  box.min.z = std::min(box.min.z, own.z - min_flesh * length);
  box.max.z = std::max(box.max.z, ball.value_or(own).z + min_flesh * length);
  const auto under = [&](float z) { return frame * Vec3{own.x, box.min.y, z}; };
  const float ball_z = ball ? ball->z : box.max.z;
  const Affine to_toe = inverse(rest.joints[toe.value_or(*foot)]);
  sole = {{to_foot.point(under(box.min.z)), to_toe.point(under(ball_z)),
           to_toe.point(under(box.max.z))},
          to_foot.vector(frame * x_axis),
          box.extent().z / 2,
          std::min(box.extent().x, box.extent().z) / 2,
          ball_z - box.centre().z};
}

void measure_size(const Character& character, const RestSkin& skin, float top, Body& body) {
  const auto count = static_cast<float>(body.leg_count());
  float floor = 0;
  body.leg = body.hip_height = 0;
  for (size_t l = 0; l < body.leg_count(); ++l) {
    const LegPose pose = body.read(l, {}, [&](size_t joint) { return skin.pose.joints[joint]; });
    body.leg += (glm::distance(pose.hip, pose.knee) + glm::distance(pose.knee, pose.ankle)) / count;
    body.hip_height += (pose.hip.y - pose.middle.y) / count;
    floor += pose.middle.y / count;
  }
  if (!(body.leg > 1e-4F && body.hip_height > (body.is_creature() ? 0 : body.leg / 2)))
    throw Error(character.name +
                ": locomotion needs a character that stands on its legs in its rest pose");
  body.height = std::max(top - floor, 1.1F * body.hip_height);
  // Short legs under a large body need more room than the legs alone would suggest.
  const float by_legs = std::max(body.hip_height, body.leg / 2) / human_hip_height;
  body.scale = std::clamp((2 * by_legs + body.height / human_height) / 3, by_legs, 1.5F * by_legs);
  body.shortness = std::max(human_leg * body.scale / body.leg, 1.0F);
}

void find_biped(const Character& character, const RestSkin& skin, Body& body) {
  const Skeleton& skeleton = character.skeleton;
  const Humanoid& roles = character.humanoid;
  for (const auto [upper, lower, foot, toes] :
       {std::array{Role::left_upper_leg, Role::left_lower_leg, Role::left_foot, Role::left_toes},
        {Role::right_upper_leg, Role::right_lower_leg, Role::right_foot, Role::right_toes}}) {
    std::vector chain{*roles.joint(upper)};
    if (roles.joint(lower)) chain.push_back(*roles.joint(lower));
    add_leg(character, skin, chain, roles.joint(lower) ? roles.joint(foot) : std::nullopt,
            roles.joint(toes), body);
  }
  size_t top = roles.joint(Role::hips).value_or(body.rig.legs[0].joints[0]);
  float total = 0;
  for (const auto& [role, share] : twist_shares) {
    const std::optional<size_t> joint = roles.joint(role);
    if (!joint || skeleton.carries(*joint, body.rig.legs[0].joints[0])) continue;
    body.rig.spine.emplace_back(top = *joint, share);
    total += share;
  }
  for (auto& [joint, share] : body.rig.spine) share /= total;
  body.extremities = {
      top, roles.joint(Role::left_hand).value_or(roles.joint(Role::left_lower_arm).value_or(top)),
      roles.joint(Role::right_hand).value_or(roles.joint(Role::right_lower_arm).value_or(top))};
  for (const auto [upper, lower, hand] :
       {std::array{Role::left_upper_arm, Role::left_lower_arm, Role::left_hand},
        {Role::right_upper_arm, Role::right_lower_arm, Role::right_hand}}) {
    if (roles.joint(upper) && roles.joint(lower) && roles.joint(hand))
      body.arms[hand == Role::left_hand ? 0 : 1] = {*roles.joint(upper), *roles.joint(lower),
                                                    *roles.joint(hand)};
  }
  measure_size(character, skin, std::max(skin.under(top).max.y, 1.1F * skin.at(top).y), body);
  body.height = std::max(body.height, 1.5F * body.hip_height);
}

Body::Body(const Character& character)
    : joint_count(character.skeleton.size()), front(yaw_by(yaw_of(character.forward))) {
  const Skeleton& skeleton = character.skeleton;
  for (size_t j = 0; j < skeleton.size(); ++j) {
    if (!skeleton.joints()[j].bone) continue;
    size_t root = j;
    while (skeleton.parents()[root] != no_parent)
      root = static_cast<size_t>(skeleton.parents()[root]);
    if (std::find(rig.roots.begin(), rig.roots.end(), root) == rig.roots.end())
      rig.roots.push_back(root);
  }
  const bool biped = character.humanoid.joint(Role::left_upper_leg) &&
                     character.humanoid.joint(Role::right_upper_leg);
  const RestSkin skin(character);
  (biped ? find_biped : find_creature)(character, skin, *this);
  head_height = skin.at(extremities[0]).y - (skin.at(rig.legs[0].joints[0]).y - hip_height);
}

}  // namespace sinew::detail
