#pragma once

#include "locomotion/grounding/terrain.hpp"

/// One foot of grounding. It is the animation's foot plus an offset. All is in ground space.
namespace sinew::detail {

/// What the animation is doing with a foot.
struct FootCue {
  /// `standing` is planted with no step in sight, so the foot may take one of its own.
  enum class Kind : uint8_t { unknown, planted, swinging, standing, airborne };
  Kind kind = Kind::unknown;
  /// It lands after these seconds, or has if they are negative.
  float seconds = 0;
  /// The rest is for a swing. It should come to rest here.
  Vec3 aim{0};
  Vec3 ahead = z_axis;
  /// The offset that it must land with for that, and the rate of that offset once it is locked.
  Vec3 lead{0};
  Vec3 drift{0};
  /// How much higher than the animation it should be lifted.
  float lift = 0;
  /// If the animation turns the body as well as the foot: the radians a second that are not its
  /// own.
  std::optional<float> added_turn;
};

struct Footing {
  lanes::one::FootLock lock{};
  /// The offset of its yaw, and its height over the plane of `hold`.
  lanes::one::Spring yaw{0, 0};
  lanes::one::Spring above{0, 0};
  /// Where it stands or will land, and how far that is from where it aimed to.
  Foothold hold;
  Vec3 shift{0};
  /// The normal that the sole is tilted to.
  Vec3 normal = y_axis;
  /// How much higher than the plane of `hold` it still bears the body.
  float support = 0;
  /// At the last step: its sole without the lock's offset, and where and which way the animation
  /// had it.
  std::array<Vec3, 3> last{};
  Vec3 last_middle{0};
  Vec3 last_ahead = z_axis;
  bool planted = true;
  struct Swing {
    /// The seconds left, and the share that is done.
    float seconds = 0;
    float progress = 0;
    /// When its foothold was found: how far away that was, how far the foot was over its plane, and
    /// the ground between.
    float span = 0;
    float fall = 0;
    Profile profile{};
    /// Whether it is grounding's own, and whether there are edges on its way.
    bool own = false;
    bool rough = false;
    bool flies = false;
  } swing;
};

/// What the feet of one character share in one step.
struct FootStep {
  const Terrain& terrain;
  float seconds;
  /// How far the origin has moved and the body has turned since the last.
  Vec3 moved;
  float turned;
  /// How far the body is raised.
  float body_height;
};

/// Where a foot is shown, and the rotation to that from the animation's.
struct PlacedFoot {
  Vec3 ankle;
  std::array<Vec3, 3> sole;
  Quat turn;
  /// How far it could be lowered and still be out of the ground.
  float slack;
};

/// Returns a foot that is where the animation has it, over the ground there.
Footing start_foot(const Terrain& terrain, const Sole& sole, const LegPose& pose,
                   const FootCue& cue);
/// `may_step` is whether the other feet can bear the body. `pivot` is the place that it bears.
PlacedFoot step_foot(const FootStep& step, const Sole& sole, const LegPose& pose,
                     const FootCue& cue, bool may_step, Vec3 pivot, Footing& foot);

/// Returns the shortest rotation from +Y to a unit vector that does not point down.
inline Quat tilt_of(Vec3 normal) {
  return Quat{1 + normal.y, normal.z, 0, -normal.x} * (1 / std::sqrt(2 + 2 * normal.y));
}

}  // namespace sinew::detail
