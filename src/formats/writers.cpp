#include "formats/writers.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "runtime/limits.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew {

void list_avatar_parts(const Shipment& shipment) {
  if (!shipment.mesh) return;
  const Character& character = shipment.character;
  if (!character.avatar.springs.empty()) shipment.left_out.emplace_back("spring bones");
  if (!character.avatar.expressions.empty()) shipment.left_out.emplace_back("expressions");
  for (const Material& material : character.model->materials) {
    if (material.shading == Shading::toon) shipment.left_out.emplace_back("toon shading");
  }
}

std::string free_name(const std::string& name, std::span<const std::string> taken, char separator) {
  std::string free = name;
  for (int number = 2; std::find(taken.begin(), taken.end(), free) != taken.end(); ++number)
    free = fmt::format("{}{}{}", name, separator, number);
  return free;
}

std::vector<float> frame_times(const LibraryClip& clip, double step,
                               std::vector<std::string>& warnings) {
  const Take& take = clip.take;
  const double steps = std::max(std::round(take.duration / step), take.duration > 0 ? 1.0 : 0.0);
  check_key_limit(static_cast<size_t>(std::min(steps, 4e9)), take.joints.size());
  std::vector<float> times(static_cast<size_t>(steps) + 1);
  for (size_t f = 0; f < times.size(); ++f)
    times[f] = static_cast<float>(static_cast<double>(f) * step);
  times.back() = take.duration;

  const auto loses_turns = [&](const JointTracks& tracks) {
    const Track<Quat>& track = tracks.rotation;
    return std::any_of(track.times.begin(), track.times.end(), [&](float time) {
      const double frame = std::floor(time / step);
      const Quat sampled = slerp(track.at(static_cast<float>(frame * step)),
                                 track.at(static_cast<float>((frame + 1) * step)),
                                 static_cast<float>(time / step - frame));
      return angle_between(sampled, track.at(time)) > radians(3);
    });
  };
  if (std::any_of(take.joints.begin(), take.joints.end(), loses_turns)) {
    warnings.push_back(
        fmt::format("clip \"{}\" turns joints by over 3 degrees between its {:.4g} frames a "
                    "second; a higher --fps keeps that",
                    clip.info.name, 1 / step));
  }
  return times;
}

Vec3 to_euler_degrees(Quat rotation, Vec3 before) {
  // The quaternion's parts, added and subtracted, give x + z and x - z directly. That stays exact
  // where y is a quarter turn, and only one of the two matters.
  const double w = rotation.w;
  const double x = rotation.x;
  const double y = rotation.y;
  const double z = rotation.z;
  constexpr double degrees = 180 / std::numbers::pi;
  const double sum_weight = std::hypot(w - y, x + z);
  const double difference_weight = std::hypot(w + y, x - z);
  const double half_sum =
      sum_weight < 1e-6 ? (before.x + before.z) / 2 : degrees * std::atan2(x + z, w - y);
  const double half_difference =
      difference_weight < 1e-6 ? (before.x - before.z) / 2 : degrees * std::atan2(x - z, w + y);
  const double pitch = 2 * degrees * std::atan2(difference_weight, sum_weight) - 90;

  const auto nearest = [&](double about_x, double about_y, double about_z) {
    const auto near = [](double angle, float old) {
      return old + std::remainder(angle - old, 360.0);
    };
    return Vec3(near(about_x, before.x), near(about_y, before.y), near(about_z, before.z));
  };
  const Vec3 first = nearest(half_sum + half_difference, pitch, half_sum - half_difference);
  const Vec3 second =
      nearest(half_sum + half_difference + 180, 180 - pitch, half_sum - half_difference + 180);
  return glm::distance(first, before) <= glm::distance(second, before) ? first : second;
}

}  // namespace sinew
