// The timeline, the keys and the rules, and the actions that all are made of.

#include <fmt/core.h>

#include "runtime/suggest.hpp"
#include "scene/file/reader.hpp"

namespace sinew::detail {
namespace {

Names with_actions(Names keys) {
  keys.insert(keys.end(),
              {"when", "reset", "set", "count", "toggle", "cut", "show", "hide", "cancel", "play",
               "queue", "destroy", "spawn", "stop", "start", "impulse", "event"});
  return keys;
}

/// The slot of a value that actions may change. `place` is where it is named.
Index settable(const Reader& reader, std::string_view name, const Field& place) {
  const SceneData& scene = reader.scene;
  const auto& slots = reader.outline.scopes.front().values;
  const auto found = slots.find(name);
  if (found == slots.end()) {
    place.fail(fmt::format("no value \"{}\"{}", name,
                           suggest(name, {scene.value_names.begin(), scene.value_names.end()})));
  }
  const auto value = std::find_if(scene.values.begin(), scene.values.end(),
                                  [&](const ValueData& v) { return v.slot == found->second; });
  if (!value->constant)
    place.fail(fmt::format("\"{}\" is animated, and only a constant value can be changed", name));
  return found->second;
}

void read_changes(Reader& reader, const Field& table, Actions& actions) {
  NumberReader& numbers = reader.numbers;
  for (const Field& name : table["reset"].items()) {
    const Index slot = settable(reader, name.text(), name);
    actions.set.push_back({slot, reader.scene.formulas.constant(reader.scene.starts[slot])});
  }
  for (const Field& entry : table["set"].entries())
    actions.set.push_back({settable(reader, entry.key(), entry), numbers.number(entry, 0)});
  for (const Field& entry : table["count"].entries())
    actions.count.push_back({settable(reader, entry.key(), entry), numbers.number(entry, 0)});
  for (const Field& name : table["toggle"].items())
    actions.toggle.push_back(settable(reader, name.text(), name));
}

void read_directions(Reader& reader, const Field& table, Actions& actions) {
  const auto actor_of = [&](const Field& entry, const Names& keys) {
    return reader.component(entry.only(keys).required("node"), &NodeData::actor, "model");
  };
  const std::vector<ActorData>& actors = reader.scene.actors;
  for (const Field& cancel : table["cancel"].items()) {
    const Index actor = actor_of(cancel, {"node", "layer", "fade"});
    actions.cancel.push_back({actor, read_layer(actors[actor], cancel["layer"]),
                              reader.numbers.number(cancel["fade"], 0.25)});
  }
  for (const Field& play : table["play"].items()) {
    const Index actor = actor_of(play, {"node", "clip", "fade", "transition"});
    actions.play.push_back({actor, read_move(actors[actor], play.required("clip")),
                            reader.numbers.number(play["fade"], 0.25),
                            read_transition(play["transition"])});
  }
  for (const Field& queue : table["queue"].items()) {
    const Index actor = actor_of(queue, {"node", "clip"});
    actions.queue.push_back({actor, read_move(actors[actor], queue.required("clip"))});
  }
}

void read_spawns(Reader& reader, const Field& table, Actions& actions) {
  const SceneData& scene = reader.scene;
  for (const Field& name : table["destroy"].items()) {
    if (name.is_flag()) {
      if (!table["on"]) name.fail("destroy = true is for a rule's event; here it needs a node");
      actions.destroy_subject = name.flag(false);
    } else if (const std::optional<Index> spawner = scene.nodes[reader.node(name)].spawner) {
      const std::vector<Index>& pool = scene.spawners[*spawner].pool;
      actions.destroy.insert(actions.destroy.end(), pool.begin(), pool.end());
    } else {
      actions.destroy.push_back(reader.component(name, &NodeData::life, "spawn or fly"));
    }
  }
  for (const Field& spawn : table["spawn"].items()) {
    const bool plain = spawn.is_text();
    const Field name = plain ? spawn : spawn.only({"node", "count"}).required("node");
    actions.spawn.push_back({reader.component(name, &NodeData::spawner, "spawn"),
                             plain ? one : reader.numbers.number(spawn["count"], 1)});
  }
}

Actions read_actions(Reader& reader, const Field& table) {
  NumberReader& numbers = reader.numbers;
  const auto body = [&](const Field& name) {
    return reader.component(name, &NodeData::body, "body");
  };
  Actions actions{.when = numbers.number(table["when"], 1)};
  read_changes(reader, table, actions);
  read_directions(reader, table, actions);
  read_spawns(reader, table, actions);
  if (const Field cut = table["cut"]) {
    reader.component(cut, &NodeData::camera, "camera");
    actions.cut = reader.node(cut);
  }
  for (const Field& name : table["show"].items()) actions.show.push_back(reader.node(name));
  for (const Field& name : table["hide"].items()) actions.hide.push_back(reader.node(name));
  for (const Field& name : table["stop"].items()) actions.stop.push_back(body(name));
  for (const Field& name : table["start"].items()) actions.start.push_back(body(name));
  for (const Field& impulse : table["impulse"].items()) {
    actions.impulses.push_back({body(impulse.only({"node", "velocity", "spin"}).required("node")),
                                numbers.vector(impulse["velocity"], Vec3{0}),
                                numbers.vector(impulse["spin"], Vec3{0})});
  }
  for (const Field& name : table["event"].items())
    actions.events.push_back(reader.event(name.text()));
  return actions;
}

/// The events that one run of `actions` can raise, once for each time.
std::vector<Index> raised_by(const SceneData& scene, const Actions& actions) {
  std::vector<Index> events = actions.events;
  for (const Actions::Spawn& spawn : actions.spawn) {
    const SpawnerData& spawner = scene.spawners[spawn.spawner];
    if (spawner.event) events.push_back(*spawner.event);
  }
  return events;
}

/// Room for every event of one tick, with each key pressed a few times. `fan_out` is the most that
/// any one event comes to, with all that the rules raise in turn.
size_t most_events(const SceneData& scene, size_t fan_out) {
  size_t count = 2 * scene.bodies.size() + scene.lives.size();
  for (const Index v : scene.seekers) count += scene.volumes[v].meets.size();
  for (const ActorData& actor : scene.actors) count += 2 * actor.events.size();
  for (const Cue& cue : scene.cues) count += cue.actions.events.size();
  for (const KeyData& key : scene.keys) count += 4 * key.actions.events.size();
  for (const RuleData& rule : scene.rules) count += rule.event ? 0 : rule.actions.events.size();
  return count * fan_out;
}

}  // namespace

void read_timeline(Reader& reader, const Field& list) {
  std::vector<Cue>& cues = reader.scene.cues;
  for (const Field& cue : list.items()) {
    const double time = cue.only(with_actions({"at"})).required("at").number(0, 1e9);
    cues.push_back({reader.scene.tick_at(time), read_actions(reader, cue)});
  }
  std::stable_sort(cues.begin(), cues.end(),
                   [](const Cue& a, const Cue& b) { return a.tick < b.tick; });
}

void read_key_bindings(Reader& reader, const Field& table) {
  constexpr std::string_view single = "abcdefghijklmnopqrstuvwxyz0123456789";
  Names keys{"up", "down", "left", "right", "enter"};
  for (size_t i = 0; i < single.size(); ++i) keys.push_back(single.substr(i, 1));
  for (const Field& entry : table.only(keys).entries()) {
    entry.only(with_actions({"label", "hold"}));
    reader.scene.bindings.push_back(
        {std::string(entry.key()), entry["label"] ? entry["label"].text() : ""});
    KeyData& key = reader.scene.keys.emplace_back(KeyData{read_actions(reader, entry)});
    if (const Field hold = entry["hold"]) key.hold = settable(reader, hold.text(), hold);
  }
}

void read_rules(Reader& reader, const Field& list) {
  SceneData& scene = reader.scene;
  const std::vector<Field> tables = list.items();
  for (const Field& table : tables) {
    table.only(with_actions({"on", "node"}));
    if (table["node"] && !table["on"]) table["node"].fail("node is for a rule that has \"on\"");
    scene.rules.push_back(
        {.node = table["node"] ? std::optional(reader.node(table["node"])) : std::nullopt,
         .actions = read_actions(reader, table)});
  }
  const Names names{scene.event_names.begin(), scene.event_names.end()};
  std::vector<std::vector<Index>> raises(names.size());
  std::vector<Field> places(names.size());
  for (size_t r = 0; r < tables.size(); ++r) {
    const Field on = tables[r]["on"];
    if (!on) continue;
    const auto event =
        static_cast<Index>(std::find(names.begin(), names.end(), on.text()) - names.begin());
    if (event == names.size())
      on.fail(
          fmt::format("nothing raises an event \"{}\"{}", on.text(), suggest(on.text(), names)));
    scene.rules[r].event = event;
    places[event] = on;
    for (const Index raised : raised_by(scene, scene.rules[r].actions))
      raises[event].push_back(raised);
  }

  constexpr size_t widest = 1000;
  std::vector<size_t> fan_out(names.size(), 1);
  const auto on_cycle = [&](const std::vector<Index>& members) {
    places[members[0]].fail(
        "a cycle of rules, in which each event raises the next: " +
        describe_cycle(members, [&](Index event) { return std::string(names[event]); }));
  };
  for (const Index event : order_by_needs(raises, on_cycle)) {
    for (const Index raised : raises[event]) fan_out[event] += fan_out[raised];
    if (fan_out[event] > widest)
      places[event].fail(
          fmt::format("one such event would raise more than the limit of {}", widest));
  }
  scene.most_events = most_events(scene, *std::max_element(fan_out.begin(), fan_out.end()));
}

}  // namespace sinew::detail
