#pragma once

#include "scene/instant.hpp"

namespace sinew::detail {

/// A node as it is being placed. Each of its components may change it in turn.
struct Placing {
  Index node;
  const WorldMatrix& parent;
  /// In the parent's space.
  WorldTransform local;
  /// It did not come from where it was.
  bool jumped;

  /// These work in the world, whatever the parent does.
  WorldPoint position() const { return parent.point(local.translation); }
  void move_to(const WorldPoint& point) { local.translation = parent.to_local(point); }
  void turn(Quat in_world) {
    local.rotation = glm::normalize(glm::conjugate(parent.rotation()) * in_world * local.rotation);
  }
};

/// Returns the matrix from the space of a node's parent to the world.
const WorldMatrix& parent_matrix(const SceneData& scene, const WorldState& state, Index node);

/// One tick of a world: the order of its work, and what components have at hand during it.
class Tick : public Instant {
 public:
  Tick(const SceneData& data, WorldState& state, const ParallelFor& threads)
      : Instant{data,
                {static_cast<double>(state.tick) / data.tick_rate,
                 state.slots,
                 {},
                 state.nans.get()}},
        world(state),
        parallel_for(threads),
        seconds(state.tick == 0 ? 0 : static_cast<float>(1 / data.tick_rate)) {}

  /// Runs tick 0, or any later one.
  void begin();
  void step(std::span<const KeyEvent> input);

  bool is_first() const { return world.tick == 0; }
  double seconds_since(uint64_t tick) const {
    return static_cast<double>(world.tick - tick) / scene.tick_rate;
  }

  /// Returns where a node's own numbers put it in its parent's space, before any component does.
  WorldTransform own_placement(Index node) const;
  WorldMatrix matrix_of(const Target& target) const;
  WorldPoint locate(const Target& target) const { return matrix_of(target).origin; }
  /// Returns whether a node is shown as things stand now, though rules have acted since it moved.
  bool shows_now(Index node) const;

  void raise(const Happening& happening);
  /// Lets the rules answer the events that they have not seen. Returns whether any did.
  bool run_rules();
  /// Brings the values that are expressions up to date. Those that trail move on by `elapsed`.
  void update_values(float elapsed);

  WorldState& world;
  const ParallelFor& parallel_for;
  /// The tick's length, which is 0 for tick 0.
  float seconds;

 private:
  void each(void (Component::*hook)(Tick&) const);
  void run(const Actions& actions, const Happening* cause = nullptr);
  void run_cues();
  bool applies(const RuleData& rule, const Happening& happening) const;
  double read(const Reading& reading) const;
  void settle();
  void place(Index node);
  bool is_visible(Index node) const;
  void update_shown(Index node);
};

}  // namespace sinew::detail
