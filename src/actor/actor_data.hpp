#pragma once

#include "actor/ragdoll/data.hpp"
#include "actor/solvers.hpp"

/// An actor's description as it is played: every name is an index.
namespace sinew::detail {

/// Stands for the last level of detail of something that no level leaves out.
inline constexpr float every_level = 1e6F;

/// Returns how much shows at a level of something whose last level is `until`.
inline float share_at(float level, float until) {
  return std::clamp(until + 1 - level, 0.0F, 1.0F);
}

struct ConstraintData {
  Solver solver;
  ConstraintState start;
  /// The attachment that is its target.
  std::optional<size_t> target;
  bool needs_target = true;
  /// Whether it goes on while the ragdoll is down, as springs do.
  bool is_passive = false;
  /// The animator's curve that multiplies its weight.
  std::optional<size_t> curve;
  /// The joints that it writes, and all that it reads or writes.
  std::vector<size_t> writes;
  std::vector<size_t> joints;
  /// The last level of detail that has it.
  float until = every_level;
};

struct AttachmentData {
  std::string name;
  size_t joint = 0;
  std::optional<SurfacePoint> surface;
  Transform offset;
  /// Its place among the actor's `animated_frames`, if it follows the clips alone.
  std::optional<size_t> animated_frame;
  bool exact = false;
  /// The joints that carry it.
  std::vector<size_t> joints;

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

/// The joints that some levels of detail pose.
struct JointSet {
  /// It has a share of 1 for each joint that is left out, if any is.
  std::optional<JointMask> frozen;
  /// In its skin, the entries of those joints hang from the nearest joint that is kept.
  SkinPlan plan;
  /// Those of the description's `corrected` channels that are not frozen.
  std::vector<uint32_t> corrected;
};

struct LevelData {
  float distance = 0;
  uint32_t period = 1;
  /// An index among the description's `joint_sets`.
  size_t joints = 0;
  /// An estimate of a step's cost, in joints that are sampled and skinned.
  float work = 0;
};

/// The joints that grounding writes, for an actor that locomotion moves.
struct GroundedJoints {
  std::vector<size_t> turned;
  std::vector<size_t> shifted;
};

struct ActorData {
  const Skeleton& skeleton() const { return character->skeleton; }
  const JointSet& joints_at(size_t level) const { return joint_sets[levels[level].joints]; }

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
  /// The channels of a local pose that constraints can write, in order, and the last joint whose
  /// translation is among them.
  std::vector<uint32_t> corrected;
  std::optional<size_t> last_shifted;
  GroundedJoints grounded;
  /// The number of morphs if it has expressions, and otherwise 0.
  size_t expression_morphs = 0;

  /// The joints that are read just after the clips are sampled, and at the end of a step.
  std::vector<size_t> early_joints;
  std::vector<size_t> late_joints;

  /// The first is the whole actor.
  std::vector<LevelData> levels;
  std::vector<JointSet> joint_sets;
  LocalPose frozen_pose;
  /// The last level that has each of the animator's layers, and the expressions.
  std::vector<float> layers_until;
  float expressions_until = every_level;
  /// The last level at which grounding places the feet.
  float grounding_until = every_level;
  /// The last level that has any constraint.
  float constraints_until = -1;

  /// It is null if the actor has none.
  std::shared_ptr<const RagdollData> ragdoll;

  /// Tells its snapshots from those of another description.
  uint64_t identity = 0;
};

/// Makes a description, as `ActorDescription::make` does.
Result<ActorDescription> describe_actor(std::shared_ptr<const Character> character,
                                        Repertoire repertoire, const ActorOptions& options,
                                        GroundedJoints grounded);
/// Adds the channels that a stage can write to those that the description's actors keep.
void add_corrections(ActorData& actor, std::span<const size_t> turned,
                     std::span<const size_t> shifted, std::span<const size_t> morphs = {});
/// Resolves a constraint's names, and adds it. Throws `Error` with the cause.
void add_constraint(ActorData& actor, const Constraint& constraint);
/// Adds the levels of detail to a description that has all else. Throws likewise.
void add_levels(ActorData& actor, std::span<const DetailLevel> levels);

}  // namespace sinew::detail
