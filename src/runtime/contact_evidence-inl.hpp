// Included once for each width of lanes.
#if defined(SINEW_RUNTIME_CONTACT_EVIDENCE_INL) == defined(SINEW_LANES_TOGGLE)
#ifdef SINEW_RUNTIME_CONTACT_EVIDENCE_INL
#undef SINEW_RUNTIME_CONTACT_EVIDENCE_INL
#else
#define SINEW_RUNTIME_CONTACT_EVIDENCE_INL
#endif

#include "math/lanes/real-inl.hpp"

/// The one model of when a foot is on the ground. `detect_contacts` applies it to a whole clip, and
/// a foot lock to the present step. Lengths are in legs, so it holds for a rig of any size.
SINEW_LANES_BEGIN();
namespace sinew::lanes::SINEW_LANES {

/// A point of a sole that is this far over the ground has left it, in legs.
inline constexpr float max_contact_lift = 0.03F;
/// A standing foot that rolls or shuffles moves no faster than this, in legs a second.
inline constexpr float max_standing_slip = 0.35F;
/// In a gait it may also slip at this share of the body's speed. A swing goes at about twice that
/// speed, and hand-keyed stances are seldom steady.
inline constexpr float max_slip_share = 0.4F;

/// Returns how much a point of a sole seems to be on the ground: 1 if it lies still there, and
/// under 0 if it does not. Both speeds are over the ground, in legs a second.
SINEW_INLINE Real contact_evidence(Real lift, Real speed, Real body_speed) {
  const Real high = max(lift, 0) / max_contact_lift;
  const Real fast = speed / (max_standing_slip + max_slip_share * body_speed);
  return 1 - high * high - fast * fast;
}

}  // namespace sinew::lanes::SINEW_LANES
SINEW_LANES_END();

#endif
