#pragma once

#include <algorithm>

#include "sinew/math/world_space.hpp"

namespace sinew::detail {

/// Doubles keep the direction between two long, nearly touching lines.
struct Segment {
  WorldPoint a, b;

  double squared_length() const { return glm::dot(b - a, b - a); }
};

/// Returns a quotient, clamped to between 0 and 1.
inline double clamped_ratio(double numerator, double denominator) {
  return denominator > 1e-30 ? std::clamp(numerator / denominator, 0.0, 1.0) : 0;
}

/// Returns the shortest way from `p` to `q`.
inline Segment bridge(const Segment& p, const Segment& q) {
  const WorldPoint u = p.b - p.a;
  const WorldPoint v = q.b - q.a;
  const WorldPoint normal = glm::cross(u, v);
  const double on_line =
      clamped_ratio(glm::dot(glm::cross(q.a - p.a, v), normal), glm::dot(normal, normal));
  const WorldPoint on_q =
      q.a + v * clamped_ratio(glm::dot(p.a + u * on_line - q.a, v), glm::dot(v, v));
  return {p.a + u * clamped_ratio(glm::dot(on_q - p.a, u), glm::dot(u, u)), on_q};
}

}  // namespace sinew::detail
