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
  /// The `WorldHit::surface` of the shapes that are added from now on.
  uint32_t surface = 0;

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
    uint32_t surface = 0;
  };
  struct Plane {
    WorldPoint point;
    Vec3 normal;
    uint32_t surface = 0;
  };
  struct Capsule {
    WorldCapsule shape;
    uint32_t surface = 0;
  };

 private:
  friend class Colliders;
  std::vector<Triangle> triangles_;
  std::vector<Capsule> capsules_;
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
  /// They are all body 0, which stays at the origin.
  std::optional<WorldTransform> placement(uint32_t body) const override;
  double top_within(const WorldPoint& min, const WorldPoint& max) const override;

 private:
  friend class MovingColliders;
  std::shared_ptr<const detail::ColliderData> data_;
};

/// Colliders that move and turn as one, such as a lift.
struct MovingBody {
  /// They are in the body's own space.
  Colliders shapes;
  /// Its scale is ignored.
  WorldTransform placement;
};

/// Static colliders, which are body 0, and moving bodies, which are numbered from 1. It refers to
/// both, so change a body's placement and then step the characters. A query looks at each body's
/// bounds in turn, which suits up to some hundreds of them.
class MovingColliders final : public CollisionWorld {
 public:
  MovingColliders(const Colliders& fixed, std::span<const MovingBody> bodies)
      : fixed_(fixed), bodies_(bodies) {}
  MovingColliders(Colliders&& fixed, std::span<const MovingBody> bodies) = delete;

  std::optional<WorldHit> ray(const WorldPoint& from, Vec3 offset) const override;
  std::optional<WorldHit> sweep(const WorldCapsule& capsule, Vec3 offset) const override;
  bool contains(const WorldPoint& point) const override;
  std::optional<WorldTransform> placement(uint32_t body) const override;
  double top_within(const WorldPoint& min, const WorldPoint& max) const override;
  Vec3 push_out(const WorldCapsule& capsule) const override;

 private:
  const Colliders& fixed_;
  std::span<const MovingBody> bodies_;
};

}  // namespace sinew
