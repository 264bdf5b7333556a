#include "sinew/physics/body.hpp"

#include <algorithm>

#include "sinew/math/rotation.hpp"

namespace sinew {
namespace {

/// `v`, shorter by `amount` but not reversed.
Vec3 shortened(Vec3 v, float amount) {
  const float length = glm::length(v);
  return length > amount ? v * (1 - amount / length) : Vec3{0};
}

}  // namespace

void Body::set_world_position(const WorldPoint& point) {
  position = Vec3{point};
  remainder = Vec3{point - WorldPoint{position}};
}

bool step(Body& body, const Surroundings& surroundings, float seconds) {
  body.velocity += surroundings.acceleration * seconds;
  body.set_world_position(body.world_position() + WorldPoint{body.velocity} * double{seconds});
  if (const float rate = glm::length(body.spin); rate > 0) {
    body.rotation = glm::normalize(axis_angle(body.spin / rate, rate * seconds) * body.rotation);
  }
  if (body.world_position().y >= surroundings.ground) return false;

  body.position.y = surroundings.ground;
  body.remainder.y = 0;
  const float impact = -body.velocity.y;
  if (impact <= 0) return false;
  // A body that lies on the ground gains exactly this much speed in each step.
  const float one_step = std::max(-surroundings.acceleration.y * seconds, 0.0F);
  const bool struck = impact > 1.5F * one_step;
  const float rebound = surroundings.restitution * impact;
  body.velocity.y = struck && rebound > one_step ? rebound : 0;

  // The spin is slowed as that of a solid ball of half a metre's radius would be.
  constexpr float spin_for_speed = 5;
  const float grip = std::max(surroundings.friction, 0.0F) * (impact + body.velocity.y);
  const Vec3 slide = shortened({body.velocity.x, 0, body.velocity.z}, grip);
  body.velocity = {slide.x, body.velocity.y, slide.z};
  body.spin = shortened(body.spin, spin_for_speed * grip);
  return struck;
}

}  // namespace sinew
