// Finds arms and legs from names. Every named joint suggests a limb, which the tree completes, and
// the best of those wins: a game rig may have several copies of a chain, and only one moves the
// skin.

#include <algorithm>

#include "asset/retarget/anatomy.hpp"

namespace sinew::retarget {
namespace {

/// What the bones of an arm or of a leg are called.
struct LimbParts {
  Part either;
  std::array<Part, 3> joints;
};
constexpr LimbParts arm_parts{Part::arm, {Part::upper_arm, Part::lower_arm, Part::hand}};
constexpr LimbParts leg_parts{Part::leg, {Part::upper_leg, Part::lower_leg, Part::foot}};

bool fits(const Label& label, const LimbParts& parts, size_t joint) {
  return label.part == parts.joints[joint] || (joint < 2 && label.part == parts.either);
}

class LimbFinder {
 public:
  /// Nothing under `taken`, the arm of the same side, can be part of a leg.
  LimbFinder(const Rig& rig, const LimbParts& parts, size_t side, Slot taken)
      : rig_(rig), parts_(parts), side_(side), taken_(taken) {}

  Limb find() const {
    constexpr int max_candidates = 64;
    Limb best = no_limb;
    int highest = 0;
    const auto consider = [&](const Limb& limb) {
      const int rating = rate(limb);
      if (rating > highest) best = limb;
      highest = std::max(highest, rating);
    };
    for (Slot j = 0, tried = 0; j < rig_.size() && tried < max_candidates; ++j) {
      if (!usable(j)) continue;
      const std::array named{is(j, 0), is(j, 1), is(j, 2)};
      if (named[2]) consider(ending_at(j));
      if (named[1]) consider(bending_at(j));
      if (named[0]) consider(starting_at(j));
      tried += named[0] || named[1] || named[2] ? 1 : 0;
    }
    return best;
  }

 private:
  bool is(Slot joint, size_t index) const { return fits(rig_.label(joint), parts_, index); }
  bool on_side(Slot joint) const { return joint != absent && rig_.label(joint).side == side_; }
  bool usable(Slot joint) const {
    const Label& label = rig_.label(joint);
    return on_side(joint) && !label.twist && !label.halfway && !label.tip &&
           !rig_.carries(taken_, joint) && !rig_.carries(joint, taken_);
  }
  bool apart(Slot a, Slot b) const { return rig_.distance(a, b) > 0.005F * rig_.extent(); }

  /// The start of the bone that ends at a joint, which is to be the limb's joint `index`. Of a bone
  /// in several segments, it is the first.
  Slot bone_above(Slot joint, size_t index) const {
    Slot above = rig_.parent(joint);
    while (on_side(above) && (!usable(above) || !apart(above, joint))) above = rig_.parent(above);
    if (!on_side(above)) return absent;
    for (Slot j = rig_.parent(above); on_side(j); j = rig_.parent(j)) {
      const bool in_line =
          angle_of(rig_.at(above) - rig_.at(j), rig_.at(joint) - rig_.at(above)) < radians(35);
      if (usable(j) && rig_.label(j).part == parts_.joints[index] && apart(j, above) &&
          (in_line || !is(above, index)))
        above = j;
    }
    return above;
  }

  /// The limb's joint `index`, after `joint`: the one that is named so, wherever it hangs, or else
  /// the only one that goes on from there.
  Slot next_joint(Slot joint, size_t index) const {
    const Slot named = best_joint(rig_, [&](Slot j) {
      if (!usable(j) || rig_.label(j).part != parts_.joints[index] || rig_.carries(j, joint) ||
          !apart(j, joint))
        return 0;
      if (rig_.carries(joint, j)) return 2 * credit(rig_, j) + 1;
      // An IK target stands for a hand or a foot only if the skin follows it.
      const bool real = rig_.has_skin() ? rig_.moves_skin(j) : !rig_.label(j).control;
      return real ? 2 * credit(rig_, j) : 0;
    });
    if (named != absent) return named;
    std::vector<Slot> onward = rig_.children(joint);
    std::erase_if(onward, [&](Slot j) {
      const Label& label = rig_.label(j);
      return !rig_.is_bone(j) || !label.plain() || !apart(j, joint) || !rig_.moves_skin(j) ||
             label.finger || label.has({"finger", "slot", "weapon", "prop"});
    });
    return onward.size() == 1 ? onward[0] : absent;
  }

  Limb completed(Limb limb) const {
    if (limb[0] != absent) limb[2] = next_joint(limb[1] != absent ? limb[1] : limb[0], 2);
    if (limb[1] == limb[2]) limb[1] = absent;
    return limb;
  }

  Limb bending_at(Slot middle) const {
    const Slot top = bone_above(middle, 0);
    // A plain "arm" under a "shoulder" is the upper arm.
    if (top == absent || (rig_.label(middle).part == parts_.either && !is(top, 0))) return no_limb;
    return completed({top, middle, absent});
  }

  Limb starting_at(Slot top) const {
    const Slot middle = next_joint(top, 1);
    // A namesake under it may be where the bone really starts.
    const Slot start = middle == absent ? absent : bone_above(middle, 0);
    return completed({rig_.carries(top, start) && is(start, 0) ? start : top, middle, absent});
  }

  Limb ending_at(Slot end) const {
    const Slot middle = bone_above(end, 1);
    if (middle == absent) return no_limb;
    const Slot top = bone_above(middle, 0);
    const bool one_bone = top == absent || rig_.label(top).part == Part::collar ||
                          rig_.label(middle).part == parts_.joints[0] ||
                          (rig_.label(middle).part != parts_.joints[1] && !is(top, 0) &&
                           rig_.distance(top, middle) < 0.5F * rig_.distance(middle, end));
    return one_bone ? Limb{middle, absent, end} : Limb{top, middle, end};
  }

  int rate(const Limb& limb) const {
    if (limb[0] == absent || !usable(limb[0])) return 0;
    int rating = 4 * credit(rig_, limb[0]);
    for (size_t i = 0; i < limb.size(); ++i) {
      if (limb[i] == absent) continue;
      const Part part = rig_.label(limb[i]).part;
      // A joint that is named for another place speaks against the limb.
      const bool misplaced =
          part == Part::collar || part == Part::toe ||
          (!is(limb[i], i) && std::count(parts_.joints.begin(), parts_.joints.end(), part) > 0);
      const int name = part == parts_.joints[i] ? 6 : is(limb[i], i) ? 4 : misplaced ? -20 : 0;
      rating += credit(rig_, limb[i]) + name;
    }
    return rating;
  }

  const Rig& rig_;
  const LimbParts& parts_;
  size_t side_;
  Slot taken_;
};

}  // namespace

void find_limbs_by_name(const Rig& rig, Anatomy& body) {
  for (size_t s = 0; s < 2; ++s) {
    Anatomy::Side& side = body.sides[s];
    if (side.arm[0] == absent) side.arm = LimbFinder(rig, arm_parts, s, absent).find();
    if (side.leg[0] == absent) side.leg = LimbFinder(rig, leg_parts, s, side.arm[0]).find();
  }
}

int count_named_joints(const Rig& rig, const Anatomy& body) {
  int count = 0;
  for (size_t l = 0; l < 4; ++l) {
    for (size_t i = 0; i < 3; ++i) {
      const Slot joint = body.limb(l)[i];
      if (joint != absent && fits(rig.label(joint), l < 2 ? arm_parts : leg_parts, i)) ++count;
    }
  }
  return count;
}

}  // namespace sinew::retarget
