#include "asset/find_body.hpp"

#include "asset/retarget/figure.hpp"
#include "runtime/require.hpp"

namespace sinew {

void find_body(Character& character, const Humanoid& stated) {
  for (size_t r = 0; r < role_count; ++r) {
    const std::optional<size_t> joint = stated.joint(static_cast<Role>(r));
    require(!joint || *joint < character.skeleton.size(),
            "a role is given to a joint that the skeleton lacks");
  }
  const retarget::Figure figure(character.skeleton, *character.model, stated);
  character.humanoid = figure.roles;
  character.forward = figure.forward;
}

bool needs_skin(const Asset& clips) {
  using retarget::absent;
  using retarget::Slot;
  const retarget::Figure figure(clips.skeleton, clips.model, clips.humanoid);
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
