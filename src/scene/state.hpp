#pragma once

#include "scene/components/table.hpp"
#include "scene/nan_log.hpp"
#include "sinew/math/world_space.hpp"
#include "sinew/scene/world.hpp"

/// Everything about a world that changes: plain values and indices.
namespace sinew::detail {

struct NodeState {
  WorldTransform local;
  /// A tick ago, for drawing between ticks.
  WorldTransform previous;
  WorldMatrix world;
  /// What `show` or `hide` last said: 1 or 0, or -1 to leave it to the node's `visible`.
  int8_t forced = -1;
  /// It has not been spawned, or has been destroyed.
  bool absent = false;
  /// It and all its ancestors.
  bool shown = true;
  /// It, or an ancestor, has just appeared, and so did not come from where it was.
  bool jumped = true;
};

/// An event, by its indices in the scene.
struct Happening {
  uint32_t event = 0;
  std::optional<uint32_t> node;
  std::optional<uint32_t> other;
  std::optional<WorldPoint> point;
  /// The member of the node's crowd that it happened to.
  std::optional<uint32_t> member;
  /// As in `GroundContact`.
  struct Ground {
    std::optional<uint32_t> foot;
    Vec3 normal = y_axis;
    std::optional<uint32_t> material;
    float speed = 0;
  };
  std::optional<Ground> ground;
};

/// The events of one tick.
struct EventList {
  /// The first `count` of both are in use. The rules have seen the first `answered`.
  Vector<Happening> happenings;
  Vector<Event> described;
  size_t count = 0;
  size_t answered = 0;
};

/// The state of all the parts of one component.
struct ComponentState {
  virtual ~ComponentState() = default;
  virtual std::unique_ptr<ComponentState> clone() const = 0;
  /// `other` is of the same component. If it is also of the same scene, nothing is allocated.
  virtual void assign(const ComponentState& other) = 0;
  virtual void transfer(const SceneData& scene, Archive& archive) = 0;
};

/// Owns a component's state, and copies it as a value.
class AnyState {
 public:
  explicit AnyState(std::unique_ptr<ComponentState> state) : state_(std::move(state)) {}
  AnyState(const AnyState& other) : state_(other.state_->clone()) {}
  AnyState(AnyState&& other) noexcept = default;
  AnyState& operator=(const AnyState& other) {
    if (this != &other) state_->assign(*other.state_);
    return *this;
  }

  ComponentState& operator*() const { return *state_; }

 private:
  std::unique_ptr<ComponentState> state_;
};

/// What no component owns.
struct CoreState {
  uint64_t tick = 0;
  size_t next_cue = 0;
  /// The seed, the named values, and what expressions read of nodes.
  Vector<double> slots;
  Vector<double> previous_slots;
  /// What the host has said of each axis, for the next tick.
  Vector<double> axes;
  /// Of the values that trail others.
  Vector<float> rates;
  Vector<NodeState> nodes;
  /// For each node, what the host has put in place of its own numbers.
  Vector<std::optional<WorldTransform>> placements;
};

struct WorldState : CoreState {
  EventList events;
  /// In the order of the table.
  std::vector<AnyState> components;
  /// A world's copies share it, so that going back in time does not repeat a warning.
  std::shared_ptr<NanLog> nans;
};

}  // namespace sinew::detail
