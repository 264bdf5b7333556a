#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sinew/motion/player.hpp"
#include "sinew/physics/body.hpp"
#include "sinew/scene/input.hpp"

namespace sinew {

struct Event {
  /// It lives as long as the scene.
  std::string_view name;
  /// The node that it happened to, or empty.
  std::string_view node;
};

namespace detail {

/// Everything about a world that changes: plain values and indices.
struct WorldState {
  struct Node {
    Transform local;
    /// A tick ago, for drawing between ticks.
    Transform previous;
    Affine world;
    /// What `show` or `hide` last said: 1 or 0, or -1 to leave it to the node's `visible`.
    int8_t forced = -1;
    /// It and all its ancestors.
    bool shown = true;
  };
  struct Mover {
    Body body;
    bool active = false;
    uint32_t bounces = 0;
    uint64_t last_bounce = 0;
  };
  struct Actor {
    Player player;
    /// How far its clips have carried the node, in its parent's space, and `player.travelled()`
    /// then.
    Vec3 carried{0};
    Vec3 travelled{0};
    LocalPose local;
    LocalPose previous;
    ModelPose pose;
    /// From the node to the pose.
    Vec3 offset{0};
    Vec3 previous_offset{0};
  };

  uint64_t tick = 0;
  size_t next_cue = 0;
  int camera = -1;
  /// The seed, the named values, and what expressions read of nodes.
  std::vector<double> slots;
  std::vector<double> previous_slots;
  std::vector<Node> nodes;
  std::vector<Mover> movers;
  std::vector<Actor> actors;
  /// Where each node that follows another has got to.
  std::vector<Vec3> followers;
  std::vector<Event> events;
};

}  // namespace detail

/// A scene in motion. It reads no clock, so the same scene, seed and input give the same bits, and
/// a copy is a snapshot.
class World {
 public:
  /// At tick 0. The seed is for `random` and `noise` in expressions.
  explicit World(Scene scene, uint32_t seed = 0);

  /// Advances one tick, and allocates nothing.
  void step(std::span<const KeyEvent> input = {});

  const Scene& scene() const { return scene_; }
  uint64_t tick() const { return state_.tick; }
  double time() const { return static_cast<double>(state_.tick) / scene_.tick_rate(); }

  /// In world space.
  Affine matrix(const Place& place) const;
  /// By its index in the scene's `value_names()`.
  double value(size_t index) const;
  /// What happened in the last step. Those of time 0 count as the first step's.
  std::span<const Event> events() const { return state_.events; }
  /// Of all the state.
  uint64_t checksum() const;

  const detail::WorldState& state() const { return state_; }

 private:
  Scene scene_;
  detail::WorldState state_;
};

}  // namespace sinew
