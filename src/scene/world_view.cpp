#include "sinew/scene/world_view.hpp"

#include "runtime/inside.hpp"
#include "scene/painter.hpp"

namespace sinew {
namespace {

void interpolate_nodes(const detail::SceneData& scene, const detail::WorldState& state,
                       float fraction, std::vector<Affine>& matrices) {
  matrices.resize(scene.nodes.size());
  for (const detail::Index n : scene.order) {
    const Transform from = detail::in_floats(state.nodes[n].previous);
    const Transform to = detail::in_floats(state.nodes[n].local);
    const Affine local = to_affine({glm::mix(from.translation, to.translation, fraction),
                                    slerp(from.rotation, to.rotation, fraction),
                                    glm::mix(from.scale, to.scale, fraction)});
    const int parent = scene.nodes[n].parent;
    matrices[n] = parent == no_parent ? local : matrices[static_cast<size_t>(parent)] * local;
  }
}

}  // namespace

void WorldView::show(const World& world, float fraction, float aspect, Frame& frame) {
  const detail::SceneData& scene = data_of(world.scene());
  const detail::WorldState& state = state_of(world);
  fraction = fraction >= 0 ? std::min(fraction, 1.0F) : 0;
  memory_.slots.resize(state.slots.size());
  for (size_t s = 0; s < state.slots.size(); ++s)
    memory_.slots[s] = state.slots[s] + (state.previous_slots[s] - state.slots[s]) * (1 - fraction);
  const double time = std::max(world.time() - (1 - fraction) / scene.tick_rate, 0.0);
  detail::Painter painter{{scene, {time, memory_.slots, {}, state.nans.get()}},
                          state,
                          fraction,
                          aspect,
                          *this,
                          memory_,
                          frame};

  frame.clear();
  frame.time = static_cast<float>(time);
  frame.atmosphere = {painter.color(scene.horizon), painter.color(scene.zenith),
                      painter.color(scene.ambient), painter.color(scene.ambient_below),
                      painter.real(scene.fog[0]),   painter.real(scene.fog[1]),
                      !scene.ambient_stated};
  interpolate_nodes(scene, state, fraction, memory_.matrices);
  memory_.materials.resize(scene.materials.size());
  for (size_t m = 0; m < scene.materials.size(); ++m)
    painter.evaluate(scene.materials[m], memory_.materials[m]);
  for (const auto& component : scene.components) component->show(painter);
  for (const auto& component : scene.components) component->show_in_view(painter);
}

}  // namespace sinew
