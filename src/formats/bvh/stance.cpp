#include "formats/bvh/stance.hpp"

#include <algorithm>
#include <cmath>

#include "asset/retarget/tracks.hpp"
#include "sinew/math/curve.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew::bvh {
namespace {

using retarget::Figure;

/// Moments all through the take.
std::vector<ModelPose> sample_take(const Asset& asset) {
  constexpr int moments = 64;
  std::vector<ModelPose> poses;
  for (const Take& take : asset.takes) {
    for (int m = 0; m < moments; ++m)
      poses.push_back(to_model(asset.skeleton,
                               evaluate(asset.skeleton, take,
                                        take.duration * (static_cast<float>(m) + 0.5F) / moments)));
  }
  return poses;
}

/// From the pelvis to between the shoulders.
Vec3 trunk_of(const Figure& figure, const ModelPose& pose) {
  Vec3 way{0};
  for (const retarget::Anatomy::Side& side : figure.body.sides)
    way += figure.place_in(pose, side.arm[0]) - figure.place_in(pose, side.leg[0]);
  return normalize_or(way, y_axis);
}

/// Along each axis, where the lowest joint mostly is.
Vec3 usual_low(std::span<const ModelPose> poses) {
  Vec3 usual{0};
  for (int axis = 0; axis < 3 && !poses.empty(); ++axis) {
    std::vector<float> lows;
    for (const ModelPose& pose : poses) {
      float& low = lows.emplace_back(HUGE_VALF);
      for (const Affine& joint : pose.joints) low = std::min(low, joint.translation()[axis]);
    }
    std::nth_element(lows.begin(), lows.begin() + std::ssize(lows) / 2, lows.end());
    usual[axis] = lows[lows.size() / 2];
  }
  return usual;
}

/// The evidence for an axis is that the figure stands along it at some time, that it keeps to a
/// floor at 0, and that its rest pose stands along it. `gap` is from that floor, in the figure's
/// size.
bool seems_z_up(const Figure& figure, std::span<const ModelPose> poses, Vec3 rest_trunk, Vec3 gap) {
  Vec3 mean{0};
  Vec3 highest{0};
  for (const ModelPose& pose : poses) {
    mean += trunk_of(figure, pose) / static_cast<float>(poses.size());
    highest = glm::max(highest, trunk_of(figure, pose));
  }
  const auto evidence = [&](int axis) {
    return highest[axis] + (rest_trunk[axis] > 0.7F ? 0.5F : 0) + 1 -
           smoothstep(0.04F, 0.2F, gap[axis]);
  };
  return (rest_trunk.z > 0.7F || mean.z > 0.7F) && evidence(2) > evidence(1);
}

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
LocalPose make_t_pose(const Asset& asset) {
  Figure figure(asset.skeleton, asset.model, {}, asset.takes);
  std::vector<retarget::BodyPose> poses;
  for (const ModelPose& pose : sample_take(asset)) poses.push_back(figure.read(pose));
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
      humanoid && !from_motion ? trunk_of(figure, figure.rig.reference()) : Vec3{0};
  const std::vector<ModelPose> poses = sample_take(asset);
  const auto is_root = [](const JointTracks& tracks) {
    return tracks.joint == 0 && !tracks.translation.empty();
  };
  JointTracks* const root =
      !asset.takes.empty() && !asset.takes[0].joints.empty() && is_root(asset.takes[0].joints[0])
          ? asset.takes[0].joints.data()
          : nullptr;
  const Vec3 offset =
      roots_added && root != nullptr ? asset.skeleton.joints()[0].rest.translation : Vec3{0};
  const Vec3 low = usual_low(poses);
  const float size = std::max(figure.rig.extent(), 1e-9F);
  const Vec3 gap_added = glm::abs(low) / size;
  const Vec3 gap_absolute = glm::abs(low - offset) / size;

  const bool z_up =
      up ? *up == UpAxis::z
         : humanoid && seems_z_up(figure, poses, rest_trunk, glm::min(gap_added, gap_absolute));
  if (z_up && !up) asset.warnings.emplace_back("states no up axis; assumed Z");

  // Where the floor cannot tell, absolute positions show by starting at the offset.
  const int axis = z_up ? 2 : 1;
  const bool floor_tells = humanoid && std::abs(offset[axis]) > 0.1F * size;
  if (offset != Vec3{0} &&
      (floor_tells ? gap_absolute[axis] < gap_added[axis]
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
    change_rest(asset, make_t_pose(asset));
    asset.warnings.emplace_back(
        "its zero pose is not that of a body; made a T pose from its motion");
  }
}

}  // namespace sinew::bvh
