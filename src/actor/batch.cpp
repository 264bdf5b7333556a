// Steps many actors at once.

#include "actor/actor_group.hpp"
#include "actor/stages.hpp"
#include "runtime/inside.hpp"
#include "runtime/require.hpp"
#include "runtime/runs.hpp"

namespace sinew {
namespace {

void check_palettes(std::span<const Actor> actors, std::span<const Affine> palettes) {
  const detail::ActorData* checked = nullptr;
  for (const Actor& actor : actors) {
    if (checked == &data_of(actor.description())) continue;
    checked = &data_of(actor.description());
    require(checked->character->model->skin.size() * actors.size() == palettes.size(),
            "each actor needs a palette of its skin's length");
  }
}

void step_run(std::span<Actor> actors, size_t begin, size_t end, float seconds,
              const ActorBatch& batch) {
  const size_t entries = batch.palettes.size() / actors.size();
  detail::Grouper grouper({.animated_frames = true,
                           .finish = true,
                           .palettes = entries > 0,
                           .grounds = {batch.ground ? &batch.ground : nullptr,
                                       batch.grounds ? &batch.grounds : nullptr}});
  grouper.palettes_end = batch.palettes.data() + end * entries;
  for (size_t a = begin; a < end; ++a) {
    if (a + 4 < end) prefetch_state(state_of(actors[a + 4]));
    if (a + 2 < end) prefetch_lists(state_of(actors[a + 2]));
    detail::ActorState& actor = state_of(actors[a]);
    const detail::ActorData& data = actor.data();
    animate(actor, seconds);
    if (data.apply_root_motion) apply_root_motion(actor);
    const bool posed = !actor.pose.is_held();
    const bool constrained = posed && prepare_constraints(actor, data.order);
    if (constrained ||
        (posed && (entries > 0 || !data.early_joints.empty() || !data.late_joints.empty()))) {
      grouper.add({&actor, a, batch.palettes.data() + a * entries},
                  constrained ? std::span(data.order) : std::span<const uint32_t>{});
    } else {
      finish_placement(actor);
    }
  }
  grouper.flush();
}

}  // namespace

void step(std::span<Actor> actors, float seconds, const ActorBatch& batch) {
  if (!batch.palettes.empty()) check_palettes(actors, batch.palettes);
  if (actors.size() == 1 && !batch.grounds) {
    // Alone, it is posed in its own memory, where the host finds the pose afterwards.
    actors[0].step(seconds, batch.ground);
    if (!batch.palettes.empty() && actors[0].posed()) actors[0].write_palette(batch.palettes);
    return;
  }
  for_each_run(batch.parallel_for, actors.size(), run_length_for(batch.parallel_for, actors.size()),
               [&](size_t begin, size_t end) { step_run(actors, begin, end, seconds, batch); });
}

}  // namespace sinew
