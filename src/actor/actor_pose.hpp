#pragma once

#include "motion/pose_recipe.hpp"
#include "runtime/archive.hpp"
#include "runtime/pose_group.hpp"
#include "sinew/constraints/poser.hpp"
#include "sinew/motion/animator.hpp"

namespace sinew::detail {

struct ActorData;

/// An actor's last two poses.
///
/// A pose is kept as what it is made from: a recipe, what expressions add, and the few channels
/// that constraints have corrected. A group goes from that straight to the palette. The pose itself
/// is worked out only if somebody asks for it, and has the same bits either way.
class ActorPose {
 public:
  /// It frees the animator's own pose.
  ActorPose(const ActorData& data, Animator& animator);

  /// Advances the animator. The pose is held until `take` is called.
  void advance(Animator& animator, float seconds, float unscaled_seconds);
  /// Takes the animator's pose at a level of detail. `morphs` is empty, or is added to its morphs.
  void take(Animator& animator, float level, std::span<const float> morphs);

  bool is_held() const { return held_; }
  /// Returns the seconds from the pose before to this one.
  float interval() const { return interval_; }
  /// Returns the plan for this pose's palette.
  const SkinPlan& plan() const;

  const LocalPose& local() const { return pose_of(present()); }
  const LocalPose& before() const { return pose_of(frames_[1 - present_]); }
  const ModelPose& model() const;

  // ---- In a group. `load` comes before the group's `gather`, and `load_corrections` after it.

  void load(PoseGroup& group, size_t lane) const;
  void load_corrections(PoseGroup& group, size_t lane) const;
  /// Keeps the channels that constraints may have changed in a lane.
  void keep_corrections(const PoseGroup& group, size_t lane);
  /// Returns this pose as a group of one, which works in place. Call its `finish` afterwards.
  PoseGroup alone();

  /// The attachments' frames in model space, which a group leaves here so that reading them needs
  /// no pose. Each change of the pose empties it.
  std::span<const Transform> attachments() const {
    return {attachments_.data(), attachments_known_ ? attachments_.size() : 0};
  }
  std::span<Transform> overwrite_attachments() {
    attachments_known_ = true;
    return attachments_;
  }

  // ---- For the host to change.

  LocalPose& edit_local();
  Poser poser();

  /// Sets how much of one of the animator's layers shows.
  static void set_share(Animator& animator, size_t layer, float share) {
    animator.state_.channels[layer].share = share;
  }
  /// Returns what the animator's whole body plays, for locomotion.
  static ChannelState& body_of(Animator& animator) { return animator.state_.channels[0]; }
  /// Asks the cache for what the next `advance` uses.
  static void prefetch_animator(const Animator& animator);
  /// Ask it for what the next `take` writes, and for what the corrections after that do.
  void prefetch_frame() const { prefetch(&frames_[1 - present_]); }
  void prefetch_corrections() const;
  /// Returns where the fields end that a step uses even when it holds the pose.
  const void* first_rarely_used() const { return &attachments_; }

  void transfer(Archive& archive);

 private:
  struct Frame {
    /// Whether `pose` is state of its own. That takes a cross-fade or an inertialization, whose
    /// state moves on, a recipe too long for here, or an edit by the host.
    bool whole = false;
    bool has_morphs = false;
    bool corrected = false;
    float level = 0;
    uint32_t blend_count = 0;
    uint32_t sample_count = 0;
    Cached<LocalPose> pose;
    std::array<BlendRecipe, 4> blends{};
    std::array<ClipSample, 8> samples{};

    RecipeView recipe() const {
      return {{blends.data(), blend_count}, {samples.data(), sample_count}};
    }
  };
  const Frame& present() const { return frames_[present_]; }
  /// Returns the channels that a frame's corrections are of.
  std::span<const uint32_t> channels_of(const Frame& frame) const;
  /// Return a frame's part of `numbers_`.
  std::span<float> corrections_of(const Frame& frame) const;
  std::span<float> morphs_of(const Frame& frame) const;

  const LocalPose& pose_of(const Frame& frame) const;
  void make(const Frame& frame, LocalPose& pose) const;
  void forget_results();

  const ActorData* data_;
  uint32_t present_ = 0;
  bool held_ = false;
  bool attachments_known_ = false;
  /// The seconds since the last `take`.
  float age_ = 0;
  float interval_ = 0;
  Cached<ModelPose> model_;
  /// For each frame, its corrections and then what it adds to the morphs.
  Vector<float> numbers_;
  Vector<Transform> attachments_;
  std::array<Frame, 2> frames_;
};

}  // namespace sinew::detail
