// Steps many actors at once.

#include "actor/actor_group.hpp"
#include "actor/ragdoll/stage.hpp"
#include "actor/stages.hpp"
#include "actor/world_ground.hpp"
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
  const GroundBatchQuery on_world = [&](std::span<GroundProbe> probes) {
    for (GroundProbe& probe : probes)
      probe.ground = detail::GroundOf(*batch.world, actors[probe.actor])(probe.point);
  };
  const GroundQuery* const ground = batch.ground ? &batch.ground : nullptr;
  detail::Grouper grouper(
      {.animated_frames = true,
       .finish = true,
       .palettes = entries > 0,
       .grounds = {ground, batch.grounds                                 ? &batch.grounds
                           : batch.world != nullptr && ground == nullptr ? &on_world
                                                                         : nullptr}});
  grouper.palettes_end = batch.palettes.data() + end * entries;
  const auto pose = [&](size_t a) {
    detail::ActorState& actor = state_of(actors[a]);
    const detail::ActorData& data = actor.data();
    const bool posed = !actor.pose.is_held();
    const bool constrained = posed && prepare_constraints(actor, data.order);
    if (constrained ||
        (posed && (entries > 0 || !data.early_joints.empty() || !data.late_joints.empty()))) {
      grouper.add({&actor, a, batch.palettes.data() + a * entries},
                  constrained ? std::span(data.order) : std::span<const uint32_t>{});
    } else if (data.volumes.empty()) {
      finish_placement(actor);
    } else {
      actors[a].finish();
    }
  };
  const std::function<void(size_t)> pose_later = std::cref(pose);
  detail::RagdollGrouper ragdolls(batch.world, {ground, batch.grounds ? &batch.grounds : nullptr},
                                  &pose_later);
  for (size_t a = begin; a < end; ++a) {
    if (a + 4 < end) prefetch_state(state_of(actors[a + 4]));
    if (a + 2 < end) prefetch_lists(state_of(actors[a + 2]));
    detail::ActorState& actor = state_of(actors[a]);
    animate(actor, seconds);
    if (actor.data().apply_root_motion) apply_root_motion(actor);
    actor.ragdoll_status.phase == RagdollPhase::off ? pose(a) : ragdolls.add(actor, a);
  }
  ragdolls.flush();
  grouper.flush();
}

}  // namespace

void step(std::span<Actor> actors, float seconds, const ActorBatch& batch) {
  if (!batch.palettes.empty()) check_palettes(actors, batch.palettes);
  if (actors.size() == 1 && !batch.grounds && batch.world == nullptr) {
    // Alone, it is posed in its own memory, where the host finds the pose afterwards.
    actors[0].step(seconds, batch.ground);
    if (!batch.palettes.empty() && actors[0].posed()) actors[0].write_palette(batch.palettes);
    return;
  }
  for_each_run(batch.parallel_for, actors.size(), run_length_for(batch.parallel_for, actors.size()),
               [&](size_t begin, size_t end) { step_run(actors, begin, end, seconds, batch); });
}

}  // namespace sinew
