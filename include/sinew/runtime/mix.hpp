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
  /// Does the same for a moment near that of the last `apply`, and remembers nothing of it.
  void replay(LocalPose& pose, const LocalPose& to, float weight) const;

 private:
  friend class detail::Archive;
  void transfer(detail::Archive& archive);

  /// Each joint's turn from one pose to the other at the last step, the way round that it was
  /// blended. Only its rough direction matters, so a component takes a byte.
  detail::Vector<int8_t> last_;
  uint32_t joint_count_;
  bool started_ = false;
};

/// Inertialization. Where the motion switches, it measures how the old one differs from the new in
/// pose and in velocity, and adds that difference to the new one while it dies away.
class Inertia {
 public:
  explicit Inertia(const Skeleton& skeleton);

  /// The poses around a switch of motion, from which the difference in velocity is measured.
  struct Switch {
    /// The poses that were shown at the switch, and `seconds_before` it. That is negative for a
    /// pose that would have been shown after it.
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
  SINEW_INLINE void advance(float seconds) { elapsed_ += seconds; }
  SINEW_INLINE bool active() const { return elapsed_ < seconds_; }

  /// Adds what is left of the difference to a pose of the new motion.
  void apply(LocalPose& pose) const { apply(pose, remainder()); }

  /// What is left of the difference at one moment.
  struct Remainder {
    /// The fraction of the difference in pose.
    float share = 0;
    /// The seconds' worth of the difference in velocity.
    float seconds = 0;
    bool operator==(const Remainder&) const = default;
  };
  Remainder remainder() const;
  /// Adds what was left at any moment since `start`.
  void apply(LocalPose& pose, Remainder left) const;

 private:
  friend class detail::Archive;
  void transfer(detail::Archive& archive);

  /// For each channel of a pose, with three planes of rotations in place of four.
  detail::AlignedFloats differences_;
  /// Likewise, as the upper halves of floats: no eye sees 0.2% of a difference in velocity.
  detail::Vector<uint16_t> rates_;
  uint32_t joint_count_;
  uint32_t morph_count_;
  float seconds_ = 0;
  float elapsed_ = 0;
};

}  // namespace sinew
