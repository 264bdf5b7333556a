#pragma once

#include "motion/repertoire_data.hpp"
#include "sinew/motion/animator_state.hpp"

/// From the state of an animator's layers to recipes, and from those to poses.
namespace sinew::detail {

/// Where layer 0 is silent it shows the direct blend, as that will be `ahead` seconds from now.
void write_recipe(const RepertoireData& repertoire, size_t layer, const ChannelState& state,
                  std::span<const DirectPlay> direct, float ahead, LayerRecipe& recipe);

/// Makes the pose that the last step ended in. Its cross-fades note which way round they went, so
/// each step that has one needs this call.
void make_shown_pose(const RepertoireData& repertoire, AnimatorState& state, LocalPose& pose);

/// Makes the pose of a recipe, and changes no state.
void make_pose(const RepertoireData& repertoire, const AnimatorState& state,
               const PoseRecipe& recipe, LocalPose& pose);

/// Returns the samples of a recipe that is just one blend of clips.
std::optional<std::span<const ClipSample>> as_one_blend(const PoseRecipe& recipe);

/// Whether restored samples can be played.
bool are_possible(const RepertoireData& repertoire, std::span<const ClipSample> samples);

}  // namespace sinew::detail
