#include "motion/pose_recipe.hpp"

#include <algorithm>
#include <numeric>

#include "motion/channel.hpp"
#include "runtime/kernels/kernels.hpp"
#include "runtime/scratch.hpp"

namespace sinew::detail {
namespace {

void lay_rotations(const RepertoireData& data, const BlendRecipe& blend, float* under,
                   float* over) {
  const LayerData& layer = data.layers[blend.layer];
  if (!layer.model_space.empty())
    keep_in_model_space(layer.model_space, layer.mask, blend.weight, under, over);
  RotationLayer rotations{nullptr, over, data.skeleton.size(), layer.mask, blend.weight};
  rotations.under = under;
  const Kernels& exact = kernels(Flavour::exact);
  layer.additive ? exact.add_rotations(rotations)
                 : exact.overlay_rotations(rotations, data.guides[layer.guide]);
}

/// `cross_fade` takes a layer's index, its outgoing pose, its incoming pose and their weight.
template <class Fade>
void follow(const RepertoireData& data, const RecipeView& recipe, LocalPose& pose,
            Fade cross_fade) {
  const auto scratch = [&](Scratch::Use use) -> LocalPose& {
    return Scratch::of_this_thread().pose(use, data.skeleton);
  };
  const ClipSample* samples = recipe.samples.data();
  const auto sample_next = [&](const BlendRecipe& blend, LocalPose& out) {
    sample_blend(data.skeleton, data.clips, {{samples, blend.count}, data.guides[blend.guide]},
                 out);
    samples += blend.count;
  };
  for (size_t b = 0; b < recipe.blends.size(); ++b) {
    const BlendRecipe& first = recipe.blends[b];
    LocalPose& own = b == 0 ? pose : scratch(Scratch::Use::layer);
    sample_next(first, own);
    if (b + 1 < recipe.blends.size() && recipe.blends[b + 1].layer == first.layer) {
      LocalPose& incoming = scratch(Scratch::Use::incoming);
      sample_next(recipe.blends[++b], incoming);
      cross_fade(first.layer, own, incoming, recipe.blends[b].weight);
    }
    if (&own == &pose) continue;
    const LayerData& layer = data.layers[first.layer];
    lay_rotations(data, first, PoseLayout::channels(pose).data(), PoseLayout::channels(own).data());
    if (!layer.turns_only)
      kernels(Flavour::exact)
          .add_linear(pose, own, layer.additive ? data.skeleton.rest_pose() : pose, layer.mask,
                      first.weight);
  }
}

/// Adds the blends of one layer to a recipe.
class LayerWriter {
 public:
  LayerWriter(const RepertoireData& repertoire, size_t layer, std::span<const DirectPlay> direct,
              float ahead, PoseRecipe& recipe)
      : repertoire_(repertoire),
        layer_(static_cast<uint16_t>(layer)),
        direct_(direct),
        ahead_(ahead),
        recipe_(recipe) {}

  void begin_blend(float weight) {
    recipe_.blends[recipe_.blend_count++] = {layer_, 0, Guides::none, weight};
  }

  /// Adds a voice's clips to the last blend. On layer 0, a silent voice has all the direct clips.
  void add(const Voice& voice, float weight) {
    if (!voice.move) {
      for (const bool cross_fading : {false, true}) add_direct(cross_fading);
      blend().guide = repertoire_.direct_guides[2];
      return;
    }
    ClipSample* const first = recipe_.samples.data() + recipe_.sample_count;
    count(static_cast<uint32_t>(add_samples(repertoire_, voice, weight, first) - first));
    blend().guide = repertoire_.moves[*voice.move].guide;
  }

  /// Adds the direct blend, with its two sets of clips cross-faded if both have weight.
  void add_direct_blend() {
    std::array<float, 2> totals{};
    for (size_t d = 0; d < direct_.size(); ++d)
      totals[repertoire_.direct[d].cross_fades ? 1 : 0] += std::max(direct_[d].weight, 0.0F);
    begin_blend(1);
    if (totals[0] > 0) add_direct(false);
    if (totals[0] > 0 && totals[1] > 0) begin_blend(totals[1] / (totals[0] + totals[1]));
    if (totals[1] > 0) add_direct(true);
  }

 private:
  BlendRecipe& blend() { return recipe_.blends[recipe_.blend_count - 1]; }
  void count(uint32_t samples) {
    blend().count += samples;
    recipe_.sample_count += samples;
  }

  void add_direct(bool cross_fading) {
    for (size_t d = 0; d < direct_.size(); ++d) {
      const auto& [time, rate, share, alternative] = direct_[d];
      const RepertoireData::Direct& clip = repertoire_.direct[d];
      if (!(share > 0) || clip.cross_fades != cross_fading) continue;
      recipe_.samples[recipe_.sample_count] = {clip.clips[alternative],
                                               clip.within(time + rate * ahead_), share};
      count(1);
    }
    blend().guide = repertoire_.direct_guides[cross_fading ? 1 : 0];
  }

  const RepertoireData& repertoire_;
  uint16_t layer_;
  std::span<const DirectPlay> direct_;
  float ahead_;
  PoseRecipe& recipe_;
};

}  // namespace

PoseRecipe make_recipe(const RepertoireData& repertoire) {
  std::vector<size_t> max_clips(repertoire.layers.size());
  max_clips[0] = repertoire.direct.size();
  for (const MoveData& move : repertoire.moves)
    max_clips[move.layer] = std::max(max_clips[move.layer], move.samples.size());
  PoseRecipe recipe;
  recipe.blends.resize(2 * max_clips.size());
  recipe.samples.resize(2 * std::accumulate(max_clips.begin(), max_clips.end(), size_t{0}));
  return recipe;
}

void write_recipe(const RepertoireData& repertoire, size_t layer, const ChannelState& state,
                  std::span<const DirectPlay> direct, float ahead, float uncancelled,
                  PoseRecipe& recipe) {
  if (layer == 0) recipe.blend_count = recipe.sample_count = 0;
  const float weight = state.mixes ? incoming_weight(state) : 1;
  // On the layers above the first, a silent voice lets what is under them show.
  const bool leaves = layer > 0 && !state.in.move;
  const bool enters = layer > 0 && !state.out.move;
  const float cover = layer == 0 ? 1
                                 : state.weight.value * state.share * uncancelled *
                                       (leaves ? 1 - weight : 1) * (enters ? weight : 1);
  if (!(cover > 0) || (leaves && enters)) return;
  LayerWriter writer(repertoire, layer, direct, ahead, recipe);
  if (weight == 1 && !state.in.move) return writer.add_direct_blend();
  writer.begin_blend(cover);
  if (weight == 1 || leaves || enters) return writer.add(leaves ? state.out : state.in, 1);
  const bool apart = state.may_flip || !state.in.move || !state.out.move;
  writer.add(state.out, apart ? 1 : 1 - weight);
  if (apart) writer.begin_blend(weight);
  writer.add(state.in, apart ? 1 : weight);
}

void make_shown_pose(const RepertoireData& repertoire, AnimatorState& state, LocalPose& pose) {
  follow(repertoire, view_of(state.shown), pose,
         [&](size_t layer, LocalPose& from, const LocalPose& to, float weight) {
           state.fades[layer].apply(from, to, weight);
         });
  state.inertia.apply(pose, state.shown.inertia);
}

void make_pose(const RepertoireData& repertoire, const AnimatorState& state,
               const PoseRecipe& recipe, LocalPose& pose) {
  follow(repertoire, view_of(recipe), pose,
         [&](size_t layer, LocalPose& from, const LocalPose& to, float weight) {
           state.fades[layer].replay(from, to, weight);
         });
  state.inertia.apply(pose, recipe.inertia);
}

void make_pose(const RepertoireData& repertoire, const RecipeView& recipe, LocalPose& pose) {
  follow(repertoire, recipe, pose, [](size_t, LocalPose&, const LocalPose&, float) {});
}

bool load_pose(const RepertoireData& repertoire, const RecipeView& recipe, PoseGroup& group,
               size_t lane) {
  for (const BlendRecipe& blend : recipe.blends.subspan(1)) {
    if (!repertoire.layers[blend.layer].turns_only) return false;
  }
  const ClipSample* samples = recipe.samples.data();
  const auto next = [&](const BlendRecipe& blend) {
    return Blend{{std::exchange(samples, samples + blend.count), blend.count},
                 repertoire.guides[blend.guide]};
  };
  group.sample(lane, repertoire.clips, next(recipe.blends[0]), Flavour::exact);
  for (const BlendRecipe& blend : recipe.blends.subspan(1)) {
    float* const over = PoseLayout::channels(Scratch::of_this_thread().pose(Scratch::Use::layer,
                                                                            repertoire.skeleton))
                            .data();
    kernels(Flavour::exact)
        .sample(repertoire.skeleton, repertoire.clips, next(blend), {over, nullptr, 0});
    lay_rotations(repertoire, blend, group.loaded_rotations(lane), over);
  }
  return true;
}

bool is_possible(const RepertoireData& repertoire, const RecipeView& recipe) {
  size_t samples = 0;
  for (const BlendRecipe& blend : recipe.blends) {
    if (blend.layer >= repertoire.layers.size() || blend.guide > repertoire.guides.size() ||
        blend.count > recipe.samples.size())
      return false;
    samples += blend.count;
  }
  return !recipe.blends.empty() && samples == recipe.samples.size() &&
         std::all_of(recipe.samples.begin(), recipe.samples.end(), [&](const ClipSample& sample) {
           return sample.clip < repertoire.clips.size();
         });
}

}  // namespace sinew::detail
