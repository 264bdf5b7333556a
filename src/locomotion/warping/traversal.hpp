#pragma once

#include "locomotion/roles/clip_study.hpp"
#include "sinew/motion/repertoire.hpp"

namespace sinew::detail {

/// A wrist is this far over what its hand lies on, in metres for a human.
inline constexpr float palm_thickness = 0.022F;

/// A clip that goes over a ledge or onto one, in clip space.
struct Traversal {
  /// A time for which a foot or a hand bears on something, and where it is in the middle of that.
  struct Contact {
    Window seconds;
    Vec3 at{0};
    bool on_top = false;
  };
  /// The points that must stay out of the ledge, and the wrists.
  struct Frame {
    /// The heel and the tip of each foot.
    std::array<std::array<Vec3, 2>, 2> soles;
    Vec3 hips;
    std::array<Vec3, 2> hands;
  };

  MoveId move = 0;
  bool borrowed = false;
  /// If not, it lands beyond the ledge.
  bool ends_on_top = false;
  /// The way that it goes. Its own ledge has its front so far that way, and is this high.
  Vec3 across = z_axis;
  float front = 0;
  float height = 0;
  std::array<std::vector<Contact>, 2> feet;
  std::array<std::optional<Contact>, 2> hands;
  /// The last contact of a foot before the ledge, the first contact of all with its top, and the
  /// first of a foot after that or with that.
  Contact take_off, touch, landing;
  bool touches_by_hand = false;
  float duration = 0;
  /// At even times from the start to the end.
  std::vector<Frame> frames;

  float time_of(size_t frame) const {
    return duration * static_cast<float>(frame) / static_cast<float>(frames.size() - 1);
  }
};

/// Returns nothing unless a biped's clip vaults on a hand, or ends on higher ground.
std::optional<Traversal> measure_traversal(ClipStudy study, const Body& body);

}  // namespace sinew::detail
