#include "asset/find_body.hpp"

#include "asset/bind_doubts.hpp"
#include "asset/insert_joint.hpp"
#include "asset/retarget/posture.hpp"
#include "runtime/measure.hpp"
#include "runtime/require.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew {

void find_body(Character& character, const Humanoid& stated, std::span<const Take> takes) {
  for (size_t r = 0; r < role_count; ++r) {
    const std::optional<size_t> joint = stated.joint(static_cast<Role>(r));
    require(!joint || *joint < character.skeleton.size(),
            "a role is given to a joint that the skeleton lacks");
  }
  const retarget::Figure figure(character.skeleton, *character.model, stated, takes);
  character.humanoid = figure.roles;
  character.forward = figure.forward;
  // Once the roles are in its table, they are taken as stated.
  if (figure.found.doubtful) warn_of_guesses(figure, character.name, character.warnings);
}

void turn_upright(Asset& asset) {
  // A clip of a swim stands along Z in every pose and at rest, and must not outweigh the format.
  constexpr float stated_y = 1.6F;
  // Most rigs are plainly taller than they are deep, and need no closer look.
  const Vec3 extent = detail::bones_at_rest(asset.skeleton).extent();
  if (!asset.humanoid.empty() || extent.y > 1.5F * extent.z) return;
  const retarget::Figure figure(asset.skeleton, asset.model, {}, asset.takes);
  if (figure.found.limb_count() < 4) return;
  for (const float sign : {1.0F, -1.0F}) {
    if (retarget::score_up(figure, sign * z_axis) <= retarget::score_up(figure, y_axis) + stated_y)
      continue;
    asset.warnings.emplace_back(
        "its body stands along Z, so it was turned to have Y up; --up y leaves it as it is");
    return insert_joint(
        asset, {"Y up", no_parent, {.rotation = axis_angle(x_axis, -sign * pi / 2)}, false},
        [](size_t) { return true; });
  }
}

bool needs_skin(const Asset& clips) {
  using retarget::absent;
  using retarget::Slot;
  const retarget::Figure figure(clips.skeleton, clips.model, clips.humanoid, clips.takes);
  const retarget::Rig& rig = figure.rig;
  const auto may_hold_mesh = [&](Slot j) {
    return !clips.skeleton.joints()[j].bone && rig.children(j).empty();
  };
  if (retarget::best_joint(rig, may_hold_mesh) == absent) return false;
  if (retarget::count_named_joints(rig, figure.found) < 12 || !figure.flat_footed) return true;
  for (size_t l = 0; l < 4; ++l) {
    const retarget::Limb& limb = figure.found.limb(l);
    const auto is_copy = [&](Slot j) {
      return !rig.carries(limb[0], j) && rig.label(j).part == rig.label(limb[1]).part &&
             rig.label(j).side == rig.label(limb[1]).side;
    };
    if (!rig.carries(limb[1], limb[2]) || retarget::best_joint(rig, is_copy) != absent) return true;
  }
  // A person's legs are well over the length of the trunk.
  return figure.leg_length() <
         1.4F * rig.distance(figure.found.sides[0].leg[0], figure.found.sides[0].arm[0]);
}

}  // namespace sinew
