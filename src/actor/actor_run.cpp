#include "actor/actor_run.hpp"

#include <algorithm>

#include "actor/actor_data.hpp"
#include "motion/repertoire_data.hpp"
#include "runtime/inside.hpp"
#include "runtime/prefetch.hpp"
#include "runtime/require.hpp"
#include "runtime/runs.hpp"

namespace sinew {
namespace detail {

void ActorRun::step(float seconds, const GroundQuery& ground) {
  for (size_t a = 0; a < actors_.size(); ++a) {
    if (a + 2 < actors_.size()) prefetch(&actors_[a + 2]);
    if (a + 1 < actors_.size()) prefetch_state(actors_[a + 1]);
    if (entries_ == 0 || actors_[a].state_.constraints.empty()) {
      actors_[a].step(seconds, ground);
    } else {
      step_to_palette(a, seconds, ground);
    }
  }
  for (size_t begin = 0, end = 0; entries_ > 0 && begin < actors_.size(); begin = end) {
    const ActorData& data = data_of(actors_[begin].description());
    while (end < actors_.size() && &data_of(actors_[end].description()) == &data) ++end;
    if (data.order.empty()) write_palettes(data, begin, end);
  }
}

void ActorRun::prefetch_state(const Actor& actor) {
  prefetch(&data_of(actor.description()));
  ActorPose::prefetch_animator(actor.state_.animator);
  prefetch(actor.state_.constraints.data(), actor.state_.constraints.size());
}

void ActorRun::prefetch_placement(const Actor& actor) {
  prefetch(&actor.state_.placement);
  prefetch(&actor.state_.origin);
  prefetch(&actor.state_.sweeps);
}

/// Constraints work on the thread's model pose, which is in the cache already. The rest is
/// fetched a part at a time, since the CPU can wait for only so much at once.
void ActorRun::step_to_palette(size_t a, float seconds, const GroundQuery& ground) {
  Actor& actor = actors_[a];
  actor.state_.pose.swap_model(scratch_.model());
  actor.animate(seconds);
  if (data_of(actor.description()).apply_root_motion) actor.move();
  prefetch(palettes(a, 1).data(), entries_);
  actor.constrain(ground);
  actor.finish();
  if (a + 1 < actors_.size()) actors_[a + 1].state_.pose.prefetch_next_pose();
  actor.write_palette(palettes(a, 1));
  actor.state_.pose.swap_model(scratch_.model());
}

/// Those whose pose is a plain blend go through the batch kernel, with an actor in each lane. It
/// writes every palette in the range, so it is used only if they are the most.
void ActorRun::write_palettes(const ActorData& data, size_t begin, size_t end) {
  std::array<std::optional<std::span<const ClipSample>>, max_length> blends;
  size_t plain = 0;
  size_t each = 1;
  for (size_t a = begin; a < end; ++a) {
    const auto& blend = blends[a] = actors_[a].state_.pose.unsampled_blend();
    plain += blend ? 1 : 0;
    each = std::max(each, blend ? blend->size() : 0);
  }
  const bool batched = plain >= 4 && 2 * plain > end - begin;
  if (batched) {
    std::array<ClipSample, ActorPose::max_samples * max_length> samples;
    ClipSample* next = samples.data();
    for (size_t a = begin; a < end; ++a) {
      const std::span blend = blends[a].value_or(std::span<const ClipSample>{});
      for (size_t s = 0; s < each; ++s)
        *next++ = s < blend.size() ? blend[s] : ClipSample{.weight = 0};
    }
    const RepertoireData& repertoire = data_of(data.repertoire);
    scratch_.run({repertoire.skeleton,
                  repertoire.clips,
                  data.character->model->skin,
                  {samples.data(), next},
                  palettes(begin, end - begin)},
                 Flavour::exact);
  }
  for (size_t a = begin; a < end; ++a) {
    if (!batched || !blends[a]) actors_[a].write_palette(palettes(a, 1));
  }
}

}  // namespace detail

void step(std::span<Actor> actors, float seconds, const ActorBatch& batch) {
  const size_t entries = actors.empty() ? 0 : batch.palettes.size() / actors.size();
  const detail::ActorData* checked = nullptr;
  for (size_t a = 0; !batch.palettes.empty() && a < actors.size(); ++a) {
    if (checked == &data_of(actors[a].description())) continue;
    checked = &data_of(actors[a].description());
    require(checked->character->model->skin.size() * actors.size() == batch.palettes.size(),
            "each actor needs a palette of its skin's length");
  }
  // Long runs are a little quicker, and short ones are easier to share among threads.
  const size_t length = detail::ActorRun::max_length / (batch.parallel_for ? 4 : 1);
  for_each_run(batch.parallel_for, actors.size(), length, [&](size_t begin, size_t end) {
    detail::ActorRun(actors.subspan(begin, end - begin),
                     batch.palettes.subspan(begin * entries, (end - begin) * entries))
        .step(seconds, batch.ground);
  });
}

}  // namespace sinew
