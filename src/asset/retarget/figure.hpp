#pragma once

#include "asset/retarget/anatomy.hpp"
#include "runtime/quantile.hpp"
#include "sinew/runtime/character.hpp"

namespace sinew::retarget {

/// A pose of a figure in model space, whatever its tree. Both lists have an item for each joint.
struct BodyPose {
  /// From the reference pose.
  std::vector<Quat> turns;
  std::vector<Vec3> places;
};

/// A rig, with what each of its joints means in its reference pose.
///
/// Each joint's *frame* is the turn that would take its part of a standard figure to where that
/// part is in the reference pose. The standard figure faces +Z in a T pose, with its palms down.
/// Two rigs strike the same pose when their frames agree, whatever their joints' own axes are.
///
/// A humanoid that lacks a joint of a limb gets a *virtual* one, which is fixed to a real joint and
/// numbered after those of the skeleton. So every humanoid has four limbs of three joints.
struct Figure {
  /// The file's own `takes` are evidence too. Where the rest pose is not that of a body, their mean
  /// pose stands in for it.
  Figure(const Skeleton& skeleton, const Model& model, const Humanoid& stated,
         std::span<const Take> takes = {});
  /// With the roles and the facing that were found when the character was loaded.
  explicit Figure(const Character& character);

  Rig rig;
  /// With its real joints only, and with the virtual ones too.
  Anatomy found;
  Anatomy body;
  /// Those that were stated, and those that were found.
  Humanoid roles;
  /// Whether the reference is the mean pose of the takes.
  bool from_motion = false;

  std::vector<Vec3> places;
  std::vector<Quat> frames;
  /// Of each real joint in the reference.
  std::vector<Quat> rotations;
  /// For each joint, the real one that it is fixed to: itself, unless it is virtual.
  std::vector<Slot> carriers;
  /// The joints of the body, each after the one that it hangs on there. The rig's tree may differ.
  std::vector<Slot> order;
  std::vector<Slot> holders;

  /// The frame of the whole body.
  Quat upright = no_rotation;
  /// The horizontal axis that it faces along.
  Vec3 forward = z_axis;
  bool facing_doubtful = false;
  /// Whether its feet are surely flat in the reference.
  bool flat_footed = true;
  /// The height of the soles in the reference, along `up`.
  float floor = 0;

  Vec3 at(Slot joint) const { return places[joint]; }
  Vec3 up() const { return upright * y_axis; }
  bool is_real(Slot joint) const { return joint != absent && joint < rig.size(); }
  bool in_body(Slot joint) const { return joint == body.hips || holders[joint] != absent; }
  /// The mean from hip to ankle.
  float leg_length() const;
  /// The point between the hip joints.
  Vec3 pelvis(std::span<const Vec3> joint_places) const;

  Vec3 place_in(const ModelPose& pose, Slot joint) const;
  Quat turn_in(const ModelPose& pose, Slot joint) const;
  /// The body's joints in a pose of the skeleton. Each bone of a limb points at the joint that ends
  /// it, even where that has slid or hangs elsewhere.
  BodyPose read(const ModelPose& pose) const;
  /// Places the body's joints from their turns and the place of the hips.
  void place_joints(BodyPose& pose) const;
};

/// Finds the frames of a humanoid whose limbs are complete, and its `upright` and `flat_footed`.
void survey_frames(Figure& figure);

/// For a figure that is not flat-footed, corrects the frames of its feet by how they lie when they
/// are lowest in these poses.
void level_feet(Figure& figure, std::span<const BodyPose> poses);

/// For a figure whose rest pose was made up: if its trunk has the proportions of `to`'s, gives it
/// the frames with which the bones of both point alike.
void share_trunk_frames(Figure& from, const Figure& to);

/// Turns a frame the short way, until its own `axis` lies along `way`.
Quat aim(Quat frame, Vec3 axis, Vec3 way);

/// A point of a rigid shape, and where it has been seen.
struct PointPair {
  Vec3 from{0};
  Vec3 to{0};
};
/// Returns the rotation that best lays the shape on what was seen, wherever that is. It improves on
/// `start`, and keeps to that about any axis that the points do not settle.
Quat fit_rotation(std::span<const PointPair> pairs, Quat start);

/// The height that a tenth of these are under.
inline float low_level(std::vector<float> heights) {
  return detail::quantile(std::move(heights), 0.1F);
}

/// The turn about Y from the way that one figure faces to the way that another does.
Quat facing_between(const Figure& from, const Figure& to);

}  // namespace sinew::retarget
