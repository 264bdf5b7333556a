#pragma once

#include <array>

#include "sinew/runtime/batch.hpp"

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
  ModelPose& model() { return model_; }
  void run(const BatchJob& job, Flavour flavour);

  /// These grow it now, so that no step with this skeleton has to.
  void reserve_poses(const Skeleton& skeleton);
  void reserve_batch(const Skeleton& skeleton, size_t skin_length);

 private:
  std::array<LocalPose, 6> poses_;
  ModelPose model_;
  Batch batch_;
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
