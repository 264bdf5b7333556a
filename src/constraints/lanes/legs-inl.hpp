// Included once for each width of lanes.
#if defined(SINEW_CONSTRAINTS_LEGS_INL) == defined(SINEW_LANES_TOGGLE)
#ifdef SINEW_CONSTRAINTS_LEGS_INL
#undef SINEW_CONSTRAINTS_LEGS_INL
#else
#define SINEW_CONSTRAINTS_LEGS_INL
#endif

#include "math/lanes/vector-inl.hpp"

/// What foot IK and locomotion both know of legs and the ground.
SINEW_LANES_BEGIN();
namespace sinew::lanes::SINEW_LANES {

/// Returns how much a plane with that normal rises over the horizontal part of an offset.
SINEW_INLINE Real rise_over(const Vector& normal, const Vector& offset) {
  return -(normal.x * offset.x + normal.z * offset.z) / max(normal.y, 0.3F);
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
