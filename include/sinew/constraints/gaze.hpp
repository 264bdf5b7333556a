#pragma once

#include "sinew/constraints/poser.hpp"
#include "sinew/runtime/character.hpp"

namespace SINEW_EXPORT sinew {

/// Moves a humanoid's eyes toward a point, in the way and within the limits that its avatar states.
/// The eye joints of a character that is no VRM turn by up to 10 degrees. The head stays as it is.
struct Gaze {
  const Character& character;
  /// The point to look at, in model space.
  Vec3 target{0};
  /// How much the gaze acts, from 0 to 1. Multiply it by `look_allowed` when expressions are on.
  float weight = 1;
};

/// Whether a character has a head, and eye joints or expressions for a gaze to move.
bool can_gaze(const Character& character);

/// Moves the eyes. It does nothing to a character that cannot gaze, and allocates nothing.
void solve(Poser& poser, const Gaze& gaze);

}  // namespace sinew
