#pragma once

#include <functional>
#include <optional>

#include "formats/toml/field.hpp"
#include "runtime/order.hpp"
#include "scene/components/table.hpp"
#include "scene/formulas.hpp"
#include "scene/state.hpp"

namespace sinew::detail {

class Baker;
class Painter;
class Tick;
struct NodeSource;
struct Placing;
struct Reader;

/// What a cue, a key or a rule does.
struct Actions {
  /// Nothing is done unless this is above 0.
  Number when = one;
  /// They run in order. `cause` is the event that a rule answers, or else null.
  std::vector<std::function<void(Tick& tick, const Happening* cause)>> deeds;
  /// The events that one run can raise, once for each time.
  std::vector<Index> raises;
};

/// Something that expressions can read of a node, such as "ball.vy".
struct NodeProperty {
  std::string_view name;
  /// The key that the node must have, if any.
  std::string_view needs;
  double (*read)(const Tick& tick, Index node);
  /// Whether it is read again once the nodes have moved, so that what is drawn is not a tick late.
  bool reread = false;
  /// Of one that never changes: gives it once the nodes are read, so that solids can depend on it.
  double (*fixed)(const SceneData& scene, Index node) = nullptr;
};

/// One feature that nodes can have, such as a body or a light: its data for all those nodes, how
/// that is read, how it steps and how it is shown. A node's share of it is a part.
///
/// A component is immutable once its scene has loaded. What changes is in its `ComponentState`.
/// Components derive from `ComponentOf`, and docs/architecture.md shows how to add one.
class Component {
 public:
  virtual ~Component() = default;

  // ---- What it adds to the scene file.

  /// The keys of a node that it reads. The first is its name.
  virtual Names keys() const = 0;
  /// The keys of a cue, a key or a rule that `read_actions` reads.
  virtual Names action_keys() const { return {}; }
  virtual std::vector<NodeProperty> properties() const { return {}; }

  // ---- Loading, in the order of the calls.

  /// Is called for every node, to read what other nodes must know of before they are read.
  virtual void declare(Reader& /*reader*/, Index /*node*/, const Field& /*table*/) {}
  /// Is called for every node.
  virtual void read(Reader& /*reader*/, const NodeSource& /*source*/) {}
  /// Is called when all nodes are read, but before they are put in order.
  virtual void link(Reader& /*reader*/) {}
  /// Is called when the nodes are known to have no cycle.
  virtual void finish(Reader& /*reader*/) {}
  virtual void read_actions(Reader& /*reader*/, const Field& /*table*/, Actions& /*out*/) const {}

  // ---- A tick, in the order of the calls.

  virtual std::unique_ptr<ComponentState> make_state() const = 0;
  /// Is called at tick 0 alone, when the nodes have their first places.
  virtual void begin(Tick& /*tick*/) const {}
  /// Are called at every later tick, around the cues and the rules.
  virtual void before_cues(Tick& /*tick*/) const {}
  virtual void after_cues(Tick& /*tick*/) const {}
  /// Is called before the nodes are placed, which happens three times at tick 0.
  virtual void before_nodes(Tick& /*tick*/) const {}
  /// Moves a node that has a part, after all that the node needs.
  virtual void place(Tick& /*tick*/, Index /*part*/, Placing& /*placing*/) const {}
  /// Does all the work that `Reader::add_task` put in one wave.
  virtual void run_tasks(Tick& /*tick*/, Index /*wave*/) const {}
  /// Is called when all nodes are placed.
  virtual void after_nodes(Tick& /*tick*/) const {}
  /// Is called once in every tick, tick 0 too, when the nodes have their last places.
  virtual void late_step(Tick& /*tick*/) const {}
  /// Raises events that the rules must answer one by one. Returns whether any rule acted.
  virtual bool detect(Tick& /*tick*/) const { return false; }

  /// Is called between ticks, when the host puts a node at `position` in the world.
  virtual void relocate(WorldState& /*world*/, Index /*part*/,
                        const WorldPoint& /*position*/) const {}

  // ---- Showing.

  virtual void show(Painter& /*painter*/) const {}
  /// Shows what depends on the camera, or on all that `show` has added.
  virtual void show_in_view(Painter& /*painter*/) const {}
  /// Adds a tick to an exported animation. It must add the same things at each tick.
  virtual void bake(Baker& /*baker*/) const {}
};

}  // namespace sinew::detail
