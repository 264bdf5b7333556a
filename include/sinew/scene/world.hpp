#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "sinew/locomotion/locomotion.hpp"
#include "sinew/runtime/parallel.hpp"
#include "sinew/scene/input.hpp"

namespace sinew::detail {
struct WorldState;
}

namespace SINEW_EXPORT sinew {

/// The ground under a footstep or a landing.
struct GroundContact {
  /// The leg of a footstep. A biped's left one is 0.
  std::optional<size_t> foot;
  WorldPoint point{0};
  Vec3 normal = y_axis;
  /// The name of the solid's material, which may be empty.
  std::string_view surface;
  /// Metres a second: downward for a landing, and otherwise the character's over the ground.
  float speed = 0;
};

/// Something that happened in a world. Its texts live as long as the scene.
struct Event {
  std::string_view name;
  /// The node that it happened to, or a member of a crowd such as "people/7". It may be empty.
  std::string_view node;
  /// For a contact, the node whose volume was met. For a footstep or a landing, the solid one.
  std::string_view other;
  std::optional<GroundContact> ground;
};

/// One of a world's hit volumes, for a tool that draws them.
struct VolumeInfo {
  size_t node = 0;
  /// Where it is in the world.
  Capsule capsule;
  /// False while it waits for the action that its `during` names.
  bool active = false;
  /// Whether it looks for contacts, rather than only being met.
  bool seeks = false;
  /// Whether it has a `during`, and so is active only in some actions.
  bool timed = false;
};

/// A scene in motion. It reads no clock, so the same scene, seed and input give the same bits, and
/// a copy is a snapshot.
class World {
 public:
  /// Makes the world at tick 0. The seed is for spawners, and for `random` and `noise` in
  /// expressions.
  explicit World(Scene scene, uint32_t seed = 0);
  World(const World& other);
  World(World&& other) noexcept;
  World& operator=(const World& other);
  World& operator=(World&& other) noexcept;
  ~World();

  /// Advances one tick, and allocates nothing. Models and crowds use the threads.
  void step(std::span<const KeyEvent> input = {}, const ParallelFor& parallel_for = {});
  /// Advances one tick, with the keys, axes and values that a recording has for it.
  void replay(const Recording& recording, const ParallelFor& parallel_for = {});

  // ---- What the host tells it. Each takes effect in the next step.

  /// Moves one of the scene's `axes()`. A stick or a trigger stays where it is put, from -1 to 1.
  /// Movements of the mouse add up, and count for one step.
  void move_axis(AxisEvent event);
  /// Changes a value for which the scene has a `value_start`, as the action `set` does.
  void set_value(size_t index, double number);
  /// Direct the model of a node, or one member of a crowd, as `Animator::queue` and
  /// `Animator::play` do. The node's `NodeInfo::repertoire` gives the `MoveId`.
  Animator::Queued queue(const Place& place, MoveId action);
  void play(const Place& place, MoveId base, float seconds = 0.25F);
  /// Replaces a node's own `translate`, `rotate` and `scale`, which are in its parent's space. Its
  /// root motion, body, flight or spring goes on from there.
  void place(const Place& place, const WorldTransform& placement);
  /// Gives a node that was placed its own numbers back.
  void release(const Place& place);

  // ---- What the host reads.

  const Scene& scene() const { return scene_; }
  uint64_t tick() const;
  SINEW_INLINE double time() const { return static_cast<double>(tick()) / scene_.tick_rate(); }

  /// Return the matrix from the space of a node, a joint or a crowd's member to the world. The
  /// second stays precise far from the origin.
  Affine matrix(const Place& place) const;
  WorldMatrix precise_matrix(const Place& place) const;
  /// Returns whether a node is drawn: it is visible, spawned, and under nothing that is hidden.
  bool is_shown(const Place& place) const;
  /// Return a node's model, or null if it has none or is a crowd.
  const Actor* actor(const Place& place) const;
  const Animator* animator(const Place& place) const;
  /// Returns null unless the node has `locomotion`.
  const Locomotion* walker(const Place& place) const;
  /// Returns whether the left foot of a node's model is planted, and the right.
  std::array<bool, 2> planted(const Place& place) const;
  /// Returns a value by its index in the scene's `value_names()`.
  double value(size_t index) const;
  /// Returns what happened in the last step. The events of time 0 count as the first step's.
  std::span<const Event> events() const;
  std::vector<VolumeInfo> volumes() const;
  /// Returns a warning, with its file and line, for each expression that has come out as NaN since
  /// the last call. Each is given once, to this world or to a copy of it.
  std::vector<std::string> take_warnings() const;

  // ---- Snapshots.

  /// Replaces the snapshot's bytes with all of the world's state.
  void save(Snapshot& snapshot) const;
  /// Makes this world go on, bit for bit, as the saved one did. It refuses a snapshot that is
  /// damaged, or is of another version or another scene. A scene that differs only in its comments
  /// and in constant colours, materials, sky and fog counts as the same.
  Result<void> restore(std::span<const std::byte> snapshot);
  /// Returns a hash of all that a snapshot holds, which is the same on every platform.
  uint64_t checksum() const;

 private:
  friend struct detail::Inside;
  /// Goes on in a scene that has the same models and only looks different.
  void restyle(Scene scene);

  Scene scene_;
  std::unique_ptr<detail::WorldState> state_;
};

}  // namespace sinew
