#pragma once

#include "actor/solvers.hpp"

/// An actor's description as it is played: every name is an index.
namespace sinew::detail {

struct ConstraintData {
  Solver solver;
  ConstraintState start;
  /// The attachment that is its target.
  std::optional<size_t> target;
};

struct AttachmentData {
  std::string name;
  size_t joint = 0;
  std::optional<SurfacePoint> surface;
  Transform offset;
  /// Its place among the actor's `animated_frames`, if it follows the clips alone.
  std::optional<size_t> animated_frame;

  /// In model space.
  Transform frame(const ModelPose& pose) const {
    const Transform base =
        surface ? evaluate(*surface, pose).transform() : joint_frame(pose, joint);
    return {base.translation + base.rotation * offset.translation, base.rotation * offset.rotation,
            offset.scale};
  }
};

struct HitVolumeData {
  std::string name;
  JointVolume shape;
  std::optional<MoveId> during;
  Window window;
};

struct ActorData {
  std::shared_ptr<const Character> character;
  Repertoire repertoire;
  bool apply_root_motion = true;
  std::vector<AttachmentData> attachments;
  size_t animated_frames = 0;
  std::vector<HitVolumeData> volumes;
  std::vector<ConstraintData> constraints;
  /// One for each constraint.
  std::vector<Footprint> footprints;
  std::vector<uint32_t> order;
  size_t feet = 0;
  /// For each tip of a spring bone, whether it is kept in the world, and not in a joint's space.
  std::vector<bool> tips_in_world;
  /// Tells its snapshots from those of another description.
  uint64_t identity = 0;
};

/// Resolves a constraint's names, and adds it. Throws `Error` with the cause.
void add_constraint(ActorData& actor, const Constraint& constraint);

}  // namespace sinew::detail
