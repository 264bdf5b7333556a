#pragma once

#include <algorithm>
#include <cmath>

#include "sinew/math/vector.hpp"

namespace sinew::detail {

/// Returns the way from a hip to its ankle, shortened to `reach` if it is longer. The foot goes
/// straight up if it can, since then it neither slides nor meets the edge of a step.
inline Vec3 within_reach(Vec3 way, float reach) {
  if (glm::dot(way, way) <= reach * reach) return way;
  if (way.y > 0) return glm::normalize(way) * reach;
  const float across = glm::length(horizontal(way));
  const float drop = std::max(std::sqrt(std::max(reach * reach - across * across, 0.0F)),
                              std::min(-way.y, 0.57F * reach));
  const float kept = std::sqrt(std::max(reach * reach - drop * drop, 0.0F));
  return horizontal(way) * (across > kept ? kept / across : 1) - y_axis * drop;
}

}  // namespace sinew::detail
