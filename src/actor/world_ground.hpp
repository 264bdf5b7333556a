#pragma once

#include "sinew/actor/actor.hpp"
#include "sinew/physics/collision.hpp"

namespace sinew::detail {

/// Answers an actor's foot IK with rays. As a `GroundQuery`, pass it by `std::cref`, which
/// allocates nothing.
class GroundOf {
 public:
  GroundOf(const CollisionWorld& world, const Actor& actor)
      : world_(world),
        level_(actor.placement().origin.y),
        range_(0.3F * actor.description().character().size *
               glm::length(actor.placement().vector(y_axis))) {}

  /// Where nothing is within about a leg's length, the ground is level with the actor.
  WorldGround operator()(const WorldPoint& point) const {
    const std::optional<WorldHit> hit =
        world_.ray({point.x, level_ + range_, point.z}, -2 * range_ * y_axis);
    return hit ? WorldGround{hit->point.y, hit->normal} : WorldGround{level_};
  }

 private:
  const CollisionWorld& world_;
  double level_;
  float range_;
};

}  // namespace sinew::detail
