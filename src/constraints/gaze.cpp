#include "sinew/constraints/gaze.hpp"

#include <algorithm>

#include "sinew/math/repeatable.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew {
namespace {

/// Has the sign of `angle`.
float answer(const Eyes::Range& range, float angle) {
  return range.max_answer * std::clamp(angle / std::max(range.max_angle, 1e-3F), -1.0F, 1.0F);
}

}  // namespace

bool can_gaze(const Character& character) {
  const Humanoid& roles = character.humanoid;
  return roles.joint(Role::head) && (character.avatar.eyes.by_expressions ||
                                     roles.joint(Role::left_eye) || roles.joint(Role::right_eye));
}

void solve(Poser& poser, const Gaze& gaze) {
  const Character& character = gaze.character;
  const std::optional<size_t> head = character.humanoid.joint(Role::head);
  if (!head || !(gaze.weight > 0)) return;
  const Eyes& eyes = character.avatar.eyes;
  const Quat turned = poser.turn_from_rest(*head);
  const Vec3 up = turned * y_axis;
  const Vec3 ahead = turned * character.forward;
  const Vec3 left = glm::cross(up, ahead);
  const Vec3 way = gaze.target - poser.matrix(*head).point(eyes.offset);
  const Vec2 flat{glm::dot(way, left), glm::dot(way, ahead)};
  // To the character's left, and up.
  const auto yaw = static_cast<float>(repeatable::atan2(flat.x, flat.y));
  const auto pitch = static_cast<float>(repeatable::atan2(glm::dot(way, up), glm::length(flat)));
  const float weight = std::min(gaze.weight, 1.0F);
  const float rise = weight * answer(pitch > 0 ? eyes.up : eyes.down, pitch);

  if (eyes.by_expressions) {
    poser.edit([&](LocalPose& local, ModelPose& /*model*/) {
      for (const auto& [name, amount] :
           {std::pair(yaw > 0 ? "lookLeft" : "lookRight", weight * answer(eyes.outward, yaw)),
            {pitch > 0 ? "lookUp" : "lookDown", rise}}) {
        if (const std::optional<size_t> found = character.avatar.find_expression(name))
          add_expressions(character.avatar, std::array{ExpressionWeight{*found, std::abs(amount)}},
                          local.morph_weights());
      }
    });
    return;
  }
  for (const Role role : {Role::left_eye, Role::right_eye}) {
    const std::optional<size_t> eye = character.humanoid.joint(role);
    if (!eye) continue;
    const bool outward = (yaw > 0) == (role == Role::left_eye);
    const Quat turn = axis_angle(up, weight * answer(outward ? eyes.outward : eyes.inward, yaw)) *
                      axis_angle(left, -rise);
    // It takes the place of what the clip did with the eye.
    const Transform posed = poser.local(*eye);
    poser.set_local(*eye,
                    {posed.translation,
                     slerp(posed.rotation, poser.skeleton().joints()[*eye].rest.rotation, weight),
                     posed.scale});
    poser.turn({&*eye, 1}, turn);
  }
}

}  // namespace sinew
