#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "sinew/motion/animator.hpp"
#include "sinew/runtime/parallel.hpp"
#include "sinew/scene/input.hpp"

namespace sinew {

struct Event {
  /// It lives as long as the scene.
  std::string_view name;
  /// The node that it happened to, or empty.
  std::string_view node;
  /// The node whose volume it met, or empty.
  std::string_view other;
};

namespace detail {
struct WorldState;
}

/// A scene in motion. It reads no clock, so the same scene, seed and input give the same bits, and
/// a copy is a snapshot.
class World {
 public:
  /// At tick 0. The seed is for spawners, and for `random` and `noise` in expressions.
  explicit World(Scene scene, uint32_t seed = 0);
  World(const World& other);
  World(World&& other) noexcept;
  World& operator=(const World& other);
  World& operator=(World&& other) noexcept;
  ~World();

  /// Advances one tick, and allocates nothing. Crowds use the threads.
  void step(std::span<const KeyEvent> input = {}, const ParallelFor& parallel_for = {});

  void save(Snapshot& snapshot) const;
  /// From then on it does, bit for bit, what the saved one did; only drawing between that tick and
  /// the one before differs. A snapshot that is damaged, or of another scene or version, is
  /// refused.
  Result<void> restore(std::span<const std::byte> snapshot);

  const Scene& scene() const { return scene_; }
  uint64_t tick() const;
  double time() const { return static_cast<double>(tick()) / scene_.tick_rate(); }

  /// In world space.
  Affine matrix(const Place& place) const;
  /// Of the model of that node, or null if it has none.
  const Animator* animator(const Place& place) const;
  /// By its index in the scene's `value_names()`.
  double value(size_t index) const;
  /// Changes one for which the scene has a `value_start`, as the action `set` does.
  void set_value(size_t index, double number);
  /// What happened in the last step. Those of time 0 count as the first step's.
  std::span<const Event> events() const;
  /// Of all the state.
  uint64_t checksum() const;

  const detail::WorldState& state() const { return *state_; }

 private:
  Scene scene_;
  std::unique_ptr<detail::WorldState> state_;
};

}  // namespace sinew
