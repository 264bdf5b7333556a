#include "sinew/math/rotation.hpp"

#include <array>
#include <cmath>

#include "sinew/math/repeatable.hpp"

namespace sinew {

Quat axis_angle(Vec3 axis, float radians) {
  const double half = radians / 2;
  return {static_cast<float>(repeatable::cos(half)),
          axis * static_cast<float>(repeatable::sin(half))};
}

Quat from_euler(Vec3 radians, EulerOrder order) {
  static constexpr std::array<std::array<int, 3>, 6> sequences{
      {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}};
  Quat rotation = no_rotation;
  for (const int index : sequences[static_cast<size_t>(order)]) {
    if (radians[index] == 0) continue;
    Vec3 axis{0};
    axis[index] = 1;
    rotation = axis_angle(axis, radians[index]) * rotation;
  }
  return rotation;
}

Quat from_axes(Vec3 x, Vec3 y, Vec3 z) {
  // Each case is the quaternion times four times one of its components; a large one is precise.
  if (x.x + y.y + z.z > 0) {
    return glm::normalize(Quat{1 + x.x + y.y + z.z, y.z - z.y, z.x - x.z, x.y - y.x});
  }
  if (x.x >= y.y && x.x >= z.z) {
    return glm::normalize(Quat{y.z - z.y, 1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z});
  }
  if (y.y >= z.z) {
    return glm::normalize(Quat{z.x - x.z, x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y});
  }
  return glm::normalize(Quat{x.y - y.x, z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z});
}

Quat rotation_between(Vec3 from, Vec3 to) {
  const Vec3 halfway = from + to;
  if (glm::dot(halfway, halfway) < 1e-8F) {
    return {0, glm::normalize(glm::cross(from, std::abs(from.x) < 0.7F ? x_axis : y_axis))};
  }
  return glm::normalize(Quat{glm::dot(halfway, halfway) / 2, glm::cross(from, halfway)});
}

Quat slerp(Quat from, Quat to, float fraction) {
  if (glm::dot(from, to) < 0) to = -to;
  // Below a degree or so, the straight line is the arc to a float's precision.
  if (glm::dot(from, to) > 0.9999F) return glm::normalize(from + (to - from) * fraction);
  const double arc = angle_between(from, to) / 2;
  return glm::normalize(from * static_cast<float>(repeatable::sin(arc * (1 - fraction))) +
                        to * static_cast<float>(repeatable::sin(arc * fraction)));
}

float angle_between(Quat a, Quat b) {
  const Quat turn = glm::conjugate(a) * b;
  const float sine = glm::length(Vec3{turn.x, turn.y, turn.z});
  return static_cast<float>(2 * repeatable::atan2(sine, std::abs(turn.w)));
}

Vec3 rotation_vector(Quat rotation) {
  const Vec3 axis{rotation.x, rotation.y, rotation.z};
  return normalize_or(rotation.w < 0 ? -axis : axis, Vec3{0}) *
         angle_between(no_rotation, rotation);
}

float twist_angle(Quat rotation, Vec3 axis) {
  const Quat q = rotation.w < 0 ? -rotation : rotation;
  return static_cast<float>(2 * repeatable::atan2(glm::dot(Vec3{q.x, q.y, q.z}, axis), q.w));
}

float angle_about(Vec3 axis, Vec3 from, Vec3 to) {
  const Vec3 a = glm::cross(axis, from);
  const Vec3 b = glm::cross(axis, to);
  return static_cast<float>(repeatable::atan2(glm::dot(glm::cross(a, b), axis), glm::dot(a, b)));
}

}  // namespace sinew
