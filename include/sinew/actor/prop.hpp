#pragma once

#include "sinew/math/world_space.hpp"

namespace SINEW_EXPORT sinew {

/// Something that changes its parent in play, such as a pistol that goes from the ground to a hand
/// and to a holster. It fades from one to the next with no jump in its position or its velocity.
/// It is plain state, so a copy is a snapshot.
struct Prop {
  /// Says that the next `follow` has another parent, which it is to reach after so many seconds.
  void reparent(float fade_seconds);
  /// Puts it on its parent, such as an `Actor::attachment`, or on its way there. Call it once in
  /// each step, when the parent has moved. The first call has no fade.
  void follow(const WorldTransform& parent, float seconds);
  void follow(const WorldMatrix& parent, float seconds);

  /// Where it is in the world, and its metres a second over the last step.
  WorldTransform placement;
  Vec3 velocity{0};

  /// What `follow` remembers.
  struct Fade {
    bool placed = false;
    float seconds = 0;
    float elapsed = 0;
    /// Its position and its velocity when the fade began, and its rotation from its new parent's.
    WorldPoint position{0};
    Vec3 velocity{0};
    Quat turn = no_rotation;
  } fade;
};

}  // namespace sinew
