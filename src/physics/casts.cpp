#include "physics/casts.hpp"

#include "physics/segments.hpp"

namespace sinew::detail {
namespace {

/// A triangle in doubles.
struct Face {
  WorldPoint corner, u, v;
  /// Its length is twice the area.
  WorldPoint normal = glm::cross(u, v);

  /// Whether a point is straight over or under it. It is a little too large, so that nothing slips
  /// between neighbours.
  bool covers(const WorldPoint& point) const {
    const double whole = glm::dot(normal, normal);
    const double along_u = glm::dot(glm::cross(point - corner, v), normal);
    const double along_v = glm::dot(glm::cross(u, point - corner), normal);
    return std::min({along_u, along_v, whole - along_u - along_v}) >= -1e-6 * whole;
  }
  double height_of(const WorldPoint& point) const { return glm::dot(point - corner, normal); }

  /// Returns the shortest way to it from a segment.
  Segment bridge_from(const Segment& segment) const {
    const double first = height_of(segment.a);
    const double second = height_of(segment.b);
    if (first * second < 0) {
      const WorldPoint through = glm::mix(segment.a, segment.b, first / (first - second));
      if (covers(through)) return {through, through};
    } else if (const WorldPoint end = std::abs(first) <= std::abs(second) ? segment.a : segment.b;
               covers(end)) {
      return {end, end - normal * (height_of(end) / glm::dot(normal, normal))};
    }
    Segment best = bridge(segment, {corner + u, corner + v});
    for (const WorldPoint& edge : {u, v}) {
      const Segment other = bridge(segment, {corner, corner + edge});
      if (other.squared_length() < best.squared_length()) best = other;
    }
    return best;
  }
};

/// Conservative advancement toward a convex core, which `bridge_from` measures, with a skin of
/// `radius` round it. The plane between the nearest points keeps the two apart until the mover has
/// reached it.
template <class Bridge>
std::optional<WorldHit> advance(const WorldCapsule& mover, const WorldPoint& offset, double radius,
                                Bridge bridge_from) {
  const double both = mover.radius + radius;
  double fraction = 0;
  for (int jump = 0; jump < 64 && fraction <= 1; ++jump) {
    const auto [near, far] =
        bridge_from({mover.a + offset * fraction, mover.b + offset * fraction});
    const double distance = glm::distance(near, far);
    const WorldPoint way = (far - near) / distance;
    const double closing = glm::dot(offset, way);
    // This also frees a mover whose axis is in the core, where there is no way.
    if (!(closing > 1e-9 * both)) break;
    if (distance - both <= 1e-5 * both)
      return WorldHit{static_cast<float>(fraction), far - way * radius, -way};
    fraction += (distance - both) / closing;
  }
  return std::nullopt;
}

/// `gap` leads from the mover's axis to the other's core, which should be `wanted` apart.
Vec3 make_room(const Segment& gap, double wanted) {
  const double distance = glm::distance(gap.a, gap.b);
  return distance > 0 && distance < wanted ? Vec3{(gap.a - gap.b) * (wanted / distance - 1)}
                                           : Vec3{0};
}

}  // namespace

Vec3 separation(const WorldCapsule& mover, const ColliderList::Triangle& triangle) {
  return make_room(Face{triangle.corner, triangle.u, triangle.v}.bridge_from({mover.a, mover.b}),
                   mover.radius);
}

Vec3 separation(const WorldCapsule& mover, const WorldCapsule& capsule) {
  return make_room(bridge(Segment{mover.a, mover.b}, {capsule.a, capsule.b}),
                   mover.radius + capsule.radius);
}

std::optional<WorldHit> cast(const WorldCapsule& mover, Vec3 offset,
                             const ColliderList::Triangle& triangle) {
  const Face face{triangle.corner, triangle.u, triangle.v};
  const WorldPoint way{offset};
  const double start = face.height_of(mover.a);
  const double rise = glm::dot(way, face.normal);
  if (mover.radius == 0) {
    const double fraction = -start / rise;
    if (!(fraction >= 0 && fraction <= 1) || !face.covers(mover.a + way * fraction))
      return std::nullopt;
    return WorldHit{static_cast<float>(fraction), mover.a + way * fraction,
                    glm::normalize(rise < 0 ? face.normal : -face.normal)};
  }
  const double other = face.height_of(mover.b);
  const double clear = std::max(std::min(start, other) + std::min(rise, 0.0),
                                -std::max(start, other) - std::max(rise, 0.0));
  if (clear > mover.radius * glm::length(face.normal)) return std::nullopt;
  return advance(mover, way, 0, [&](const Segment& axis) { return face.bridge_from(axis); });
}

std::optional<WorldHit> cast(const WorldCapsule& mover, Vec3 offset, const WorldCapsule& capsule) {
  return advance(mover, offset, capsule.radius,
                 [&](const Segment& axis) { return bridge(axis, {capsule.a, capsule.b}); });
}

std::optional<WorldHit> cast(const WorldCapsule& mover, Vec3 offset,
                             const ColliderList::Plane& plane) {
  const WorldPoint normal{plane.normal};
  const WorldPoint& low = glm::dot(mover.b - mover.a, normal) < 0 ? mover.b : mover.a;
  const double gap = std::max(glm::dot(low - plane.point, normal) - mover.radius, 0.0);
  const double closing = -glm::dot(WorldPoint{offset}, normal);
  if (!(closing > 0 && gap <= closing)) return std::nullopt;
  const WorldPoint there = low + WorldPoint{offset} * (gap / closing);
  return WorldHit{static_cast<float>(gap / closing),
                  there - normal * glm::dot(there - plane.point, normal), plane.normal};
}

}  // namespace sinew::detail
