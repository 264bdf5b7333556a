#pragma once

#include <functional>
#include <optional>

#include "mannequin/rig.hpp"
#include "sinew/asset/take.hpp"

namespace sinew::mannequin {

/// A pose in an animator's terms. Angles are degrees. Each limb is given as if it were the left.
struct Posture {
  /// In model space.
  Vec3 hips{0};
  /// How the parts face in model space: x leans forward, y turns to the left, z tips to the right.
  Vec3 pelvis{0};
  Vec3 chest{0};
  Vec3 head{0};

  struct Leg {
    /// In model space.
    Vec3 ankle{0};
    /// Positive lifts the heel.
    float pitch = 0;
    float turn_out = 0;
    /// How far the toes bend up from the line of the foot.
    float toes = 0;
  };
  std::array<Leg, 2> legs;

  /// An arm by where it goes, along the axes of model space.
  struct Reach {
    /// From the shoulder joint.
    Vec3 wrist{0};
    /// The way that the elbow points.
    Vec3 elbow{0};
    /// Turns the palm down.
    float roll = 0;
  };

  struct Arm {
    /// Forward from hanging, away from the body, and turned inward about itself.
    float swing = 0;
    float spread = 0;
    float turn_in = 0;
    float elbow = 0;
    /// Toward the thumb.
    float wrist = 0;
    /// 0 is a flat hand, 1 a fist.
    float grip = 0;
    /// Lifts the shoulder.
    float shrug = 0;
    /// In place of `swing`, `spread`, `turn_in` and `elbow`.
    std::optional<Reach> reach;
  };
  std::array<Arm, 2> arms;
};

/// Poses the rig at 60 keys a second. `posture_at` takes the fraction of the take, 0 to 1.
Take perform(const Rig& rig, std::string name, float duration,
             const std::function<Posture(float)>& posture_at);

}  // namespace sinew::mannequin
