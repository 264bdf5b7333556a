// The edits that need to know the body: looping, mirroring and root motion. They use what the
// animator does to clips, so that a file plays as a scene would have played it.

#include <algorithm>

#include "asset/insert_joint.hpp"
#include "asset/retarget/tracks.hpp"
#include "runtime/require.hpp"
#include "sinew/asset/compile.hpp"
#include "sinew/asset/edit.hpp"
#include "sinew/math/rotation.hpp"
#include "sinew/motion/edit.hpp"
#include "sinew/motion/root_motion.hpp"
#include "sinew/runtime/hierarchy.hpp"

namespace sinew {
namespace {

Clip as_clip(const Skeleton& skeleton, const Take& take) {
  std::vector<KeyPose> keys;
  for (const float time : retarget::frame_times(take))
    keys.push_back({time, evaluate(skeleton, take, time)});
  return {skeleton, keys};
}

/// With the name and the frame rate of `original`.
Take as_take(const Skeleton& skeleton, const Clip& clip, const Take& original) {
  const ClipInfo info{.name = original.name, .frame_rate = frame_rate_of(original)};
  return to_take({.skeleton = skeleton, .clips = {clip}, .clip_info = {info}}, 0);
}

/// For each joint of a body, its twin on the other side: itself on the trunk, and absent if there
/// is none.
std::vector<retarget::Slot> find_twins(const retarget::Figure& figure) {
  std::vector<retarget::Slot> twins(figure.places.size());
  for (size_t j = 0; j < twins.size(); ++j) twins[j] = static_cast<retarget::Slot>(j);
  const auto pair = [&](retarget::Slot a, retarget::Slot b) {
    if (a != retarget::absent) twins[a] = b;
    if (b != retarget::absent) twins[b] = a;
  };
  const auto& [left, right] = figure.body.sides;
  pair(left.collar, right.collar);
  pair(left.toe, right.toe);
  for (size_t i = 0; i < 3; ++i) {
    pair(left.arm[i], right.arm[i]);
    pair(left.leg[i], right.leg[i]);
    for (size_t f = 0; f < 5; ++f) pair(left.fingers[f][i], right.fingers[f][i]);
  }
  return twins;
}

/// Each joint's frame becomes the mirror image of its twin's.
retarget::BodyPose mirror_pose(const retarget::Figure& figure,
                               std::span<const retarget::Slot> twins,
                               const retarget::BodyPose& pose) {
  const Quat heading = axis_angle(y_axis, angle_about(y_axis, z_axis, figure.forward));
  retarget::BodyPose image = pose;
  for (const retarget::Slot j : figure.order) {
    if (twins[j] == retarget::absent) {
      image.turns[j] = image.turns[figure.holders[j]];
      continue;
    }
    const Quat frame = glm::conjugate(heading) * pose.turns[twins[j]] * figure.frames[twins[j]];
    image.turns[j] =
        heading * Quat{frame.w, frame.x, -frame.y, -frame.z} * glm::conjugate(figure.frames[j]);
  }
  const Vec3 left = heading * x_axis;
  const Vec3 pelvis = figure.pelvis(pose.places);
  const retarget::Slot hips = figure.body.hips;
  image.places[hips] = pelvis - left * (2 * glm::dot(pelvis, left)) +
                       image.turns[hips] * (figure.at(hips) - figure.pelvis(figure.places));
  figure.place_joints(image);
  return image;
}

}  // namespace

Take loop_take(const Character& character, const Take& take) {
  SplitClip split = split_root_motion(character, as_clip(character.skeleton, take));
  split.in_place = close_loop(character.skeleton, split.in_place);
  return as_take(character.skeleton, join_root_motion(character.skeleton, split), take);
}

Take mirror_take(const Character& character, const Take& take) {
  const Skeleton& skeleton = character.skeleton;
  // Hair, tails and morphs have no roles, and are paired by their places and names.
  Take image = as_take(skeleton, mirror(skeleton, as_clip(skeleton, take)), take);
  const retarget::Figure figure(character);
  if (!figure.body.found()) return image;

  const std::vector<retarget::Slot> twins = find_twins(figure);
  const std::vector<retarget::Follower> followers = retarget::find_followers(figure);
  const retarget::BodyWriter writer(figure, followers, {});
  std::vector<size_t> of_body;
  for (retarget::Slot j = 0; j < figure.rig.size(); ++j) {
    const auto carries = [&](retarget::Slot part) {
      return figure.rig.carries(j, figure.carriers[part]);
    };
    const bool palm = j == figure.body.sides[0].palm || j == figure.body.sides[1].palm;
    // A root goes the other way too, but only a mirror in X has done that.
    const bool root = j != figure.body.hips && carries(figure.body.hips) && figure.forward.x == 0;
    if (palm || (!root && std::any_of(figure.order.begin(), figure.order.end(), carries)))
      of_body.push_back(j);
  }
  const std::vector<float> times = retarget::frame_times(take);
  retarget::TrackBuilder tracks(skeleton, times);
  for (const float time : times) {
    LocalPose rest_of_rig = evaluate(skeleton, image, time);
    for (const size_t j : of_body) rest_of_rig.set_joint(j, figure.rig.local().joint(j));
    const retarget::BodyPose pose = figure.read(to_model(skeleton, evaluate(skeleton, take, time)));
    tracks.add(writer.write(mirror_pose(figure, twins, pose), std::move(rest_of_rig)));
  }
  image.joints = std::move(tracks).finish();
  return image;
}

std::optional<size_t> find_root_bone(const Character& character) {
  const retarget::Rig rig(character.skeleton, *character.model);
  const std::optional<size_t> hips = character.humanoid.joint(Role::hips);
  const ModelPose rest = to_model(character.skeleton, character.skeleton.rest_pose());
  const retarget::Slot root = retarget::best_joint(rig, [&](retarget::Slot j) {
    const bool carries_all =
        hips ? static_cast<size_t>(j) != *hips && rig.carries(j, static_cast<retarget::Slot>(*hips))
             : rig.branch_share(j) > 0.5F && rig.label(j).part != retarget::Part::hips;
    return character.skeleton.joints()[j].bone && carries_all &&
           std::abs(rest.joints[j].translation().y) < 0.05F * character.size;
  });
  return root == retarget::absent ? std::nullopt : std::optional<size_t>(root);
}

void add_root_bone(Asset& asset) {
  const std::span<const Joint> joints = asset.skeleton.joints();
  require(!joints.empty(), "an asset with no joints can have no root");
  // It goes under whatever holds the topmost bones, so that their own transforms stay as they are.
  std::vector<size_t> bones(joints.size() + 1);
  for (size_t j = joints.size(); j-- > 0;)
    bones[joints[j].parent + 1] += bones[j + 1] += joints[j].bone ? 1 : 0;
  int holder = no_parent;
  for (size_t j = 0; j < joints.size(); ++j) {
    if (!joints[j].bone && joints[j].parent == holder && bones[0] > 0 && bones[j + 1] == bones[0])
      holder = static_cast<int>(j);
  }
  insert_joint(asset, {asset.skeleton.find("root") ? "root_motion" : "root", holder},
               [&](size_t j) { return bones[j + 1] > 0 || bones[0] == 0; });
}

Take move_root_motion(const Character& character, const Take& take, RootMotionMode mode) {
  const Skeleton& skeleton = character.skeleton;
  const SplitClip split = split_root_motion(character, as_clip(skeleton, take));
  if (mode == RootMotionMode::none)
    return split.carriers.empty() ? take : as_take(skeleton, split.in_place, take);
  const std::optional<size_t> found = find_root_bone(character);
  require(found || mode == RootMotionMode::hips, "the character has no root bone");
  if (!found) return take;

  // What carried the travel keeps its place in model space, whatever the root now does.
  const size_t root = *found;
  const auto above_root = [&](size_t carrier) { return skeleton.carries(carrier, root); };
  const bool root_moved = std::any_of(split.carriers.begin(), split.carriers.end(), above_root);
  std::vector<bool> pinned(skeleton.size());
  for (const size_t j : split.carriers) pinned[j] = true;
  for (size_t j = 0; j < skeleton.size(); ++j)
    pinned[j] = pinned[j] || (root_moved && skeleton.parents()[j] == static_cast<int>(root));
  const Affine rest = to_model(skeleton, skeleton.rest_pose()).joints[root];
  const std::vector<float> times = retarget::frame_times(take);
  retarget::TrackBuilder tracks(skeleton, times);
  for (const float time : times) {
    LocalPose pose = evaluate(skeleton, take, time);
    ModelPose model = to_model(skeleton, pose);
    for (size_t j = 0; j < skeleton.size() && !split.carriers.empty(); ++j) {
      const Affine above =
          skeleton.parents()[j] == no_parent ? Affine{} : model.joints[skeleton.parents()[j]];
      if (j == root)
        model.joints[j] =
            mode == RootMotionMode::root ? to_affine(split.path.at(time).move({})) * rest : rest;
      if (j == root || pinned[j])
        pose.set_joint(j, to_transform(inverse(above) * model.joints[j], pose.joint(j).scale));
      model.joints[j] = above * to_affine(pose.joint(j));
    }
    tracks.add(pose);
  }
  return {take.name, take.duration, frame_rate_of(take), std::move(tracks).finish(), take.morphs};
}

}  // namespace sinew
