#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <string>

#include "scene/component.hpp"

/// A scene as it is run: every name is an index, and every number a formula. Colours are sRGB.
namespace sinew::detail {

inline constexpr Number3 ones{one, one, one};

struct Placement {
  Number3 translate{};
  Rotation rotate;
  Number3 scale = ones;
};

/// A point in the world, or at an offset in the world from a node or from a joint of its model.
struct Target {
  std::optional<Index> node;
  std::optional<size_t> joint;
  Number3 offset{};
};

struct NodeData {
  std::string name;
  int parent = no_parent;
  Placement placement;
  /// The placement, if it never changes.
  std::optional<WorldTransform> fixed;
  Number visible = one;
  /// A bit for each component of the table that it has, and its part there.
  uint64_t components = 0;
  std::array<Index, ComponentTable::size> parts{};
  static_assert(ComponentTable::size <= 64);

  std::optional<Index> part(size_t component) const {
    return (components >> component & 1U) != 0 ? std::optional(parts[component]) : std::nullopt;
  }
  void set_part(size_t component, Index part) {
    components |= uint64_t{1} << component;
    parts[component] = part;
  }
};

/// Work of a component that takes its turn among the nodes, such as a constraint.
struct Task {
  size_t component = 0;
  Index part = 0;
  /// The wave at whose end it runs.
  Index wave = 0;
};

/// Nodes that need only earlier waves and nodes before them, and then the tasks that need those.
/// Those tasks wait for each other only `alongside`, so a component can run them together.
struct Wave {
  /// Its nodes end here in the scene's `order`.
  size_t end = 0;
  /// A bit for each component that has tasks in it.
  uint64_t components = 0;
};

struct MaterialData {
  std::string name;
  /// All but what the numbers give.
  Material base;
  Number3 color = ones;
  Number opacity = one;
  Number3 specular{};
  Number shininess;
  Number3 emissive{};
  Number metallic, roughness;
};

struct Cue {
  uint64_t tick = 0;
  Actions actions;
};

struct KeyData {
  Actions actions;
  /// A slot that is 1 while the key is down.
  std::optional<Index> hold;
};

struct RuleData {
  /// With none, it acts at every tick.
  std::optional<Index> event;
  /// Only for what happens to this node, or under it.
  std::optional<Index> node;
  Actions actions;
  /// Only for a footstep or a landing with this foot, on this material, and at this speed or more.
  std::optional<Index> foot, material;
  std::optional<Number> min_speed;
};

/// A slot that tells expressions about a node.
struct Reading {
  Index slot;
  Index node;
  NodeProperty property;
  /// If the property has no function, it is this curve of the node's model.
  size_t curve = 0;
};

struct ValueData {
  Index slot;
  Number number;
  /// A constant is only a start, which actions can change.
  bool constant;
  /// With one, it trails its number on a spring.
  std::optional<Number> half_life;
  /// A solid was placed by it, so it cannot be changed.
  bool frozen = false;
};

struct SceneData {
  std::string name;
  double duration = 0;
  double tick_rate = 60;
  Formulas formulas;

  Index slot_count = seed_slot + 1;
  /// Each after those that it reads.
  std::vector<ValueData> values;
  /// These have the slots that follow the seed's.
  std::vector<std::string> value_names;
  /// For each slot, what it starts as if that is known before the scene runs, or NaN.
  std::vector<double> starts;
  std::vector<Reading> readings;

  Number3 gravity{};
  Number ground;
  Number3 horizon{}, zenith{}, ambient{}, ambient_below{};
  bool ambient_stated = false;
  std::array<Number, 2> fog{};

  std::vector<NodeData> nodes;
  std::vector<Task> tasks;
  /// The nodes, each after those that it needs.
  std::vector<Index> order;
  std::vector<Wave> waves;
  Components components = make_components();
  std::vector<MaterialData> materials;
  std::vector<std::shared_ptr<const Shader>> shaders;

  /// In order of time.
  std::vector<Cue> cues;
  std::vector<KeyBinding> bindings;
  /// One for each binding.
  std::vector<KeyData> keys;
  /// The axes that expressions read, and the slot of each.
  std::vector<std::string> axis_names;
  std::vector<Index> axis_slots;
  /// A text of the scene lists the keys.
  bool shows_keys = false;
  std::vector<RuleData> rules;
  std::vector<std::string> event_names;
  /// Room for the events of one tick.
  size_t max_events = 0;
  /// By node, what events call the members of its crowd.
  std::map<Index, std::vector<std::string>> member_names;
  std::vector<std::string> warnings;
  /// Of its text and its characters, to tell its snapshots from those of another.
  uint64_t identity = 0;

  Event describe(const Happening& happening) const {
    const auto name_of = [&](std::optional<Index> node) {
      return node ? std::string_view(nodes[*node].name) : std::string_view{};
    };
    Event event{event_names[happening.event],
                happening.node && happening.member
                    ? std::string_view(member_names.at(*happening.node)[*happening.member])
                    : name_of(happening.node),
                name_of(happening.other)};
    if (const std::optional<Happening::Ground>& ground = happening.ground)
      event.ground = {ground->foot, happening.point.value(), ground->normal,
                      ground->material ? std::string_view(materials[*ground->material].name) : "",
                      ground->speed};
    return event;
  }

  /// Whether a node is `top`, or somewhere under it.
  bool is_under(Index node, Index top) const {
    auto above = static_cast<int>(node);
    while (above != no_parent && above != static_cast<int>(top)) above = nodes[above].parent;
    return above != no_parent;
  }

  /// What a number is at the start, if it is made of constants and of values that start as such.
  std::optional<double> constant_start(Number number) const {
    std::vector<Index> slots;
    formulas.find_slots(number, slots);
    const auto unknown = [&](Index slot) {
      return slot >= starts.size() || std::isnan(starts[slot]);
    };
    if (formulas.varies(number) || std::any_of(slots.begin(), slots.end(), unknown))
      return std::nullopt;
    return formulas.evaluate(number, {0, starts});
  }

  /// The first tick that is not before `time`.
  uint64_t tick_at(double time) const {
    return static_cast<uint64_t>(std::ceil(std::max(time * tick_rate - 1e-6, 0.0)));
  }
};

}  // namespace sinew::detail
