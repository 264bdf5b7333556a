#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "sinew/physics/collision.hpp"

namespace sinew::detail {
struct ColliderData;
}

namespace SINEW_EXPORT sinew {

/// Collects the shapes of a level, for `Colliders`. A number that is not finite, or an index that
/// is out of range, throws `std::invalid_argument`.
class ColliderList {
 public:
  /// Adds an endless plane. All that is behind its normal is solid.
  void add_plane(const WorldPoint& point, Vec3 normal = y_axis);
  /// Adds a box whose centre is at the placement's origin.
  void add_box(Vec3 size, const WorldMatrix& placement);
  void add_sphere(const WorldPoint& centre, float radius);
  void add_capsule(const WorldCapsule& capsule);
  /// Adds triangles, with three indices for each. They are solid from both sides. If they are
  /// closed, and counter-clockwise from outside, then `Colliders` contains what is within them.
  void add_mesh(std::span<const Vec3> positions, std::span<const uint32_t> indices,
                const WorldMatrix& placement = {});

  /// A corner, and the ways from it to the other two.
  struct Triangle {
    WorldPoint corner;
    Vec3 u, v;
    /// Whether it is part of a closed surface. The cross product of `u` and `v` then points out.
    bool closed = false;
  };
  struct Plane {
    WorldPoint point;
    Vec3 normal;
  };

 private:
  friend class Colliders;
  std::vector<Triangle> triangles_;
  std::vector<WorldCapsule> capsules_;
  std::vector<Plane> planes_;
};

/// Static colliders in a bounding-volume tree, for a host that has no physics engine. They are
/// immutable, and copies share their data. A query allocates nothing, and gives the same bits on
/// every platform.
class Colliders final : public CollisionWorld {
 public:
  explicit Colliders(ColliderList list = {});

  bool empty() const;

  std::optional<WorldHit> ray(const WorldPoint& from, Vec3 offset) const override;
  std::optional<WorldHit> sweep(const WorldCapsule& capsule, Vec3 offset) const override;
  bool contains(const WorldPoint& point) const override;

 private:
  std::shared_ptr<const detail::ColliderData> data_;
};

}  // namespace sinew
