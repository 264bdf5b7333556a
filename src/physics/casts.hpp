#pragma once

#include "sinew/physics/colliders.hpp"

/// A capsule that moves by an offset, against one shape. A capsule of no size is a ray.
namespace sinew::detail {

std::optional<WorldHit> cast(const WorldCapsule& mover, Vec3 offset,
                             const ColliderList::Triangle& triangle);
std::optional<WorldHit> cast(const WorldCapsule& mover, Vec3 offset, const WorldCapsule& capsule);
std::optional<WorldHit> cast(const WorldCapsule& mover, Vec3 offset,
                             const ColliderList::Plane& plane);

/// Return the shortest offset that takes a capsule off a shape that it overlaps, or else zero.
Vec3 separation(const WorldCapsule& mover, const ColliderList::Triangle& triangle);
Vec3 separation(const WorldCapsule& mover, const WorldCapsule& capsule);

}  // namespace sinew::detail
