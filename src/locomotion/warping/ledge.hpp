#pragma once

#include "locomotion/walker.hpp"

namespace sinew::detail {

/// Returns the room that a body takes as it crosses a point of a ledge's top.
WorldCapsule crossing_shape(const CapsuleSettings& capsule, const WorldPoint& top);

/// Measures the first thing within `reach` of a point of the ground, along a horizontal unit
/// vector, if that is a ledge. It leaves the move out.
std::optional<Ledge> measure_ledge(const Walker& walker, const CollisionWorld& world,
                                   const WorldPoint& from, Vec3 way, float reach);

/// How a traversal suits a ledge: the second of its clip to begin at, and how much it is bent.
struct LedgeFit {
  float entry = 0;
  float cost = 0;
};
/// Returns nothing if it does not. With `insists`, it may start from much further off.
std::optional<LedgeFit> fit_to_ledge(const Walker& walker, const Traversal& traversal,
                                     const Ledge& ledge, const WorldPoint& from, bool insists);

/// Returns the metres of the world within which some traversal could start.
float traversal_reach(const Walker& walker);
std::optional<Ledge> find_ledge(const Walker& walker, const CollisionWorld& world, Vec3 direction);

}  // namespace sinew::detail
