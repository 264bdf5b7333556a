#pragma once

#include <array>

#include "runtime/pose_group.hpp"

namespace sinew::detail {

/// A thread's working memory, which all the animators, actors and crowds that it steps share. It
/// stays in the cache, and keeps each of them small. It grows to the largest skeleton that it has
/// served, and lasts as long as the thread, so it does not come from the host's allocator.
class Scratch {
 public:
  static Scratch& of_this_thread();

  /// The poses, by what they are for.
  enum class Use { incoming, layer, shown, earlier, next, next_after };
  /// Returns a pose of the skeleton's size, with any values.
  LocalPose& pose(Use use, const Skeleton& skeleton);
  /// These two have the room that `reserve_group` has made.
  ModelPose& model() { return model_; }
  GroupMemory& group() { return group_; }
  /// Plans a skin for one use, and makes room for groups with it.
  const SkinPlan& plan(const Skeleton& skeleton, std::span<const SkinEntry> skin);

  /// These grow it now, so that no step with this skeleton has to.
  void reserve_poses(const Skeleton& skeleton);
  /// Returns whether it had to grow, which moves the memory of any group.
  bool reserve_group(const Skeleton& skeleton, size_t skin_length) {
    if (skeleton.size() <= joints_ && skeleton.morphs().size() <= morphs_ &&
        skin_length <= entries_)
      return false;
    grow(skeleton, skin_length);
    return true;
  }

 private:
  void grow(const Skeleton& skeleton, size_t skin_length);

  /// What there is room for in a group.
  size_t joints_ = 0, morphs_ = 0, entries_ = 0;
  std::array<LocalPose, 6> poses_;
  ModelPose model_;
  GroupMemory group_;
  SkinPlan plan_;
};

/// While one of these lives, its thread does not use the host's allocator.
class DefaultAllocation {
 public:
  DefaultAllocation();
  ~DefaultAllocation();
  DefaultAllocation(const DefaultAllocation&) = delete;
  DefaultAllocation& operator=(const DefaultAllocation&) = delete;
};

}  // namespace sinew::detail
