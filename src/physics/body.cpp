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

/// Bounces a body off a surface that it has reached. Returns whether it struck, and did not just
/// lie there.
bool bounce(Body& body, Vec3 normal, const Surroundings& surroundings, float seconds) {
  const float impact = -glm::dot(body.velocity, normal);
  if (impact <= 0) return false;
  // A body that lies on the surface gains exactly this much speed in each step.
  const float one_step = std::max(-glm::dot(surroundings.acceleration, normal) * seconds, 0.0F);
  const bool struck = impact > 1.5F * one_step;
  const float full_rebound = surroundings.restitution * impact;
  const float rebound = struck && full_rebound > one_step ? full_rebound : 0;

  // The spin is slowed as that of a solid ball of half a metre's radius would be.
  constexpr float spin_for_speed = 5;
  const float grip = std::max(surroundings.friction, 0.0F) * (impact + rebound);
  body.velocity = shortened(body.velocity + normal * impact, grip) + normal * rebound;
  body.spin = shortened(body.spin, spin_for_speed * grip);
  return struck;
}

/// Moves a body by its velocity. Returns whether it struck a solid.
bool travel(Body& body, const Surroundings& surroundings, float seconds) {
  constexpr float skin = 1e-4F;
  bool struck = false;
  double left = seconds;
  for (int bump = 0; bump < 4; ++bump) {
    const WorldPoint at = body.world_position();
    const WorldPoint offset = WorldPoint{body.velocity} * left;
    const auto hit = surroundings.solids == nullptr
                         ? std::nullopt
                         : surroundings.solids->sweep(
                               {at, at, std::max(surroundings.radius, 10 * skin)}, offset);
    if (!hit) {
      body.set_world_position(at + offset);
      break;
    }
    body.set_world_position(at + offset * double{hit->fraction} + WorldPoint{hit->normal * skin});
    left *= 1 - hit->fraction;
    struck = bounce(body, hit->normal, surroundings, seconds) || struck;
  }
  return struck;
}

}  // namespace

void Body::set_world_position(const WorldPoint& point) {
  position = Vec3{point};
  remainder = Vec3{point - WorldPoint{position}};
}

bool step(Body& body, const Surroundings& surroundings, float seconds) {
  body.velocity += surroundings.acceleration * seconds;
  const bool struck = travel(body, surroundings, seconds);
  if (const float rate = glm::length(body.spin); rate > 0) {
    body.rotation = glm::normalize(axis_angle(body.spin / rate, rate * seconds) * body.rotation);
  }
  if (body.world_position().y >= surroundings.ground) return struck;

  body.position.y = surroundings.ground;
  body.remainder.y = 0;
  return bounce(body, y_axis, surroundings, seconds) || struck;
}

}  // namespace sinew
