#include "sinew/physics/collision.hpp"

#include "physics/casts.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew {

bool CollisionWorld::contains(const WorldPoint& point) const {
  const std::optional<WorldHit> hit = ray(point, 1e-3F * y_axis);
  return hit && hit->fraction == 0;
}

std::optional<WorldTransform> CollisionWorld::placement(uint32_t /*body*/) const {
  return std::nullopt;
}

double CollisionWorld::top_within(const WorldPoint& /*min*/, const WorldPoint& /*max*/) const {
  return HUGE_VAL;
}

Vec3 CollisionWorld::push_out(const WorldCapsule& /*capsule*/) const { return Vec3{0}; }

std::optional<WorldHit> sweep_with_rays(const CollisionWorld& world, const WorldCapsule& capsule,
                                        Vec3 offset) {
  const Vec3 way = normalize_or(offset, Vec3{0});
  const float reach = glm::length(offset) + 1.5F * capsule.radius;
  std::optional<WorldHit> first;
  const auto probe = [&](const WorldPoint& from, Vec3 direction) {
    const std::optional<WorldHit> seen = world.ray(from, direction * reach);
    const auto hit = seen ? detail::cast({from, from, capsule.radius}, offset,
                                         ColliderList::Plane{seen->point, seen->normal})
                          : std::nullopt;
    if (hit && (!first || hit->fraction < first->fraction))
      first = {hit->fraction, hit->point, hit->normal, seen->body, seen->surface};
  };
  if (way == Vec3{0}) return first;
  if (std::abs(way.y) > 0.9F) {
    probe((capsule.b.y > capsule.a.y) == (way.y > 0) ? capsule.b : capsule.a, way);
    return first;
  }
  // Rays to the sides find the wall that it slides along.
  for (const WorldPoint& end : {capsule.a, capsule.b}) {
    for (const float degrees : {0.0F, 55.0F, -55.0F})
      probe(end, axis_angle(y_axis, radians(degrees)) * way);
  }
  return first;
}

}  // namespace sinew
