#pragma once

#include "sinew/constraints/poser.hpp"
#include "sinew/motion/animator.hpp"

namespace sinew::detail {

/// An actor's poses of this step and the last. It is not part of the API.
///
/// A pose that is just a blend of clips is kept as that, and sampled when somebody asks for it.
/// Often nobody does: a batch goes from the blend straight to the palette.
class ActorPose {
 public:
  /// A blend of more clips than this is sampled at once.
  static constexpr size_t max_samples = 6;

  /// It refers to the animator's repertoire, and frees the animator's own pose.
  explicit ActorPose(Animator& animator);

  /// Advances the animator, and takes its pose.
  void advance(Animator& animator, float seconds);

  const LocalPose& local() const;
  const LocalPose& previous() const;
  const ModelPose& model() const;
  /// Returns the present pose as a blend, unless it is more than that or is in model space already.
  std::optional<std::span<const ClipSample>> unsampled_blend() const;

  /// Returns the present pose, for the caller to change.
  LocalPose& edit_local();
  Poser poser();
  /// Exchanges the memory of the model pose for other memory.
  void swap_model(ModelPose& other);

  /// These ask the cache for what the next `advance` reads, and for the pose that it may then
  /// write.
  static void prefetch_animator(const Animator& animator);
  void prefetch_next_pose() const;
  /// Asks the cache for the memory of the model pose.
  void prefetch_model() const;

  void transfer(Archive& archive);

 private:
  struct Step {
    /// Whether `pose` is state of its own, and not just the blend of the samples.
    bool kept = false;
    uint32_t count = 0;
    std::array<ClipSample, max_samples> samples{};
    Cached<LocalPose> pose;
  };
  const LocalPose& pose_of(const Step& step) const;
  LocalPose& keep();

  const RepertoireData* data_;
  uint32_t present_ = 0;
  std::array<Step, 2> steps_;
  Cached<ModelPose> model_;
};

}  // namespace sinew::detail
