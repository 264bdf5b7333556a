#pragma once

#include <cstdint>
#include <optional>

#include "sinew/math/world_space.hpp"

/// The questions that Sinew asks of the world that a character moves in.
namespace SINEW_EXPORT sinew {

/// The volume within `radius` of the line from `a` to `b`, in the world. With both at one point it
/// is a sphere.
struct WorldCapsule {
  WorldPoint a{0};
  WorldPoint b{0};
  float radius = 0;
};

/// Where a ray or a moving capsule first meets something solid.
struct WorldHit {
  /// How much of its offset it had moved by then, from 0 to 1.
  float fraction = 0;
  /// The point of the solid that it met.
  WorldPoint point{0};
  /// The unit normal there, which points out of the solid.
  Vec3 normal = y_axis;
  /// The world's own numbers for the body that it met, and for the kind of surface there. Sinew
  /// passes both on in its events, and gives the body back to `CollisionWorld::placement`.
  uint32_t body = 0;
  uint32_t surface = 0;
};

/// Whatever is solid, apart from the character itself. Derive from it to use your physics engine,
/// or use `Colliders`. Characters that step on several threads call it from all of them.
class CollisionWorld {
 public:
  virtual ~CollisionWorld() = default;

  /// Returns the first hit on the line from `from` to `from + offset`.
  virtual std::optional<WorldHit> ray(const WorldPoint& from, Vec3 offset) const = 0;
  /// Returns the first hit of a capsule that moves by `offset`. A solid that the capsule touches at
  /// the start counts only if the capsule moves toward it.
  virtual std::optional<WorldHit> sweep(const WorldCapsule& capsule, Vec3 offset) const = 0;
  /// Returns whether a point is inside a solid. It is asked only when a character is put somewhere.
  /// By default a point is inside if a ray from it hits at once, as it does in most physics
  /// engines.
  virtual bool contains(const WorldPoint& point) const;

  /// Returns where a body is now, so that it can carry the characters that stand on it. Its scale
  /// is ignored. By default it returns nothing, and characters then follow only the rise and fall
  /// of the ground, which rays can tell.
  virtual std::optional<WorldTransform> placement(uint32_t body) const;
  /// Returns the offset that takes a capsule out of any bodies that have moved into it. By default
  /// it is zero, and moving bodies do not push characters aside.
  virtual Vec3 push_out(const WorldCapsule& capsule) const;
  /// Returns a height that no surface within a box is over, such as the top of the bounds of all
  /// that overlaps it. It spares a ragdoll most of its sweeps. By default it is infinite.
  virtual double top_within(const WorldPoint& min, const WorldPoint& max) const;
};

/// Approximates `sweep` with a few rays, for a world that has only those. It takes each surface
/// that they meet for a plane, so it can miss a pole that is thinner than the capsule.
std::optional<WorldHit> sweep_with_rays(const CollisionWorld& world, const WorldCapsule& capsule,
                                        Vec3 offset);

}  // namespace sinew
