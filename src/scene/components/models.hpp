#pragma once

#include "scene/component_of.hpp"
#include "scene/file/model_setup.hpp"
#include "sinew/actor/actor.hpp"

namespace sinew::detail {

struct ModelData : ModelSetup {
  /// Expressions of its avatar, with their weights.
  std::vector<std::pair<size_t, Number>> expressions;
  /// Other components add to these as they are read. The node does the actor's moving.
  ActorOptions options{.apply_root_motion = false, .avatar_springs = false};
};

struct ModelState {
  Actor actor;
  /// How far its clips have carried the node in its parent's space, and turned it.
  WorldPoint carried{0};
  float heading = 0;
  /// The sums of its steps to its left and forward, whether or not they carry it.
  std::array<double, 2> travelled{};
};

/// `model`: a node that is an `Actor`.
class Models final : public ComponentOf<Models, ModelData, Vector<ModelState>> {
 public:
  /// Returns null for a node with no model.
  static const Actor* actor_of(const SceneData& scene, const WorldState& world, size_t node);
  Vector<ModelState> first_state() const;

  /// One for each part, from `link` on.
  std::vector<ActorDescription> descriptions;

 private:
  Names keys() const override { return {"model"}; }
  Names action_keys() const override { return {"cancel", "play", "queue"}; }
  std::vector<NodeProperty> properties() const override;
  void declare(Reader& reader, Index node, const Field& table) override;
  void link(Reader& reader) override;
  void read_actions(Reader& reader, const Field& table, Actions& out) const override;
  void place(Tick& tick, Index part, Placing& placing) const override;
  void after_nodes(Tick& tick) const override;
  void relocate(WorldState& world, Index part, const WorldPoint& position) const override;
  void show(Painter& painter) const override;
  void bake(Baker& baker) const override;
};

/// Raises the scene's event for each one of a model's clips. `happening` says whose they are.
void raise_clip_events(Tick& tick, const ModelSetup& model, std::span<const FiredEvent> events,
                       Happening happening);

}  // namespace sinew::detail
