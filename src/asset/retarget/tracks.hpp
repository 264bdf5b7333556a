#pragma once

#include "asset/retarget/followers.hpp"

/// From poses, frame by frame, to the tracks of a take.
namespace sinew::retarget {

/// The even times at which a take is retargeted: as many as its densest track has keys, and at
/// least 30 a second.
std::vector<float> frame_times(const Take& take);
/// How many of those times a take of few frames a second gets for each, so that its frames are
/// among them.
size_t keys_per_frame(const Take& take);

/// The local rotation that turns a joint so far from the reference pose, under a parent's matrix.
Quat local_rotation(const Rig& rig, Slot joint, const Affine& above, Quat turn, Vec3 scale);

class TrackBuilder {
 public:
  /// It is to get a pose for each of `times`, in order.
  TrackBuilder(const Skeleton& skeleton, std::vector<float> times);

  void add(const LocalPose& pose);
  /// A track that holds still has one key, and none if it is at rest.
  std::vector<JointTracks> finish() &&;

 private:
  const Skeleton& skeleton_;
  std::vector<float> times_;
  size_t added_ = 0;
  std::vector<JointTracks> tracks_;
};

/// Poses a humanoid's skeleton as its body is posed, whatever its tree.
class BodyWriter {
 public:
  /// The `extras` are no part of the body, but have turns of their own.
  BodyWriter(const Figure& figure, std::span<const Follower> followers,
             std::span<const Slot> extras);

  /// Joints that have no part in that stay as they are in `local`.
  LocalPose write(BodyPose pose, LocalPose local) const;

 private:
  enum class Control { none, turned, placed };

  const Figure& figure_;
  std::span<const Follower> followers_;
  std::span<const Slot> extras_;
  std::vector<Control> controls_;
};

}  // namespace sinew::retarget
