#pragma once

#include "mannequin/key_curve.hpp"
#include "mannequin/posture.hpp"

namespace sinew::mannequin {

/// A move of the whole body, as keyframes. Times are seconds, and places are in model space. Keys
/// before the start and after the end keep it under way there.
struct KeyedMove {
  const char* name;
  float seconds;
  Curve hips, pelvis, chest, head;
  struct Leg {
    /// Its ball, over where that is on the ground.
    Curve ball;
    /// Its pitch, its roll to the right, and how much its toes bend with the pitch.
    Curve angles;
  };
  Leg left_leg, right_leg;
  /// Swing, spread and elbow.
  Curve left_arm, right_arm;
  /// If a hand bears weight: its wrist, the way of its elbow, and in X how flat it lies.
  struct Hand {
    Curve wrist, elbow, flat;
  };
  std::optional<Hand> left_hand, right_hand;
};

Take perform(const Rig& rig, const KeyedMove& keys);

}  // namespace sinew::mannequin
