// Poses walking characters, alone or in groups.

#include "actor/choose_levels.hpp"
#include "actor/ragdoll/stage.hpp"
#include "actor/stages.hpp"
#include "actor/world_ground.hpp"
#include "locomotion/fallen.hpp"
#include "locomotion/step.hpp"
#include "locomotion/warping/warp.hpp"
#include "runtime/inside.hpp"
#include "runtime/runs.hpp"

namespace sinew {
namespace detail {
namespace {

/// A lone walker is a group of one, and is posed in its own memory.
void pose_alone(Locomotion& walker, const CollisionWorld& world) {
  ActorState& actor = state_of(walker.actor());
  if (actor.pose.is_held() || actor.ragdoll_status.is_down()) return;
  PoseGroup poses = actor.pose.alone();
  const GroupMember member{&actor};
  ground_walkers(
      {actor.data(), poses, {&member, 1}}, [&](size_t) { return parts_of(walker); }, world);
  poses.finish();
  if (places_limbs(state_of(walker))) place_limbs(parts_of(walker));
  if (!actor.data().early_joints.empty()) keep_animated_frames(actor, actor.pose.model());
}

}  // namespace

void animate_alone(Locomotion& walker, const LocomotionInput& input, const CollisionWorld& world,
                   float seconds, const CapsuleState* hosts) {
  const StandardFloats floats;
  move_walker(parts_of(walker), input, world, seconds, hosts);
  pose_alone(walker, world);
  walker.actor().simulate(world);
  if (state_of(walker).acting.is_down) follow_ragdoll(parts_of(walker), world);
}

void finish_step(Actor& actor, const CollisionWorld& world) {
  const GroundOf ground(world, actor);
  actor.constrain(std::cref(ground));
  actor.finish();
}

void step_walkers(size_t count, const std::function<Locomotion&(size_t)>& walker_at,
                  const std::function<LocomotionInput(size_t)>& input_at,
                  const CollisionWorld& world, float seconds, const LocomotionBatch& batch) {
  if (count == 1 && batch.palettes.empty()) return walker_at(0).step(input_at(0), world, seconds);
  const size_t entries = count > 0 ? batch.palettes.size() / count : 0;
  for (size_t w = 0; !batch.palettes.empty() && w < count; ++w)
    require(walker_at(w).description().actor().character().model->skin.size() * count ==
                batch.palettes.size(),
            "each walker needs a palette of its skin's length");
  const std::function<Walker(size_t)> parts_at = [&](size_t w) { return parts_of(walker_at(w)); };
  const std::function<void(const ActorGroup&)> grounding = [&](const ActorGroup& group) {
    ground_walkers(group, parts_at, world);
  };
  const GroundBatchQuery ground = [&](std::span<GroundProbe> probes) {
    for (GroundProbe& probe : probes)
      probe.ground = GroundOf(world, walker_at(probe.actor).actor())(probe.point);
  };
  for_each_run(
      batch.parallel_for, count, run_length_for(batch.parallel_for, count),
      [&](size_t begin, size_t end) {
        Grouper grouper({&grounding, true, true, entries > 0, {.many = &ground}});
        grouper.palettes_end = batch.palettes.data() + end * entries;
        // Few are ever in a vault or have a ragdoll at work, and those have been posed alone.
        const auto finish_alone = [&](size_t w) {
          const Walker walker = parts_at(w);
          if (walker.state.acting.is_down) follow_ragdoll(walker, world);
          finish_step(walker.actor, world);
          if (entries > 0 && walker.actor.posed())
            walker.actor.write_palette(batch.palettes.subspan(w * entries, entries));
        };
        const std::function<void(size_t)> finish_later = std::cref(finish_alone);
        RagdollGrouper ragdolls(&world, {}, &finish_later);
        std::array<Locomotion*, 3> coming{nullptr, &walker_at(begin),
                                          &walker_at(std::min(begin + 1, end - 1))};
        for (size_t w = begin; w < end; ++w) {
          coming = {coming[1], coming[2], &walker_at(std::min(w + 2, end - 1))};
          prefetch_state(state_of(coming[2]->actor()));
          prefetch_between(&state_of(*coming[2]), &state_of(*coming[2]).match);
          prefetch_lists(state_of(coming[1]->actor()));
          const Walker walker = parts_of(*coming[0]);
          prefetch(walker.state.playback.stances.data(), walker.state.playback.stances.size());
          prefetch(walker.state.grounding.feet.data(), walker.state.grounding.feet.size());
          move_walker(walker, input_at(w), world, seconds);
          ActorState& actor = state_of(walker.actor);
          if (const bool simulates = actor.ragdoll_status.phase != RagdollPhase::off;
              simulates || (walker.state.acting.leads && places_limbs(walker.state))) {
            pose_alone(*coming[0], world);
            simulates ? ragdolls.add(actor, w) : finish_alone(w);
            continue;
          }
          if (actor.pose.is_held()) {
            finish_placement(actor);
            continue;
          }
          const std::span<const uint32_t> order = actor.data().order;
          grouper.add({&actor, w, batch.palettes.data() + w * entries},
                      prepare_constraints(actor, order) ? order : std::span<const uint32_t>{});
        }
        ragdolls.flush();
        grouper.flush();
      });
}

}  // namespace detail

void step(std::span<Locomotion> walkers, std::span<const LocomotionInput> inputs,
          const CollisionWorld& world, float seconds, const LocomotionBatch& batch) {
  require(walkers.size() == inputs.size(), "each walker needs an input");
  detail::step_walkers(
      walkers.size(), [&](size_t w) -> Locomotion& { return walkers[w]; },
      [&](size_t w) { return inputs[w]; }, world, seconds, batch);
}

void choose_levels(std::span<Locomotion> walkers, const LevelChoice& choice) {
  detail::choose_levels(
      walkers.size(), [&](size_t w) -> Actor& { return walkers[w].actor(); }, choice);
}

}  // namespace sinew
