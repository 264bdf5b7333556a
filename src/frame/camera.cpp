#include "sinew/frame/camera.hpp"

#include <algorithm>
#include <cmath>

#include "sinew/math/rotation.hpp"

namespace sinew {

Quat look_at(Vec3 eye, Vec3 target) {
  const Vec3 back = normalize_or(eye - target, z_axis);
  const Vec3 right = normalize_or(glm::cross(y_axis, back), x_axis);
  return from_axes(right, glm::cross(back, right), back);
}

Camera Orbit::frame(Vec3 centre, float radius, float half_height, float aspect) const {
  Camera camera{.rotation = from_euler({-elevation, azimuth, 0}), .field_of_view = radians(30)};
  const float slope = std::tan(camera.field_of_view / 2);
  const float rise = half_height * std::cos(elevation) + radius * std::abs(std::sin(elevation));
  // The near side of the subject looks larger than its middle.
  const float fits =
      1.08F * std::max(rise / slope + 0.5F * radius, radius / std::sin(std::atan(slope * aspect)));
  const float distance = fits / zoom;
  camera.position = centre + camera.rotation * z_axis * distance;
  camera.near_plane = distance / 30;
  camera.far_plane = 60 * std::max(distance, fits);
  return camera;
}

}  // namespace sinew
