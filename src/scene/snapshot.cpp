// Saves and restores a world.

#include "runtime/archive.hpp"
#include "scene/data.hpp"
#include "sinew/scene/world.hpp"

namespace sinew {
namespace {

void transfer_events(const detail::SceneData& scene, detail::WorldState& state,
                     detail::Archive& archive) {
  archive(state.event_count, state.answered);
  if (!archive.demand(state.answered <= state.event_count && state.event_count < 1 << 20)) return;
  state.events.resize(std::max(state.events.size(), state.event_count));
  state.happenings.resize(state.events.size());
  std::span happenings(state.happenings.data(), state.event_count);
  archive(happenings);
  for (size_t e = 0; archive.restoring() && e < happenings.size(); ++e) {
    const auto& [event, node, other, point] = happenings[e];
    if (!archive.demand(detail::are_flags(node, other, point) && event < scene.event_names.size() &&
                        (!node || *node < scene.nodes.size()) &&
                        (!other || *other < scene.nodes.size())))
      return;
    state.events[e] = scene.describe(happenings[e]);
  }
}

bool has_sound_flags(const detail::WorldState& state) {
  using detail::are_flags;
  bool sound = true;
  for (const auto& node : state.nodes) sound &= are_flags(node.shown, node.jumped);
  for (const auto& mover : state.movers) sound &= are_flags(mover.active);
  for (const auto& foot : state.feet) sound &= are_flags(foot.started, foot.locked);
  for (const auto& tip : state.tips) sound &= are_flags(tip.started);
  for (const auto& life : state.lives) sound &= are_flags(life.alive, life.fresh);
  for (const auto& volume : state.volumes) sound &= are_flags(volume.active, volume.contact);
  return sound;
}

bool has_sound_seed(const std::vector<double>& slots) {
  return slots[detail::seed_slot] >= 0 && slots[detail::seed_slot] <= UINT32_MAX;
}

/// What only drawing between ticks needs is left out where it is large.
void transfer(const detail::SceneData& scene, detail::WorldState& state, detail::Archive& archive) {
  archive(state.tick, state.next_cue, state.camera, state.slots, state.previous_slots, state.nodes,
          state.movers, state.followers, state.rates, state.feet, state.tips, state.rods,
          state.weights, state.rope_points, state.previous_rope_points, state.random,
          state.spawn_waits, state.lives, state.volumes);
  if (archive.restoring())
    archive.demand(has_sound_flags(state) && has_sound_seed(state.slots) &&
                   has_sound_seed(state.previous_slots));
  archive.demand(state.camera == -1 || (static_cast<size_t>(state.camera) < scene.nodes.size() &&
                                        scene.nodes[state.camera].camera));
  for (size_t a = 0; a < state.actors.size(); ++a) {
    auto& actor = state.actors[a];
    archive(actor.animator);
    archive(actor.carried, actor.heading, actor.travelled, actor.pose.joints,
            actor.pose.morph_weights, actor.animated.joints, actor.animated.morph_weights);
    if (scene.actors[a].constrained) archive(actor.local);
    if (archive.restoring() && !scene.actors[a].constrained) actor.local = actor.animator.pose();
    if (archive.restoring()) actor.previous = actor.local;
  }
  for (auto& throng : state.crowds) archive(throng.crowd);
  transfer_events(scene, state, archive);
}

}  // namespace

void World::save(Snapshot& snapshot) const {
  detail::Archive::save(scene_.data().identity, snapshot, [&](detail::Archive& archive) {
    transfer(scene_.data(), *state_, archive);
  });
}

Result<void> World::restore(std::span<const std::byte> snapshot) {
  const double seed = state_->slots[detail::seed_slot];
  Result<void> result = detail::Archive::restore(
      scene_.data().identity, snapshot,
      [&](detail::Archive& archive) { transfer(scene_.data(), *state_, archive); },
      [&] { *this = World(scene_, static_cast<uint32_t>(seed)); });
  // The constants of a crowd's members are not saved, since they follow from the seed.
  if (const double other = state_->slots[detail::seed_slot];
      other != seed && !state_->crowds.empty()) {
    const World fresh(scene_, static_cast<uint32_t>(other));
    for (size_t c = 0; c < state_->crowds.size(); ++c)
      state_->crowds[c].constants = fresh.state_->crowds[c].constants;
  }
  return result;
}

}  // namespace sinew
