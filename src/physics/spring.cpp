#include "sinew/physics/spring.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include <glm/ext/vector_double3.hpp>

#include "sinew/math/curve.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew {
namespace {

/// A step longer than this is taken as this long: by then everything has settled.
constexpr float max_step = 100;

double not_negative(float value) { return value > 0 ? std::min(double{value}, 1e30) : 0; }

bool jumps(const Anchor& anchor) {
  return !(glm::distance(anchor.from, anchor.to) <= anchor.teleport);
}

/// Moves `point` to within `reach` of `centre`.
void tether(Vec3& point, Vec3 centre, float reach) {
  const float distance = glm::distance(point, centre);
  if (distance > reach) point = centre + (point - centre) * (reach / distance);
}

/// Shortens each segment that is too long, by moving those of its ends that are free.
void pull_segments(std::span<Particle> points, float segment, bool pinned_end) {
  const size_t last = points.size() - 1;
  for (const size_t parity : {0U, 1U}) {
    for (size_t i = parity; i < last; i += 2) {
      const float near = i == 0 ? 0 : 1;
      const float far = i + 1 == last && pinned_end ? 0 : 1;
      const Vec3 way = points[i + 1].position - points[i].position;
      const float length = glm::length(way);
      if (length <= segment || near + far == 0) continue;
      const Vec3 pull = way * ((length - segment) / length / (near + far));
      points[i].position += pull * near;
      points[i + 1].position -= pull * far;
    }
  }
}

}  // namespace

void step(Particle& mass, const Spring& spring, const Anchor& anchor, float seconds) {
  if (!(spring.mass > 0)) throw std::invalid_argument("a spring's mass must be positive");
  if (!(seconds > 1e-9F)) return;
  using Point = glm::dvec3;
  constexpr int parts = 8;
  const double h = double{std::min(seconds, max_step)} / parts;
  const double stiffness = not_negative(spring.stiffness) * h * h / spring.mass;
  const double damping = not_negative(spring.damping) * h / spring.mass;
  const double keep = 1 / (1 + not_negative(spring.drag) * h);
  const Point travel =
      jumps(anchor) ? Point{0} : (Point{anchor.to} - Point{anchor.from}) / double{parts};
  const auto length = [&](int part) {
    return glm::mix(not_negative(spring.length_before), not_negative(spring.length),
                    double(part) / parts);
  };

  // From the anchor, so that it is as precise far from the origin.
  Point offset = Point{mass.position} - Point{anchor.from};
  Point velocity{mass.velocity};
  for (int part = 1; part <= parts; ++part) {
    const double stretched = std::max(glm::length(offset) - length(part - 1), 0.0);
    velocity = (velocity + Point{spring.gravity} * h) * keep;
    offset += velocity * h - travel;
    const double distance = glm::length(offset);
    const double free = distance - length(part);
    if (free <= 0) continue;
    // The pull is along the line, so the implicit step is one equation, in the stretch.
    const double stretch =
        std::min((free / keep + damping * stretched) / (1 / keep + stiffness + damping), free);
    const Point pull = offset * ((stretch - free) / distance);
    offset += pull;
    velocity += pull / h;
  }
  mass = {Vec3{Point{anchor.to} + offset}, Vec3{velocity}};
}

// Position-based, in short steps. Tethers to the ends stop a long rope from stretching.
void step(std::span<Particle> points, const Rope& rope, const Anchor& start, const Anchor* end,
          float seconds) {
  if (points.size() < 2) throw std::invalid_argument("a rope needs two points");
  if (!(seconds > 1e-9F)) return;
  constexpr int parts = 16;
  const size_t last = points.size() - 1;
  const float h = std::min(seconds, 0.1F) / parts;
  const auto keep = static_cast<float>(1 / (1 + not_negative(rope.drag) * h));
  const auto shift = [](const Anchor& a) { return jumps(a) ? a.to - a.from : Vec3{0}; };
  const auto at = [&](const Anchor& a, int part) {
    return glm::mix(a.from + shift(a), a.to, static_cast<float>(part) / parts) - start.to;
  };
  for (size_t i = 0; i <= last; ++i) {
    const float along = static_cast<float>(i) / static_cast<float>(last);
    points[i].position +=
        glm::mix(shift(start), shift(end != nullptr ? *end : start), along) - start.to;
  }
  for (int part = 1; part <= parts; ++part) {
    const Vec3 first = at(start, part);
    const Vec3 final = end != nullptr ? at(*end, part) : first;
    const float segment =
        std::max(static_cast<float>(not_negative(rope.length)), glm::distance(first, final)) /
        static_cast<float>(last);
    const bool taut = end != nullptr && glm::distance(first, final) >= rope.length;
    // Until the part is done, `velocity` holds where each point was.
    for (Particle& point : points) {
      const Vec3 move = (point.velocity + rope.gravity * h) * (keep * h);
      point = {point.position + move, point.position};
    }
    points[0].position = first;
    if (end != nullptr) points[last].position = final;
    for (size_t i = 1; i <= last; ++i) {
      if (taut)
        points[i].position =
            glm::mix(first, final, static_cast<float>(i) / static_cast<float>(last));
      tether(points[i].position, first, segment * static_cast<float>(i));
      if (end != nullptr) tether(points[i].position, final, segment * static_cast<float>(last - i));
    }
    for (int pass = 0; pass < 2; ++pass) pull_segments(points, segment, end != nullptr);
    for (Particle& point : points) point.velocity = (point.position - point.velocity) / h;
  }
  for (Particle& point : points) point.position += start.to;
}

Quat hang(Quat rotation, const Hanging& hanging, float seconds) {
  const Vec3 own = rotation * normalize_or(hanging.axis, y_axis);
  const Vec3 line = normalize_or(hanging.tension, own);
  const Quat upright = rotation_between(own, line) * rotation;
  const float angle = angle_about(line, upright * hanging.front, hanging.facing);
  const float turn = damp(0.0F, angle, hanging.half_life, seconds > 0 ? seconds : 0);
  return glm::normalize(axis_angle(line, turn) * upright);
}

}  // namespace sinew
