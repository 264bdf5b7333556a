#pragma once

#include "locomotion/walker.hpp"

/// A walker whose ragdoll is down goes where that does, and starts afresh where it gets up.
namespace sinew::detail {

/// Makes a walker's state that of one that stands still at a placement.
void start_afresh(const Walker& walker, const WorldTransform& placement);
/// Is called after the ragdoll's stage, for a walker that was down before it.
void follow_ragdoll(const Walker& walker, const CollisionWorld& world);

}  // namespace sinew::detail
