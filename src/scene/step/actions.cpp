// What keys, cues and rules do, and the spawners.

#include <algorithm>

#include "scene/stepper.hpp"

namespace sinew::detail {

void Stepper::run_cues() {
  for (; state_.next_cue < scene_.cues.size() && scene_.cues[state_.next_cue].tick <= state_.tick;
       ++state_.next_cue) {
    run(scene_.cues[state_.next_cue].actions);
  }
}

void Stepper::run(const Actions& actions, const Happening* cause) {
  if (!(of(actions.when) > 0)) return;
  for (const auto& [slot, value] : actions.set) state_.slots[slot] = of(value);
  for (const auto& [slot, value] : actions.count) state_.slots[slot] += of(value);
  for (const Index slot : actions.toggle) state_.slots[slot] = state_.slots[slot] == 0 ? 1 : 0;
  if (!actions.set.empty() || !actions.count.empty() || !actions.toggle.empty()) update_values(0);
  if (actions.cut) state_.camera = static_cast<int>(*actions.cut);
  for (const Index node : actions.show) state_.nodes[node].forced = 1;
  for (const Index node : actions.hide) state_.nodes[node].forced = 0;
  direct(actions);

  const std::optional<Index> subject = cause != nullptr ? cause->node : std::nullopt;
  for (int n = actions.destroy_subject && subject ? static_cast<int>(*subject) : no_parent;
       n != no_parent; n = scene_.nodes[n].parent) {
    if (const std::optional<Index> life = scene_.nodes[n].life) {
      destroy(*life);
      break;
    }
  }
  for (const Index life : actions.destroy) destroy(life);
  for (const auto& [spawner, count] : actions.spawn) {
    const SpawnerData& data = scene_.spawners[spawner];
    const auto wanted =
        static_cast<size_t>(std::clamp(of(count), 0.0, static_cast<double>(data.pool.size())));
    for (size_t i = 0; i < wanted; ++i) spawn(data, cause != nullptr ? cause->point : std::nullopt);
  }

  push(actions);
  for (const Index event : actions.events)
    raise({event, subject, {}, cause != nullptr ? cause->point : std::nullopt});
}

void Stepper::push(const Actions& actions) {
  for (const Index body : actions.stop) state_.movers[body].active = false;
  for (const Index body : actions.start) start(body);
  for (const auto& [body, velocity, spin] : actions.impulses) {
    if (!state_.movers[body].active) start(body);
    state_.movers[body].body.velocity += of(velocity);
    state_.movers[body].body.spin += of(spin) * radians(1);
  }
}

void Stepper::direct(const Actions& actions) {
  const auto or_cut = [](float fade, Transition usual) {
    return fade > 0 ? usual : Transition::cut;
  };
  for (const auto& [actor, layer, fade] : actions.cancel)
    state_.actors[actor].animator.cancel(layer, real(fade),
                                         or_cut(real(fade), Transition::cross_fade));
  for (const auto& [actor, move, fade, transition] : actions.play)
    state_.actors[actor].animator.play(move, real(fade), or_cut(real(fade), transition));
  for (const auto& [actor, move] : actions.queue) state_.actors[actor].animator.queue(move);
}

/// With no position, from where its node's own `translate` puts it.
void Stepper::start(Index body, std::optional<Vec3> position) {
  const BodyData& data = scene_.bodies[body];
  const NodeData& node = scene_.nodes[data.node];
  state_.movers[body] = {.body = {.position = position.value_or(
                                      parent_matrix(node).point(of(node.placement.translate))),
                                  .velocity = of(data.velocity),
                                  .spin = of(data.spin) * radians(1)},
                         .active = true};
}

void Stepper::raise(const Happening& happening) {
  if (state_.event_count == state_.events.size()) {
    state_.events.resize(2 * state_.event_count + 1);
    state_.happenings.resize(state_.events.size());
  }
  state_.happenings[state_.event_count] = happening;
  state_.events[state_.event_count++] = scene_.describe(happening);
}

bool Stepper::run_rules() {
  bool acted = false;
  while (state_.answered < state_.event_count) {
    const Happening happening = state_.happenings[state_.answered++];
    for (const RuleData& rule : scene_.rules) {
      if (rule.event != happening.event) continue;
      if (rule.node && !(happening.node && scene_.is_under(*happening.node, *rule.node))) continue;
      run(rule.actions, &happening);
      acted = true;
    }
  }
  return acted;
}

void Stepper::run_spawners() {
  for (Index l = 0; l < scene_.lives.size(); ++l) {
    const std::optional<Number> span = scene_.lives[l].span;
    const double age = static_cast<double>(state_.tick - state_.lives[l].born) / scene_.tick_rate;
    if (state_.lives[l].alive && span && age >= of(*span)) destroy(l);
  }
  for (size_t s = 0; s < scene_.spawners.size(); ++s) {
    const SpawnerData& spawner = scene_.spawners[s];
    if (!spawner.every) continue;
    double& wait = state_.spawn_waits[s];
    // While it is off, a whole wait is always ahead.
    if (state_.tick == 1 || !(of(spawner.running) > 0)) wait = of(*spawner.every);
    if (!(of(spawner.running) > 0)) continue;
    wait -= 1 / scene_.tick_rate;
    for (size_t left = spawner.pool.size(); wait < 1e-9 && left > 0; --left) {
      spawn(spawner, std::nullopt);
      wait += of(*spawner.every);
    }
    wait = std::max(wait, 0.0);
  }
}

/// Does nothing if all of its copies are in use.
void Stepper::spawn(const SpawnerData& spawner, std::optional<Vec3> origin) {
  const auto free = std::find_if(spawner.pool.begin(), spawner.pool.end(),
                                 [&](Index life) { return !state_.lives[life].alive; });
  if (free == spawner.pool.end()) return;
  const LifeData& data = scene_.lives[*free];
  const NodeData& node = scene_.nodes[data.node];
  Vec3 scatter = of(data.region);
  for (int c = 0; c < 3; ++c) scatter[c] *= static_cast<float>(state_.random.next() - 0.5);
  const Affine parent = parent_matrix(node);
  const Vec3 position =
      origin.value_or(parent.point(of(node.placement.translate))) + parent.vector(scatter);
  state_.lives[*free] = {.alive = true, .fresh = true, .born = state_.tick, .position = position};
  if (node.body) start(*node.body, position);
  if (spawner.event) raise({*spawner.event, data.node, {}, position});
}

void Stepper::destroy(Index life) {
  state_.lives[life].alive = false;
  if (const std::optional<Index> body = scene_.nodes[scene_.lives[life].node].body)
    state_.movers[*body].active = false;
}

}  // namespace sinew::detail
