#include "scene/tick.hpp"

#include <bit>

#include "scene/components/models.hpp"
#include "scene/controls.hpp"

namespace sinew::detail {

const WorldMatrix& parent_matrix(const SceneData& scene, const WorldState& state, Index node) {
  static const WorldMatrix identity;
  const int parent = scene.nodes[node].parent;
  return parent == no_parent ? identity : state.nodes[static_cast<size_t>(parent)].world;
}

void Tick::begin() {
  for (const Reading& reading : scene.readings) {
    if (reading.property.fixed != nullptr) world.slots[reading.slot] = scene.starts[reading.slot];
  }
  for (const ValueData& value : scene.values) world.slots[value.slot] = number(value.number);
  // Twice, since expressions may read where nodes are.
  settle();
  settle();
  each(&Component::begin);
  run_cues();
  run_rules();
  settle();
  each(&Component::late_step);
}

void Tick::step(std::span<const KeyEvent> input) {
  for (size_t a = 0; a < world.axes.size(); ++a) {
    world.slots[scene.axis_slots[a]] = world.axes[a];
    if (is_movement(scene.axis_names[a])) world.axes[a] = 0;
  }
  for (const auto [index, down] : input) {
    const KeyData& key = scene.keys[index];
    if (key.hold) world.slots[*key.hold] = down ? 1 : 0;
    if (down) run(key.actions);
  }
  each(&Component::before_cues);
  run_cues();
  for (const RuleData& rule : scene.rules) {
    if (!rule.event) run(rule.actions);
  }
  run_rules();
  each(&Component::after_cues);
  settle();
  each(&Component::late_step);
  bool acted = run_rules();
  for (const auto& component : scene.components) acted = component->detect(*this) || acted;
  if (!acted) return;
  for (const Index node : scene.order) update_shown(node);
}

void Tick::each(void (Component::*hook)(Tick&) const) {
  for (const auto& component : scene.components) ((*component).*hook)(*this);
}

/// Works out everything that follows from the state.
void Tick::settle() {
  for (const Reading& reading : scene.readings) world.slots[reading.slot] = read(reading);
  update_values(seconds);
  each(&Component::before_nodes);
  size_t placed = 0;
  for (Index w = 0; w < scene.waves.size(); ++w) {
    for (; placed < scene.waves[w].end; ++placed) place(scene.order[placed]);
    for (uint64_t left = scene.waves[w].components; left != 0; left &= left - 1)
      scene.components[static_cast<size_t>(std::countr_zero(left))]->run_tasks(*this, w);
  }
  each(&Component::after_nodes);
  for (const Reading& reading : scene.readings) {
    if (reading.property.reread) world.slots[reading.slot] = read(reading);
  }
}

double Tick::read(const Reading& reading) const {
  return reading.property.read != nullptr
             ? reading.property.read(*this, reading.node)
             : Models::actor_of(scene, world, reading.node)->animator().curve(reading.curve);
}

void Tick::update_values(float elapsed) {
  for (size_t v = 0; v < scene.values.size(); ++v) {
    const ValueData& value = scene.values[v];
    if (value.constant) continue;
    double& slot = world.slots[value.slot];
    if (!value.half_life || is_first()) {
      slot = number(value.number);
    } else if (elapsed > 0) {
      const double goal = number(value.number);
      Damped gap{static_cast<float>(slot - goal), world.rates[v]};
      gap.follow(0, real(*value.half_life), elapsed);
      slot = goal + gap.value;
      world.rates[v] = gap.rate;
    }
  }
}

WorldTransform Tick::own_placement(Index node) const {
  if (const std::optional<WorldTransform>& hosts = world.placements[node]) return *hosts;
  const NodeData& data = scene.nodes[node];
  return data.fixed ? *data.fixed : transform(data.placement);
}

WorldMatrix Tick::matrix_of(const Target& target) const {
  WorldMatrix matrix;
  if (target.node) matrix = world.nodes[*target.node].world;
  if (target.node && target.joint) {
    const Actor& actor = *Models::actor_of(scene, world, *target.node);
    matrix = matrix * to_affine(joint_frame(actor.pose(), *target.joint));
  }
  matrix.origin += point(target.offset);
  return matrix;
}

void Tick::place(Index node) {
  const NodeData& data = scene.nodes[node];
  const bool jumped = is_first() || (data.parent != no_parent && world.nodes[data.parent].jumped);
  Placing placing{node, parent_matrix(scene, world, node), own_placement(node), jumped};
  for (uint64_t left = data.components; left != 0; left &= left - 1) {
    const auto component = static_cast<size_t>(std::countr_zero(left));
    scene.components[component]->place(*this, data.parts[component], placing);
  }
  NodeState& own = world.nodes[node];
  own.jumped = placing.jumped;
  own.previous = placing.jumped ? placing.local : own.local;
  own.local = placing.local;
  own.world = to_matrix(placing.local);
  if (data.parent != no_parent) own.world = placing.parent * own.world;
  update_shown(node);
}

/// Whether the node itself is, whatever its ancestors are.
bool Tick::is_visible(Index node) const {
  const NodeState& own = world.nodes[node];
  return !own.absent && (own.forced < 0 ? number(scene.nodes[node].visible) > 0 : own.forced > 0);
}

void Tick::update_shown(Index node) {
  const int parent = scene.nodes[node].parent;
  world.nodes[node].shown = is_visible(node) && (parent == no_parent || world.nodes[parent].shown);
}

bool Tick::shows_now(Index node) const {
  for (auto n = static_cast<int>(node); n != no_parent; n = scene.nodes[n].parent) {
    if (!is_visible(static_cast<Index>(n))) return false;
  }
  return true;
}

void Tick::run(const Actions& actions, const Happening* cause) {
  if (!(number(actions.when) > 0)) return;
  for (const auto& deed : actions.deeds) deed(*this, cause);
}

void Tick::run_cues() {
  for (; world.next_cue < scene.cues.size() && scene.cues[world.next_cue].tick <= world.tick;
       ++world.next_cue) {
    run(scene.cues[world.next_cue].actions);
  }
}

void Tick::raise(const Happening& happening) {
  EventList& events = world.events;
  if (events.count == events.happenings.size()) {
    events.happenings.resize(2 * events.count + 1);
    events.described.resize(events.happenings.size());
  }
  events.happenings[events.count] = happening;
  events.described[events.count++] = scene.describe(happening);
}

bool Tick::applies(const RuleData& rule, const Happening& happening) const {
  const std::optional<Happening::Ground>& ground = happening.ground;
  return (!rule.node || (happening.node && scene.is_under(*happening.node, *rule.node))) &&
         (!rule.foot || (ground && ground->foot == rule.foot)) &&
         (!rule.material || (ground && ground->material == rule.material)) &&
         (!rule.min_speed || (ground && ground->speed >= real(*rule.min_speed)));
}

bool Tick::run_rules() {
  bool acted = false;
  while (world.events.answered < world.events.count) {
    const Happening happening = world.events.happenings[world.events.answered++];
    for (const RuleData& rule : scene.rules) {
      if (rule.event != happening.event || !applies(rule, happening)) continue;
      run(rule.actions, &happening);
      acted = true;
    }
  }
  return acted;
}

}  // namespace sinew::detail
