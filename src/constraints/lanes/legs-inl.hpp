// Included once for each width of lanes.
#if defined(SINEW_CONSTRAINTS_LEGS_INL) == defined(SINEW_LANES_TOGGLE)
#ifdef SINEW_CONSTRAINTS_LEGS_INL
#undef SINEW_CONSTRAINTS_LEGS_INL
#else
#define SINEW_CONSTRAINTS_LEGS_INL
#endif

#include "math/lanes/functions-inl.hpp"
#include "math/lanes/vector-inl.hpp"
#include "runtime/contact_evidence-inl.hpp"

/// What foot IK and locomotion both know of legs and the ground.
SINEW_LANES_BEGIN();
namespace sinew::lanes::SINEW_LANES {

/// Returns how much a plane with that normal rises over the horizontal part of an offset.
SINEW_INLINE Real rise_over(const Vector& normal, const Vector& offset) {
  return -(normal.x * offset.x + normal.z * offset.z) / max(normal.y, 0.3F);
}

/// Advances along the cubic that reaches a value and a rate after `horizon` seconds.
SINEW_INLINE Spring approach(const Spring& now, const Spring& goal, Real horizon, Real seconds) {
  const Real u = min(seconds / horizon, 1);
  const Real gap = goal.value - now.value;
  const Real square = 3 * gap - (2 * now.rate + goal.rate) * horizon;
  const Real cube = (now.rate + goal.rate) * horizon - 2 * gap;
  // It arrives, rather than creeping closer for ever.
  return select(abs(square) + abs(cube) + abs(gap) < 1e-6F, goal,
                Spring{now.value + u * (now.rate * horizon + u * (square + u * cube)),
                       now.rate + u * (2 * square + 3 * u * cube) / horizon});
}

/// The foot lock: a horizontal offset from where the animation has a foot to where it is shown.
struct FootLock {
  Spring x, z;

  SINEW_INLINE Vector offset() const { return {x.value, 0, z.value}; }

  /// Keeps the foot where it is, while the animation moves its point of contact by `moved`.
  SINEW_INLINE void hold(const Vector& moved, Real seconds) {
    // The rate is what a release starts with. A clip's foot moves quickly just as it leaves the
    // ground, so no more is kept than would have built the offset up in this many seconds.
    constexpr float min_build_up = 0.1F;
    const Vector held = offset() - horizontal(moved);
    const Real pace =
        min(1 / seconds, length(held) / (min_build_up * max(length(horizontal(moved)), 1e-12F)));
    *this = {{held.x, -moved.x * pace}, {held.z, -moved.z * pace}};
  }

  /// Lets the offset go toward `goal`, which it is to reach with `velocity` after `horizon`
  /// seconds.
  SINEW_INLINE void release(const Vector& goal, const Vector& velocity, Real horizon,
                            Real seconds) {
    *this = {approach(x, {goal.x, velocity.x}, horizon, seconds),
             approach(z, {goal.z, velocity.z}, horizon, seconds)};
  }
};

/// A lock is there for a body that moves at another speed than its clip, so a foot may slip as it
/// would at this walking pace and still count as planted. In legs a second.
inline constexpr float lock_body_speed = 1.1F;
/// Where nothing says when a foot lands, it is locked only within the first of these of the clip's
/// foot, and is let go beyond the other. In legs.
inline constexpr float max_slip_to_lock = 0.1F;
inline constexpr float max_locked_slip = 0.25F;
/// It then heads back to the clip's foot as if it had this many seconds left.
inline constexpr float free_foot_horizon = 0.16F;

/// Returns whether a foot is locked, going by the pose alone. All three are in legs: how high the
/// animation has the foot, how fast it moves it, and the length of the lock's offset.
SINEW_INLINE Mask seems_planted(Mask was, Real lift, Real speed, Real slip) {
  return (was && contact_evidence(lift, 0, 0) > 0 && slip < max_locked_slip) ||
         (!was && contact_evidence(lift, speed, lock_body_speed) > 0 && slip < max_slip_to_lock);
}

/// Returns the way from a hip to its ankle, shortened to `reach` if it is longer. The foot goes
/// straight up if it can, since then it neither slides nor meets the edge of a step.
inline Vector within_reach(const Vector& way, Real reach) {
  const Mask near = dot(way, way) <= reach * reach;
  if (!any(!near)) return way;
  const Real aside = length(horizontal(way));
  const Real drop = max(sqrt(max(reach * reach - aside * aside, 0)), min(-way.y, 0.57F * reach));
  const Real kept = sqrt(max(reach * reach - drop * drop, 0));
  const Real share = select(aside > kept, kept / aside, 1);
  return select(
      near, way,
      select(way.y > 0, normalize(way) * reach, Vector{way.x * share, -drop, way.z * share}));
}

}  // namespace sinew::lanes::SINEW_LANES
SINEW_LANES_END();

#endif
