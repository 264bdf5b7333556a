#include "formats/bvh/stance.hpp"

#include <algorithm>
#include <cmath>

#include "asset/retarget/posture.hpp"
#include "asset/retarget/tracks.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew::bvh {
namespace {

using retarget::Figure;

/// What Y has for it before any evidence, since most files use it.
constexpr float usual_y = 0.15F;

/// Gives the skeleton another rest pose, and keys to whatever the takes left at the old one.
void change_rest(Asset& asset, const LocalPose& rest) {
  std::vector<Joint> joints(asset.skeleton.joints().begin(), asset.skeleton.joints().end());
  for (Take& take : asset.takes) {
    std::vector<JointTracks> all(joints.size());
    for (JointTracks& tracks : take.joints) all[tracks.joint] = std::move(tracks);
    take.joints.clear();
    for (size_t j = 0; j < joints.size(); ++j) {
      JointTracks& tracks = all[j];
      tracks.joint = j;
      const Transform& old = joints[j].rest;
      if (tracks.translation.empty() && rest.joint(j).translation != old.translation)
        tracks.translation.add(0, old.translation);
      if (tracks.rotation.empty() && rest.joint(j).rotation != old.rotation)
        tracks.rotation.add(0, old.rotation);
      if (!tracks.translation.empty() || !tracks.rotation.empty() || !tracks.scale.empty())
        take.joints.push_back(std::move(tracks));
    }
  }
  for (size_t j = 0; j < joints.size(); ++j) joints[j].rest = rest.joint(j);
  asset.skeleton = Skeleton(std::move(joints));
}

const Quat z_to_y = axis_angle(x_axis, -pi / 2);

void turn_rest(Asset& asset) {
  LocalPose rest = asset.skeleton.rest_pose();
  for (size_t j = 0; j < asset.skeleton.size(); ++j) {
    const Transform old = rest.joint(j);
    if (asset.skeleton.parents()[j] == no_parent)
      rest.set_joint(j, {z_to_y * old.translation, z_to_y * old.rotation});
  }
  change_rest(asset, rest);
}

/// The roots must have keys, for all that is not to turn with the rest pose.
void turn_motion(Asset& asset) {
  for (Take& take : asset.takes) {
    for (JointTracks& tracks : take.joints) {
      if (asset.skeleton.parents()[tracks.joint] != no_parent) continue;
      for (Vec3& place : tracks.translation.values) place = z_to_y * place;
      for (Quat& rotation : tracks.rotation.values) rotation = z_to_y * rotation;
    }
  }
}

/// The T pose in which all the figure's frames are square, on the floor at the origin.
LocalPose make_t_pose(Figure figure) {
  std::vector<retarget::BodyPose> poses;
  for (const ModelPose& pose : figure.rig.motion()) poses.push_back(figure.read(pose));
  retarget::level_feet(figure, poses);
  retarget::BodyPose pose{figure.frames, std::vector(figure.places.size(), Vec3{0})};
  for (Quat& turn : pose.turns) turn = glm::conjugate(turn);
  figure.place_joints(pose);
  float low = 0;
  for (const retarget::Slot joint : figure.order) low = std::min(low, pose.places[joint].y);
  for (Vec3& place : pose.places) place.y -= low;
  return retarget::BodyWriter(figure, {}, {}).write(pose, figure.rig.local());
}

}  // namespace

void stand_up(Asset& asset, std::optional<UpAxis> up, bool roots_added) {
  const Figure figure(asset.skeleton, asset.model, {}, asset.takes);
  const bool humanoid = figure.found.limb_count() == 4;
  const bool from_motion = figure.from_motion;
  const Vec3 rest_trunk =
      humanoid && !from_motion ? retarget::trunk_in(figure, figure.rig.reference()) : Vec3{0};
  const auto is_root = [](const JointTracks& tracks) {
    return tracks.joint == 0 && !tracks.translation.empty();
  };
  JointTracks* const root =
      !asset.takes.empty() && !asset.takes[0].joints.empty() && is_root(asset.takes[0].joints[0])
          ? asset.takes[0].joints.data()
          : nullptr;
  const Vec3 offset =
      roots_added && root != nullptr ? asset.skeleton.joints()[0].rest.translation : Vec3{0};
  // The root's positions may be absolute, so each axis is tried both ways.
  const auto score = [&](Vec3 axis) {
    return std::max(retarget::score_up(figure, axis), retarget::score_up(figure, axis, -offset));
  };
  const bool z_up = up ? *up == UpAxis::z : humanoid && score(z_axis) > score(y_axis) + usual_y;
  if (z_up && !up) asset.warnings.emplace_back("states no up axis; assumed Z");

  // Where the floor cannot tell, absolute positions show by starting at the offset.
  const int axis = z_up ? 2 : 1;
  const bool floor_tells = humanoid && std::abs(offset[axis]) > 0.05F * figure.rig.extent();
  const float low = retarget::usual_low(figure.rig, z_up ? z_axis : y_axis);
  if (offset != Vec3{0} &&
      (floor_tells ? std::abs(low - offset[axis]) < std::abs(low)
                   : glm::distance(root->translation.values[0], 2.0F * offset) <
                         0.1F * glm::length(offset))) {
    for (Vec3& place : root->translation.values) place -= offset;
    asset.warnings.emplace_back(
        "its root has both an OFFSET and positions; assumed that those are absolute");
  }

  if (z_up || (!up && rest_trunk.z > 0.7F)) {
    LocalPose rest = asset.skeleton.rest_pose();
    turn_rest(asset);
    if (z_up) turn_motion(asset);
    // Some files turn a Y-up zero pose in every frame, and have only the root's offset along Z.
    const Vec3 place = rest.joint(0).translation;
    if (place.z > place.y) rest.set_joint(0, {z_to_y * place});
    if (rest_trunk.y > 0.7F) change_rest(asset, rest);
  }
  if (from_motion) {
    change_rest(asset, make_t_pose(Figure(asset.skeleton, asset.model, {}, asset.takes)));
    asset.warnings.emplace_back(
        "its zero pose is not that of a body; made a T pose from its motion");
  }
}

}  // namespace sinew::bvh
