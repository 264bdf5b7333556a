#pragma once

#include "asset/retarget/humanoid.hpp"

namespace sinew::retarget {

/// A rig, with a pose to measure it in and what each of its joints means there.
///
/// Each joint's *frame* is the turn that would take its part of a standard figure to where that
/// part is in the reference pose. The standard figure faces +Z in a T pose, with its palms down.
/// Two rigs strike the same pose when their frames agree, whatever their joints' own axes are.
struct Figure {
  /// The reference is the pose that the mesh was bound in or, with no skin, the rest pose.
  Figure(const Skeleton& rig, const Model& model, Humanoid found);

  const Skeleton& skeleton;
  Humanoid body;
  LocalPose local;
  ModelPose reference;
  std::vector<Quat> rotations;
  std::vector<Quat> frames;
  /// Of the whole body.
  Quat upright = no_rotation;
  /// Whether its feet are surely flat in the reference.
  bool flat_footed = true;
  /// The height of the soles in the reference, along `up`.
  float floor = 0;

  Vec3 at(Slot joint) const { return reference.joints[joint].translation(); }
  Vec3 up() const { return upright * y_axis; }
  /// The mean from hip to ankle.
  float leg_length() const;
  /// Turns a foot's frame, and its toes', so that `way` in the reference counts as up.
  void level_foot(size_t side, Vec3 way);
};

}  // namespace sinew::retarget
