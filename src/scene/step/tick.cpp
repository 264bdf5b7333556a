// The order of a tick, and its values.

#include "scene/stepper.hpp"

namespace sinew::detail {

void Stepper::begin() {
  for (const ValueData& value : scene_.values) state_.slots[value.slot] = of(value.number);
  // Twice, since expressions may read where nodes are.
  settle();
  settle();
  for (Index b = 0; b < scene_.bodies.size(); ++b) {
    const std::optional<Index> life = scene_.nodes[scene_.bodies[b].node].life;
    if (scene_.bodies[b].starts && !(life && scene_.lives[*life].spawned)) start(b);
  }
  run_cues();
  run_rules();
  settle();
  gather_crowds();
  move_volumes();
}

void Stepper::step(std::span<const KeyEvent> input, const ParallelFor& parallel_for) {
  for (const auto [index, down] : input) {
    const KeyData& key = scene_.keys[index];
    if (key.hold) state_.slots[*key.hold] = down ? 1 : 0;
    if (down) run(key.actions);
  }
  move_bodies();
  run_cues();
  for (const RuleData& rule : scene_.rules) {
    if (!rule.event) run(rule.actions);
  }
  run_rules();
  run_spawners();
  settle();
  move_crowds(parallel_for);
  move_volumes();
  const bool answered = run_rules();
  if (!find_contacts() && !answered) return;
  for (const Index item : scene_.order) {
    if (item < scene_.nodes.size()) show(item);
  }
}

void Stepper::move_bodies() {
  for (size_t b = 0; b < scene_.bodies.size(); ++b) {
    const BodyData& data = scene_.bodies[b];
    WorldState::Mover& mover = state_.movers[b];
    if (!mover.active) continue;
    const Surroundings surroundings{of(scene_.gravity) * real(data.gravity),
                                    real(scene_.ground) + real(data.radius), real(data.restitution),
                                    real(data.friction)};
    if (!sinew::step(mover.body, surroundings, seconds_)) continue;
    ++mover.bounces;
    mover.last_bounce = state_.tick;
    raise({SceneData::bounce, data.node, {}, mover.body.position});
  }
}

/// Works out everything that follows from the state.
void Stepper::settle() {
  for (const Reading& reading : scene_.readings) state_.slots[reading.slot] = read(reading);
  update_values(seconds_);
  for (const Index item : scene_.order) {
    item < scene_.nodes.size() ? place(item)
                               : constrain(scene_.constraints[item - scene_.nodes.size()]);
  }
  move_ropes();
  // Scenery that scrolls by these must keep pace with the feet, so they cannot be a tick late.
  for (const Reading& reading : scene_.readings) {
    if (reading.kind >= Reading::Kind::travel_x) state_.slots[reading.slot] = read(reading);
  }
}

void Stepper::update_values(float seconds) {
  for (size_t v = 0; v < scene_.values.size(); ++v) {
    const ValueData& value = scene_.values[v];
    if (value.constant) continue;
    double& slot = state_.slots[value.slot];
    if (!value.half_life || state_.tick == 0) {
      slot = of(value.number);
    } else if (seconds > 0) {
      const double goal = of(value.number);
      Damped gap{static_cast<float>(slot - goal), state_.rates[v]};
      gap.follow(0, real(*value.half_life), seconds);
      slot = goal + gap.value;
      state_.rates[v] = gap.rate;
    }
  }
}

double Stepper::read(const Reading& reading) const {
  using enum Reading::Kind;
  const NodeData& node = scene_.nodes[reading.node];
  const WorldState::Mover mover = node.body ? state_.movers[*node.body] : WorldState::Mover{};
  const auto since = [&](uint64_t tick) {
    return static_cast<double>(state_.tick - tick) / scene_.tick_rate;
  };
  const int axis = static_cast<int>(reading.kind) % 3;
  constexpr double never = 1e6;
  switch (reading.kind) {
    case bounces: return mover.bounces;
    case since_bounce: return mover.bounces == 0 ? never : since(mover.last_bounce);
    case travel_x:
    case travel_z:
      return node.actor ? state_.actors[*node.actor].travelled[reading.kind == travel_x ? 0 : 1]
                        : 0;
    case age:
      return node.life && state_.lives[*node.life].alive ? since(state_.lives[*node.life].born) : 0;
    case vx:
    case vy:
    case vz: return mover.active ? mover.body.velocity[axis] : 0;
    default:
      return mover.active ? mover.body.position[axis]
                          : state_.nodes[reading.node].world.translation()[axis];
  }
}

}  // namespace sinew::detail
