// Lays a humanoid's take out as an array.

#include <cmath>

#include "asset/arrays/humanml3d.hpp"
#include "asset/arrays/layouts.hpp"
#include "asset/assemble.hpp"
#include "asset/retarget/figure.hpp"
#include "runtime/limits.hpp"
#include "runtime/require.hpp"
#include "runtime/text.hpp"
#include "sinew/asset/bind.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew {
namespace arrays {
namespace {

/// A point that the character has no joint for keeps its standard place on the part that carries
/// it.
Positions place_points(const retarget::Figure& figure, const Take& take,
                       std::span<const size_t> points, std::span<const float> times) {
  const std::span body = standard_body();
  const auto standard = [&](std::string_view name) { return body[point_named(name)].place; };
  const float scale =
      figure.leg_length() / glm::distance(standard("left_hip"), standard("left_ankle"));
  const size_t hip_centre = point_named("hip_centre");
  const Quat facing = axis_angle(y_axis, angle_about(y_axis, figure.forward, z_axis));
  const Skeleton& skeleton = figure.rig.skeleton();
  Positions positions{points.size()};
  std::vector<Transform> parts(body.size());
  for (const float time : times) {
    const ModelPose pose = to_model(skeleton, evaluate(skeleton, take, time));
    for (size_t p = 0; p < body.size(); ++p) {
      const auto& [name, parent, place, role] = body[p];
      if (const std::optional<size_t> joint = role ? figure.roles.joint(*role) : std::nullopt) {
        const auto slot = static_cast<retarget::Slot>(*joint);
        parts[p] = {figure.place_in(pose, slot), figure.turn_in(pose, slot) * figure.frames[slot]};
      } else {
        parts[p] = parts[parent];
        parts[p].translation += parts[p].rotation * (place - body[parent].place) * scale;
      }
    }
    parts[hip_centre].translation = (parts[1].translation + parts[2].translation) / 2.0F;
    for (const size_t p : points) positions.places.push_back(facing * parts[p].translation);
  }
  return positions;
}

void add_axis_angles(const Character& character, const Take& take, std::span<const size_t> points,
                     std::span<const float> times, MotionArray& array) {
  Asset rig = standard_rig(points);
  rig.name = "the standard body";
  const Asset source{.name = character.name,
                     .skeleton = character.skeleton,
                     .model = *character.model,
                     .takes = {take},
                     .humanoid = character.humanoid};
  const Take moved = bind_takes(source, without_clips(rig, {})).value().takes.at(0);
  const Quat z_up = axis_angle(x_axis, pi / 2);
  array.up = UpAxis::z;
  for (const float time : times) {
    const LocalPose pose = evaluate(rig.skeleton, moved, time);
    array.translations.push_back(z_up * pose.joint(0).translation - pelvis_from_origin);
    for (size_t j = 0; j < points.size(); ++j) {
      const Vec3 turn = rotation_vector((j == 0 ? z_up : no_rotation) * pose.joint(j).rotation);
      array.values.insert(array.values.end(), {turn.x, turn.y, turn.z});
    }
  }
}

}  // namespace
}  // namespace arrays

Result<MotionArray> to_array(const Character& character, const Take& take, ArrayLayout layout,
                             float frame_rate) try {
  require(frame_rate > 0, "a frame rate must be positive");
  const retarget::Figure figure(character);
  if (!arrays::has_limbs(figure.roles))
    throw Error(character.name + " is no humanoid, and the layouts of arrays are for those");
  const auto count = static_cast<size_t>(std::min(take.duration * frame_rate + 1.01F, 4e9F));
  check_key_limit(count, character.skeleton.size());
  std::vector<float> times(count);
  for (size_t f = 0; f < count; ++f)
    times[f] = static_cast<float>(static_cast<double>(f) / frame_rate);

  const std::vector<size_t> points = arrays::points_of(layout);
  MotionArray array{
      .name = take.name, .layout = layout, .frame_rate = frame_rate, .unit = 1, .up = UpAxis::y};
  if (arrays::has_rotations(layout)) {
    array.shape = {count, 3 * points.size()};
    arrays::add_axis_angles(character, take, points, times, array);
  } else if (layout == ArrayLayout::humanml3d) {
    array.shape = {count, arrays::feature_count};
    array.values = arrays::to_features(arrays::place_points(figure, take, points, times));
  } else {
    array.shape = {count, points.size(), 3};
    for (const Vec3 place : arrays::place_points(figure, take, points, times).places)
      array.values.insert(array.values.end(), {place.x, place.y, place.z});
  }
  return array;
} catch (const Error& error) {
  return Error(one_line(error.what()));
}

}  // namespace sinew
