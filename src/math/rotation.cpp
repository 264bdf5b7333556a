#include "sinew/math/rotation.hpp"

#include <array>
#include <cmath>

#include "math/lanes/rotation-inl.hpp"

namespace sinew {

namespace one = lanes::one;
using one::splat;

Quat axis_angle(Vec3 axis, float radians) {
  // Two whole turns give the same quaternion.
  if (std::abs(radians) > 1e3F)
    radians = static_cast<float>(std::remainder(double{radians}, 4 * std::numbers::pi));
  return to_quat(one::axis_angle(splat(axis), radians));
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
  return to_quat(one::from_axes(splat(x), splat(y), splat(z)));
}

Quat rotation_between(Vec3 from, Vec3 to) {
  return to_quat(one::rotation_between(splat(from), splat(to)));
}

Quat slerp(Quat from, Quat to, float fraction) {
  return to_quat(one::slerp(splat(from), splat(to), fraction));
}

float angle_between(Quat a, Quat b) { return angle_of(conjugate(splat(a)) * splat(b)); }

Vec3 rotation_vector(Quat rotation) {
  const one::Rotation turn = short_way(splat(rotation));
  return normalize_or(to_vec3(turn.v), Vec3{0}) * angle_of(turn);
}

float twist_angle(Quat rotation, Vec3 axis) {
  return one::twist_angle(splat(rotation), splat(axis));
}

float angle_about(Vec3 axis, Vec3 from, Vec3 to) {
  return one::angle_about(splat(axis), splat(from), splat(to));
}

}  // namespace sinew
