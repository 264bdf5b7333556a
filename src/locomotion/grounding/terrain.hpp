#pragma once

#include "constraints/lanes/legs-inl.hpp"
#include "locomotion/roles/body.hpp"
#include "sinew/physics/collision.hpp"

/// *Ground space* has the axes of the world, its origin where the character is placed, and the
/// lengths of model space.
namespace sinew::detail {

/// A point of the ground, and the plane that it has there.
struct Foothold {
  Vec3 at{0};
  Vec3 normal = y_axis;

  float rise_over(Vec3 offset) const {
    return lanes::one::rise_over(lanes::one::splat(normal), lanes::one::splat(offset));
  }
  float height_at(Vec3 point) const { return at.y + rise_over(point - at); }
};

/// The heights that a sole needs, at even steps of its way to a foothold, over that one's plane.
using Profile = std::array<float, 11>;

/// Asks the world about the ground near a character, in ground space.
struct Terrain {
  const CollisionWorld& world;
  WorldPoint origin;
  /// From the lengths of model space to those of the world.
  float scale;
  float leg;
  float step_height;
  /// The character's own, over which there may be a ceiling.
  float height = HUGE_VALF;
  /// No ray starts higher. An action may take a foot up to that ceiling, which is no ground.
  float max_start = HUGE_VALF;

  std::optional<WorldHit> ray(Vec3 from, Vec3 offset) const;
  /// Returns the ground that is within `range` above or below a point, unless a wall stands there.
  std::optional<Foothold> near(Vec3 point, float range) const;
  /// Returns whether two planes meet between their points, with no edge.
  bool continues(const Foothold& a, const Foothold& b) const;
  /// Returns the ground that a sole would rest on where it is, or else a plane through its middle.
  Foothold under(Vec3 middle, Vec3 ahead, const Sole& sole) const;
  /// Returns the place nearest to `aim` that the character can walk to, and where the sole is on
  /// one tread and clear of the risers. `known` is ground nearby that it has reached.
  Foothold find_foothold(Vec3 aim, Vec3 ahead, const Sole& sole, const Foothold& known) const;

  /// Returns heights that clear the ground, and are no lower than the straight line from `from`.
  Profile survey(Vec3 from, const Foothold& to, const Sole& sole) const;

  /// A wall's horizontal normal, and its distance along that.
  struct Wall {
    Vec3 outward;
    float gap;
  };
  /// Returns the wall that a horizontal ray from a height over the origin meets, if the same face
  /// is there at a second height. A riser is not.
  std::optional<Wall> wall_ahead(Vec3 way, float height, float second_height) const;
};

}  // namespace sinew::detail
