// Each query is taken into the space of each body that it comes near.

#include "physics/collider_data.hpp"

namespace sinew {
namespace {

WorldPoint in_body(const MovingBody& body, const WorldPoint& point) {
  return glm::conjugate(body.placement.rotation) * Vec3{point - body.placement.translation};
}

WorldCapsule in_body(const MovingBody& body, const WorldCapsule& capsule) {
  return {in_body(body, capsule.a), in_body(body, capsule.b), capsule.radius};
}

/// Returns whether a capsule that moves by an offset may come within `reach` of a body's origin.
bool comes_near(const MovingBody& body, double reach, const WorldCapsule& capsule, Vec3 offset) {
  const WorldPoint gap =
      (capsule.a + capsule.b + WorldPoint{offset}) / 2.0 - body.placement.translation;
  const WorldPoint half = (glm::abs(capsule.b - capsule.a) + WorldPoint{glm::abs(offset)}) / 2.0;
  return glm::all(glm::lessThanEqual(glm::abs(gap), half + (reach + capsule.radius)));
}

}  // namespace

std::optional<WorldHit> MovingColliders::ray(const WorldPoint& from, Vec3 offset) const {
  return sweep({from, from, 0}, offset);
}

std::optional<WorldHit> MovingColliders::sweep(const WorldCapsule& capsule, Vec3 offset) const {
  std::optional<WorldHit> first = fixed_.sweep(capsule, offset);
  for (uint32_t b = 0; b < bodies_.size(); ++b) {
    const MovingBody& body = bodies_[b];
    if (!comes_near(body, body.shapes.data_->reach, capsule, offset)) continue;
    const Quat turn = body.placement.rotation;
    const std::optional<WorldHit> hit =
        body.shapes.sweep(in_body(body, capsule), glm::conjugate(turn) * offset);
    if (hit && (!first || hit->fraction < first->fraction))
      first = {hit->fraction, body.placement.translation + WorldPoint{turn * Vec3{hit->point}},
               turn * hit->normal, b + 1, hit->surface};
  }
  return first;
}

bool MovingColliders::contains(const WorldPoint& point) const {
  return fixed_.contains(point) ||
         std::any_of(bodies_.begin(), bodies_.end(), [&](const MovingBody& body) {
           return body.shapes.contains(in_body(body, point));
         });
}

std::optional<WorldTransform> MovingColliders::placement(uint32_t body) const {
  return body > 0 && body <= bodies_.size() ? bodies_[body - 1].placement : WorldTransform{};
}

double MovingColliders::top_within(const WorldPoint& min, const WorldPoint& max) const {
  const bool is_near = std::any_of(bodies_.begin(), bodies_.end(), [&](const MovingBody& body) {
    return comes_near(body, body.shapes.data_->reach, {min, max}, Vec3{0});
  });
  return is_near ? HUGE_VAL : fixed_.top_within(min, max);
}

Vec3 MovingColliders::push_out(const WorldCapsule& capsule) const {
  Vec3 sum{0};
  for (const MovingBody& body : bodies_) {
    const detail::ColliderData& shapes = *body.shapes.data_;
    if (comes_near(body, shapes.reach, capsule, Vec3{0}))
      sum += body.placement.rotation * shapes.way_out(in_body(body, capsule));
  }
  return sum;
}

}  // namespace sinew
