#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "asset/retarget/rig.hpp"
#include "sinew/runtime/humanoid.hpp"

namespace sinew::retarget {

/// The shoulder, the elbow and the wrist; or the hip, the knee and the ankle. A limb that is there
/// at all has the first.
using Limb = std::array<Slot, 3>;
inline constexpr Limb no_limb{absent, absent, absent};
/// Three bones and a tip.
using Finger = std::array<Slot, 4>;
inline constexpr Finger no_finger{absent, absent, absent, absent};

/// Which joint of a rig is what in a humanoid. The joints need not carry one another as the parts
/// of a body do.
struct Anatomy {
  /// The joint that turns as the pelvis does.
  Slot hips = absent;
  /// Upward. The last of the spine is the chest.
  std::vector<Slot> spine;
  std::vector<Slot> neck;
  Slot head = absent;
  struct Side {
    Slot collar = absent;
    Limb arm = no_limb;
    /// A second joint of the hand, under the wrist, that turns all of it.
    Slot palm = absent;
    /// From the thumb on.
    std::array<Finger, 5> fingers{no_finger, no_finger, no_finger, no_finger, no_finger};
    Limb leg = no_limb;
    /// The ball of the foot, and the tip of the toes.
    Slot toe = absent;
    Slot toe_tip = absent;
  };
  /// The left, then the right.
  std::array<Side, 2> sides;
  /// Whether the evidence for these limbs was only just enough.
  bool doubtful = false;

  /// Whether the rig is a humanoid, though perhaps one that lacks a limb.
  bool found() const { return hips != absent; }
  Slot chest() const { return spine.empty() ? hips : spine.back(); }
  /// The left arm, the right arm, the left leg and the right leg.
  const Limb& limb(size_t index) const {
    return index < 2 ? sides[index].arm : sides[index - 2].leg;
  }
  Limb& limb(size_t index) { return index < 2 ? sides[index].arm : sides[index - 2].leg; }
  /// How many of those it has.
  int limb_count() const;
};

/// Finds a humanoid from the roles that are `stated`, and for the rest by weighing all the
/// evidence. It attaches hands and feet that hang elsewhere in the rig's reference.
Anatomy find_anatomy(Rig& rig, const Humanoid& stated = {});

/// The public table of a rig's anatomy. Roles that are `stated` stay as they are.
Humanoid to_humanoid(const Rig& rig, const Anatomy& body, const Humanoid& stated = {});

/// How many joints of the limbs have names that bear their roles out.
int count_named_joints(const Rig& rig, const Anatomy& body);

// The steps of `find_anatomy`. Each fills in only what is absent.

void read_table(const Rig& rig, const Humanoid& stated, Anatomy& body);
/// The arms and the legs of the best whole body that can be proposed, if that is good enough.
void find_limbs(const Rig& rig, Anatomy& body);
/// The hips, the spine, the neck, the head and the collars, for the limbs that were found.
void find_trunk(const Rig& rig, const Humanoid& stated, Anatomy& body);
/// The fingers and the toes.
void find_digits(const Rig& rig, Anatomy::Side& side);

/// The joint that `merit` rates highest, and of equals the first. Those rated 0 or less are out.
template <class Merit>
Slot best_joint(const Rig& rig, Merit merit) {
  Slot best = absent;
  float highest = 0;
  for (Slot j = 0; j < rig.size(); ++j) {
    const auto rating = static_cast<float>(merit(j));
    if (rating > highest) best = j;
    highest = std::max(highest, rating);
  }
  return best;
}

/// Rates how likely a joint is to be the real one among its namesakes, from 1 up.
inline int credit(const Rig& rig, Slot joint) {
  return 1 + (rig.moves_skin(joint) ? 8 : 0) + (rig.is_bone(joint) ? 4 : 0) +
         (rig.label(joint).control ? 0 : 2);
}

}  // namespace sinew::retarget
