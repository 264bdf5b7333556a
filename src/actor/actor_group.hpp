#pragma once

#include "actor/actor_data.hpp"
#include "runtime/scratch.hpp"

/// The pipeline from the sampled pose on, for groups of actors of one description.
namespace sinew::detail {

/// Where the feet of actors find the ground.
struct Grounds {
  const GroundQuery* one = nullptr;
  /// If both are there, this is asked.
  const GroundBatchQuery* many = nullptr;
  /// Whether a constraint's own target comes before those.
  bool after_target = false;
};

/// An actor in a lane.
struct GroupMember {
  ActorState* state;
  /// What a `GroundProbe` calls it.
  size_t index = 0;
  Affine* palette = nullptr;
};

/// Some actors with their poses.
struct ActorGroup {
  const ActorData& data;
  PoseGroup& poses;
  std::span<const GroupMember> members;

  /// Returns a model pose that has those joints of one lane, and its morphs. It is good until the
  /// thread's next call.
  const ModelPose& read(size_t lane, std::span<const size_t> joints) const;
};

/// Makes the feet and springs that an actor's level of detail leaves out start afresh.
void restart_left_out(ActorState& actor);
/// Returns whether any of those constraints would change an actor's pose. The feet and springs
/// among them that would not are made to start afresh.
bool prepare_constraints(ActorState& actor, std::span<const uint32_t> constraints);
/// Solves constraints in turn, and keeps each actor's corrections.
void constrain(const ActorGroup& group, std::span<const uint32_t> constraints,
               const Grounds& grounds);

/// The stages that a `Grouper` runs, besides the constraints.
struct GroupStages {
  /// It comes first, and keeps its own corrections.
  const std::function<void(const ActorGroup&)>* grounding = nullptr;
  bool animated_frames = false;
  bool finish = false;
  bool palettes = false;
  Grounds grounds;
};

/// Sorts actors into groups on one thread, and runs each group as it fills.
class Grouper {
 public:
  explicit Grouper(const GroupStages& stages);
  Grouper(const Grouper&) = delete;
  Grouper& operator=(const Grouper&) = delete;

  /// Has an actor posed, with those of its constraints. The list must outlast the grouper, and only
  /// actors that are given the very same one share a group.
  void add(const GroupMember& member, std::span<const uint32_t> constraints);
  /// Runs the groups that are not yet full.
  void flush();

  /// The end of all the palettes, up to which they may be fetched ahead.
  const Affine* palettes_end = nullptr;

 private:
  struct Bucket {
    /// It stands for the description too.
    const SkinPlan* plan = nullptr;
    std::span<const uint32_t> constraints;
    LaneList<GroupMember> members;
  };
  void run(Bucket& bucket);
  void run(const Bucket& bucket, std::span<const GroupMember> members);

  GroupStages stages_;
  size_t capacity_;
  std::array<Bucket, 12> buckets_;
  /// It is kept from group to group, since most of a pose is then at rest already.
  std::optional<PoseGroup> poses_;
};

}  // namespace sinew::detail
