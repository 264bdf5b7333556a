#pragma once

#include "asset/clean/signal.hpp"

/// Solves the root, the feet and the floor of a whole clip together.
namespace sinew::cleaning {

/// The pelvis, and then the ankle and the toes of each foot.
inline constexpr size_t footing_points = 5;

struct Footing {
  std::array<std::vector<Vec4>, footing_points> points;
  /// For each frame, the error that all joints share: the floor's height, and travel that the feet
  /// do not bear out.
  std::vector<Vec4> drift;
  /// How fast the planted feet slid, if they were locked.
  float skating = 0;
  /// Whether anything was corrected.
  bool changed = false;
};

/// `heights` are those of the points over the floor on a flat foot. A clip that `loops` in place
/// keeps its treadmill.
Footing solve_footing(std::span<const Signal> points,
                      const std::array<float, footing_points>& heights, bool loops);

}  // namespace sinew::cleaning
