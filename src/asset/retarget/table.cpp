// Between the public table of roles and an anatomy.

#include "asset/retarget/anatomy.hpp"

namespace sinew::retarget {
namespace {

/// The role that is so many places after one of the left side, on either side.
Role role_after(Role left, size_t side, size_t places) {
  constexpr auto per_side =
      static_cast<size_t>(Role::right_eye) - static_cast<size_t>(Role::left_eye);
  return static_cast<Role>(static_cast<size_t>(left) + side * per_side + places);
}

/// Calls `visit(role, slot)` for each role that has a slot of its own. `Body` may be const.
template <class Body, class Visit>
void visit_roles(Body& body, Visit visit) {
  visit(Role::head, body.head);
  for (size_t s = 0; s < 2; ++s) {
    auto& side = body.sides[s];
    visit(role_after(Role::left_shoulder, s, 0), side.collar);
    visit(role_after(Role::left_toes, s, 0), side.toe);
    for (size_t i = 0; i < 3; ++i) {
      visit(role_after(Role::left_upper_arm, s, i), side.arm[i]);
      visit(role_after(Role::left_upper_leg, s, i), side.leg[i]);
      for (size_t f = 0; f < 5; ++f)
        visit(role_after(Role::left_thumb_metacarpal, s, 3 * f + i), side.fingers[f][i]);
    }
  }
}

/// The joint that moves the whole body: the pelvis, or one beside it that carries the spine too.
Slot find_carrier(const Rig& rig, const Anatomy& body) {
  const Slot leg = std::max(body.sides[0].leg[0], body.sides[1].leg[0]);
  Slot top = rig.fork(body.hips, body.chest());
  if (leg != absent) top = rig.fork(top, leg);
  return top != absent && rig.is_bone(top) && rig.distance(top, body.hips) < 0.15F * rig.extent()
             ? top
             : body.hips;
}

}  // namespace

void read_table(const Rig& rig, const Humanoid& stated, Anatomy& body) {
  std::vector<bool> taken(rig.size());
  visit_roles(body, [&](Role role, Slot& slot) {
    const size_t joint = stated.joint(role).value_or(taken.size());
    if (joint >= taken.size() || taken[joint]) return;
    taken[joint] = true;
    slot = static_cast<Slot>(joint);
  });
  for (size_t l = 0; l < 4; ++l) {
    if (body.limb(l)[0] == absent) body.limb(l) = no_limb;
  }
  for (Anatomy::Side& side : body.sides) {
    for (Finger& finger : side.fingers) {
      // A table may leave out any bone of a finger, and has no tips.
      const auto count = std::remove(finger.begin(), finger.end(), absent) - finger.begin();
      std::fill(finger.begin() + count, finger.end(), absent);
      if (count > 0 && rig.children(finger[count - 1]).size() == 1) {
        const Slot tip = rig.children(finger[count - 1])[0];
        if (count == 3 || rig.label(tip).tip) finger[count] = tip;
      }
    }
  }
}

Humanoid to_humanoid(const Rig& rig, const Anatomy& body, const Humanoid& stated) {
  Humanoid table = stated;
  if (!body.found()) return table;
  const auto fill = [&](Role role, Slot joint) {
    if (joint == absent || joint >= rig.size() || rig.label(joint).tip || table.joint(role)) return;
    for (size_t r = 0; r < role_count; ++r) {
      if (stated.joint(static_cast<Role>(r)) == static_cast<size_t>(joint)) return;
    }
    table.set(role, joint);
  };
  visit_roles(body, fill);
  fill(Role::hips, find_carrier(rig, body));
  const size_t spine = body.spine.size();
  if (spine > 0 && table.joint(Role::hips) != body.spine[0]) fill(Role::spine, body.spine[0]);
  if (spine > 1) fill(Role::chest, body.spine[spine / 2]);
  if (spine > 2) fill(Role::upper_chest, body.spine.back());
  if (!body.neck.empty()) fill(Role::neck, body.neck[0]);
  const auto on_head = [&](Part part, std::optional<size_t> side) {
    return best_joint(rig, [&](Slot j) {
      const Label& label = rig.label(j);
      const bool named = label.part == part && label.side == side && label.plain();
      return named && rig.is_bone(j) && rig.carries(body.head, j) ? credit(rig, j) : 0;
    });
  };
  fill(Role::jaw, on_head(Part::jaw, std::nullopt));
  for (size_t s = 0; s < 2; ++s) {
    const Slot arm = body.sides[s].arm[0];
    fill(role_after(Role::left_eye, s, 0),
         on_head(Part::eye, arm == absent ? s : rig.label(arm).side.value_or(s)));
  }
  return table;
}

}  // namespace sinew::retarget
