#pragma once

#include "motion/repertoire_data.hpp"
#include "runtime/pose_group.hpp"
#include "sinew/motion/animator_state.hpp"

/// From the state of an animator's layers to recipes, and from those to poses.
namespace sinew::detail {

/// The parts of a recipe that are in use, wherever they are kept.
struct RecipeView {
  std::span<const BlendRecipe> blends;
  std::span<const ClipSample> samples;

  /// Whether a layer has two blends, and so needs the state of a `CrossFade`.
  bool cross_fades() const {
    for (size_t b = 1; b < blends.size(); ++b) {
      if (blends[b].layer == blends[b - 1].layer) return true;
    }
    return false;
  }
};

inline RecipeView view_of(const PoseRecipe& recipe) {
  return {{recipe.blends.data(), recipe.blend_count}, {recipe.samples.data(), recipe.sample_count}};
}

/// Returns an empty recipe with room for any pose of the repertoire.
PoseRecipe make_recipe(const RepertoireData& repertoire);

/// Adds what a layer shows to a recipe, or starts it afresh for layer 0. Where that is silent it
/// shows the direct blend, as it will be `ahead` seconds from now. `uncancelled` is what
/// `uncancelled_share` gives.
void write_recipe(const RepertoireData& repertoire, size_t layer, const ChannelState& state,
                  std::span<const DirectPlay> direct, float ahead, float uncancelled,
                  PoseRecipe& recipe);

/// Makes the pose that the last step ended in. Its cross-fades note which way round they went.
void make_shown_pose(const RepertoireData& repertoire, AnimatorState& state, LocalPose& pose);
/// Makes the pose of one of a state's recipes, and changes nothing.
void make_pose(const RepertoireData& repertoire, const AnimatorState& state,
               const PoseRecipe& recipe, LocalPose& pose);
/// Makes the pose of a recipe that needs no state, since it has no cross-fade or inertialization.
void make_pose(const RepertoireData& repertoire, const RecipeView& recipe, LocalPose& pose);

/// Samples such a recipe straight into a lane of a group, with the same bits. Returns false, having
/// done nothing, if one of its layers changes more than rotations.
bool load_pose(const RepertoireData& repertoire, const RecipeView& recipe, PoseGroup& group,
               size_t lane);

/// Whether a restored recipe can be played.
bool is_possible(const RepertoireData& repertoire, const RecipeView& recipe);

}  // namespace sinew::detail
