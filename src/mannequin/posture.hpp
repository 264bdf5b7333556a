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
    /// Rolls the knee and the foot, for a leg that is raised out to its side.
    float roll = 0;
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
    /// Whether `wrist` is from the origin instead.
    bool from_origin = false;
    /// How far the palm lies flat, with the fingers ahead, from 0 to 1.
    float flat = 0;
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

/// Returns a leg by its ball, about which the foot pitches. `lift` is the ball's, over the ground.
Posture::Leg on_ball(const Rig& rig, Vec2 place, float lift, float pitch, float turn_out);

/// Poses the rig at 60 keys a second. `posture_at` takes the fraction of the take, 0 to 1.
Take perform(const Rig& rig, std::string name, float duration,
             const std::function<Posture(float)>& posture_at);

}  // namespace sinew::mannequin
