#pragma once

#include "sinew/runtime/skeleton.hpp"
#include "sinew/runtime/snapshot.hpp"

/// Ways to lay one local pose over another, in place. All poses must be of one skeleton. These are
/// exact kernels, and allocate nothing.
namespace SINEW_EXPORT sinew {

/// How much of a layer each joint takes, from 0 to 1.
class JointMask {
 public:
  /// Gives every joint and morph the same share.
  JointMask(const Skeleton& skeleton, float share);

  /// Sets the share of a joint and of all that is under it.
  void set_branch(const Skeleton& skeleton, size_t joint, float share);
  void set_morphs(float share) { morphs_ = share; }

  std::span<const float> joints() const { return joints_; }
  float morphs() const { return morphs_; }

 private:
  detail::AlignedFloats joints_;
  float morphs_;
};

/// Moves each joint of `pose` toward `over`, the short way, by `weight` times its share.
void overlay(LocalPose& pose, const LocalPose& over, const JointMask& mask, float weight);

/// Adds so much of a pose of a clip from `make_additive`: rotations follow those of `pose`, and all
/// else adds its difference from the rest pose.
void add(const Skeleton& skeleton, LocalPose& pose, const LocalPose& difference,
         const JointMask& mask, float weight);

/// A blend of two moving poses. Taking the short way afresh at each step makes a joint jump when
/// the two come to be half a turn apart; this keeps to the way that it started on.
class CrossFade {
 public:
  explicit CrossFade(const Skeleton& skeleton);

  /// The next `apply` takes the short way.
  void restart() { started_ = false; }
  /// Moves `pose` toward `to` by `weight`.
  void apply(LocalPose& pose, const LocalPose& to, float weight);

 private:
  friend class detail::Archive;
  void transfer(detail::Archive& archive);

  /// The rotations of both poses at the last step, with the signs that they were blended with.
  detail::AlignedFloats last_;
  size_t joint_count_;
  bool started_ = false;
};

/// Inertialization. Where the motion switches, it measures how the old one differs from the new in
/// pose and in velocity, and adds that difference to the new one while it dies away.
class Inertia {
 public:
  explicit Inertia(const Skeleton& skeleton);

  /// The poses around a switch of motion, from which the difference in velocity is measured.
  struct Switch {
    /// The poses that were shown at the switch, and `seconds_before` it.
    const LocalPose& shown;
    const LocalPose& shown_before;
    float seconds_before;
    /// The poses of the new motion at the switch, and `seconds_after` it.
    const LocalPose& next;
    const LocalPose& next_after;
    float seconds_after;
  };
  /// Starts to smooth over a switch, for `seconds`. It replaces any earlier difference, which
  /// `shown` already includes.
  void start(const Switch& at, float seconds);
  void stop() { seconds_ = 0; }
  void advance(float seconds) { elapsed_ += seconds; }
  bool active() const { return elapsed_ < seconds_; }

  /// Adds what is left of the difference to a pose of the new motion.
  void apply(LocalPose& pose) const;

 private:
  friend class detail::Archive;
  void transfer(detail::Archive& archive);

  /// Each channel's difference, and then each one's rate.
  detail::AlignedFloats difference_;
  size_t joint_count_;
  size_t morph_count_;
  float seconds_ = 0;
  float elapsed_ = 0;
};

}  // namespace sinew
