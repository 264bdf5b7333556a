#include "motion/pose_recipe.hpp"

#include <algorithm>

#include "motion/channel.hpp"
#include "runtime/scratch.hpp"
#include "sinew/runtime/sample.hpp"

namespace sinew::detail {
namespace {

/// `cross_fade` takes a layer's index, its outgoing pose, its incoming pose and their weight.
template <class Fade>
void follow(const RepertoireData& data, const PoseRecipe& recipe, const Inertia& inertia,
            LocalPose& pose, Fade cross_fade) {
  const auto scratch = [&](Scratch::Use use) -> LocalPose& {
    return Scratch::of_this_thread().pose(use, data.skeleton);
  };
  const auto sample_layer = [&](size_t l, LocalPose& out) {
    const LayerRecipe& layer = recipe.layers[l];
    const std::span samples(layer.samples.data(), layer.count);
    if (!(layer.fade < 1)) return sample(data.skeleton, data.clips, samples, out);
    LocalPose& incoming = scratch(Scratch::Use::incoming);
    sample(data.skeleton, data.clips, samples.first(layer.outgoing), out);
    sample(data.skeleton, data.clips, samples.subspan(layer.outgoing), incoming);
    cross_fade(l, out, incoming, layer.fade);
  };
  sample_layer(0, pose);
  for (size_t l = 1; l < recipe.layers.size(); ++l) {
    const float cover = recipe.layers[l].cover;
    if (!(cover > 0)) continue;
    LocalPose& over = scratch(Scratch::Use::layer);
    sample_layer(l, over);
    const LayerData& layer = data.layers[l];
    layer.additive ? add(data.skeleton, pose, over, layer.mask, cover)
                   : overlay(pose, over, layer.mask, cover);
  }
  inertia.apply(pose, recipe.inertia);
}

}  // namespace

void write_recipe(const RepertoireData& repertoire, size_t layer, const ChannelState& state,
                  std::span<const DirectPlay> direct, float ahead, LayerRecipe& recipe) {
  recipe.cover = layer == 0 ? 1 : state.weight.value;
  recipe.fade = 1;
  recipe.outgoing = recipe.count = 0;
  if (!(recipe.cover > 0)) return;
  ClipSample* const first = recipe.samples.data();
  // Returns the weight of the clips that it added.
  const auto add_direct = [&](bool cross_fading, float weight) {
    float total = 0;
    for (size_t d = 0; d < direct.size(); ++d) {
      const auto& [time, rate, share] = direct[d];
      const RepertoireData::Direct& clip = repertoire.direct[d];
      if (!(share > 0) || clip.cross_fades != cross_fading) continue;
      first[recipe.count++] = {clip.sample.looped, clip.within(time + rate * ahead),
                               share * weight};
      total += share;
    }
    return total;
  };
  const auto add = [&](const Voice& voice, float weight) {
    recipe.count =
        static_cast<uint32_t>(add_samples(repertoire, voice, weight, first + recipe.count) - first);
    if (layer > 0 || voice.move) return;
    for (const bool cross_fading : {false, true}) add_direct(cross_fading, weight);
  };
  const float weight = state.mixes ? incoming_weight(state) : 1;
  // On the layers above the first, a silent voice lets what is under them show.
  if (layer > 0 && !state.in.move) {
    recipe.cover *= state.out.move ? 1 - weight : 0;
    if (recipe.cover > 0) add(state.out, 1);
  } else if (weight == 1 && !state.in.move) {
    const float under = add_direct(false, 1);
    const uint32_t outgoing = recipe.count;
    const float over = add_direct(true, 1);
    if (under > 0 && over > 0) {
      recipe.outgoing = outgoing;
      recipe.fade = over / (under + over);
    }
  } else if (weight == 1 || (layer > 0 && !state.out.move)) {
    recipe.cover *= weight;
    add(state.in, 1);
  } else if (state.may_flip) {
    add(state.out, 1);
    recipe.outgoing = recipe.count;
    add(state.in, 1);
    recipe.fade = weight;
  } else {
    add(state.out, 1 - weight);
    add(state.in, weight);
  }
}

void make_shown_pose(const RepertoireData& repertoire, AnimatorState& state, LocalPose& pose) {
  follow(repertoire, state.shown, state.inertia, pose,
         [&](size_t layer, LocalPose& from, const LocalPose& to, float weight) {
           state.fades[layer].apply(from, to, weight);
         });
}

void make_pose(const RepertoireData& repertoire, const AnimatorState& state,
               const PoseRecipe& recipe, LocalPose& pose) {
  follow(repertoire, recipe, state.inertia, pose,
         [&](size_t layer, LocalPose& from, const LocalPose& to, float weight) {
           state.fades[layer].replay(from, to, weight);
         });
}

std::optional<std::span<const ClipSample>> as_one_blend(const PoseRecipe& recipe) {
  const LayerRecipe& base = recipe.layers[0];
  const bool covered = std::any_of(recipe.layers.begin() + 1, recipe.layers.end(),
                                   [](const LayerRecipe& layer) { return layer.cover > 0; });
  if (covered || base.fade < 1 || recipe.inertia != Inertia::Remainder{}) return std::nullopt;
  return std::span(base.samples.data(), base.count);
}

bool are_possible(const RepertoireData& repertoire, std::span<const ClipSample> samples) {
  return std::all_of(samples.begin(), samples.end(), [&](const ClipSample& sample) {
    return sample.clip < repertoire.clips.size();
  });
}

}  // namespace sinew::detail
