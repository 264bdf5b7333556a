#pragma once

#include <algorithm>

/// The one model of when a foot is on the ground. `detect_contacts` applies it to a whole clip, and
/// a foot lock to the present step. Lengths are in legs, so it holds for a rig of any size.
namespace sinew::detail {

/// A point of a sole that is this far over the ground has left it, in legs.
inline constexpr float max_contact_lift = 0.03F;
/// A standing foot that rolls or shuffles moves no faster than this, in legs a second.
inline constexpr float max_standing_slip = 0.35F;
/// In a gait it may also slip at this share of the body's speed. A swing goes at about twice that
/// speed, and hand-keyed stances are seldom steady.
inline constexpr float max_slip_share = 0.4F;

/// Returns how much a point of a sole seems to be on the ground: 1 if it lies still there, and
/// under 0 if it does not. Both speeds are over the ground, in legs a second.
inline float contact_evidence(float lift, float speed, float body_speed) {
  const float high = std::max(lift, 0.0F) / max_contact_lift;
  const float fast = speed / (max_standing_slip + max_slip_share * body_speed);
  return 1 - high * high - fast * fast;
}

}  // namespace sinew::detail
