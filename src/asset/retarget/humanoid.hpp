#pragma once

#include <array>
#include <optional>
#include <vector>

#include "sinew/runtime/model.hpp"
#include "sinew/runtime/skeleton.hpp"

namespace sinew::retarget {

/// A joint, or `absent`.
using Slot = int;
inline constexpr Slot absent = -1;

/// Which joint is what.
struct Humanoid {
  Slot hips = absent;
  /// Upward. The last of the spine is the chest.
  std::vector<Slot> spine;
  std::vector<Slot> neck;
  Slot head = absent;
  struct Side {
    Slot collar = absent;
    /// The shoulder, the elbow and the wrist.
    std::array<Slot, 3> arm{absent, absent, absent};
    /// From the thumb on: three bones and a tip.
    std::array<std::array<Slot, 4>, 5> fingers{};
    /// The hip, the knee and the ankle.
    std::array<Slot, 3> leg{absent, absent, absent};
    /// The ball of the foot, and the tip of the toes.
    Slot toe = absent;
    Slot toe_tip = absent;

    Side() { fingers.fill({absent, absent, absent, absent}); }
  };
  /// The left, then the right.
  std::array<Side, 2> sides;

  Slot chest() const { return spine.empty() ? hips : spine.back(); }
  /// Whether it has hips, both arms and both legs.
  bool whole() const;
  /// All but the spine and the neck, in an order that is the same for every humanoid.
  std::vector<Slot*> slots();
};

/// By the joints' names and, where those fail, by the shape of the tree. It may come back in part.
Humanoid find_humanoid(const Skeleton& skeleton, const Model& model);

/// Finds the rest of a humanoid from its limbs: the hips, the spine, the neck and the collars.
void find_trunk(const Skeleton& skeleton, const Model& model, Humanoid& body);

/// The limbs of a rig whose names say nothing.
Humanoid find_limbs_by_shape(const Skeleton& skeleton);

}  // namespace sinew::retarget
