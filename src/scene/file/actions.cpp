// The timeline, the keys and the rules, and the actions that all are made of.

#include <fmt/format.h>

#include "runtime/sort.hpp"
#include "runtime/suggest.hpp"
#include "scene/controls.hpp"
#include "scene/file/reader.hpp"
#include "scene/tick.hpp"

namespace sinew::detail {
namespace {

Names with_actions(const Reader& reader, Names keys) {
  keys.insert(keys.end(), {"when", "reset", "set", "count", "toggle", "show", "hide", "event"});
  for (const auto& component : reader.scene.components) {
    const Names own = component->action_keys();
    keys.insert(keys.end(), own.begin(), own.end());
  }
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
  if (value->frozen)
    place.fail(fmt::format("\"{}\" gives a solid its size, so it cannot be changed", name));
  if (!value->constant)
    place.fail(fmt::format("\"{}\" is animated, and only a constant value can be changed", name));
  return found->second;
}

void read_changes(Reader& reader, const Field& table, Actions& actions) {
  const auto change = [&](Index slot, auto update) {
    actions.deeds.emplace_back([=](Tick& tick, const Happening*) {
      tick.world.slots[slot] = update(tick, tick.world.slots[slot]);
    });
  };
  for (const Field& name : table["reset"].items()) {
    const Index slot = settable(reader, name.text(), name);
    const Number start = reader.scene.formulas.constant(reader.scene.starts[slot]);
    change(slot, [=](const Tick& tick, double) { return tick.number(start); });
  }
  for (const Field& entry : table["set"].entries()) {
    const Index slot = settable(reader, entry.key(), entry);
    const Number value = reader.numbers.number(entry, 0);
    change(slot, [=](const Tick& tick, double) { return tick.number(value); });
  }
  for (const Field& entry : table["count"].entries()) {
    const Index slot = settable(reader, entry.key(), entry);
    const Number value = reader.numbers.number(entry, 0);
    change(slot, [=](const Tick& tick, double was) { return was + tick.number(value); });
  }
  for (const Field& name : table["toggle"].items())
    change(settable(reader, name.text(), name),
           [](const Tick&, double was) { return was == 0 ? 1 : 0; });
  if (!actions.deeds.empty())
    actions.deeds.emplace_back([](Tick& tick, const Happening*) { tick.update_values(0); });
}

Actions read_actions(Reader& reader, const Field& table) {
  Actions actions{.when = reader.numbers.number(table["when"], 1)};
  read_changes(reader, table, actions);
  for (const bool show : {true, false}) {
    for (const Field& name : table[show ? "show" : "hide"].items()) {
      actions.deeds.emplace_back([show, node = reader.node(name)](Tick& tick, const Happening*) {
        tick.world.nodes[node].forced = show ? 1 : 0;
      });
    }
  }
  for (const auto& component : reader.scene.components)
    component->read_actions(reader, table, actions);
  for (const Field& name : table["event"].items()) {
    const Index event = actions.raises.emplace_back(reader.event(name.text()));
    actions.deeds.emplace_back([event](Tick& tick, const Happening* cause) {
      tick.raise(cause != nullptr ? Happening{event, cause->node, {}, cause->point, cause->member}
                                  : Happening{event});
    });
  }
  return actions;
}

std::optional<Index> read_foot(const Field& field) {
  if (!field) return std::nullopt;
  return static_cast<Index>(field.is_text() ? field.choice({"left", "right"})
                                            : static_cast<size_t>(field.number(0, 15)));
}

/// Counts the events that actions can raise of their own accord in one tick, with each key pressed
/// a few times.
size_t count_unprompted_events(const SceneData& scene) {
  size_t count = 0;
  for (const Cue& cue : scene.cues) count += cue.actions.raises.size();
  for (const KeyData& key : scene.keys) count += 4 * key.actions.raises.size();
  for (const RuleData& rule : scene.rules) count += rule.event ? 0 : rule.actions.raises.size();
  return count;
}

}  // namespace

void read_timeline(Reader& reader, const Field& list) {
  std::vector<Cue>& cues = reader.scene.cues;
  for (const Field& cue : list.items()) {
    const double time = cue.only(with_actions(reader, {"at"})).required("at").number(0, 1e9);
    cues.push_back({reader.scene.tick_at(time), read_actions(reader, cue)});
  }
  stable_sort(cues, [](const Cue& a, const Cue& b) { return a.tick < b.tick; });
}

void read_key_bindings(Reader& reader, const Field& table) {
  for (const Field& entry : table.only(key_names()).entries()) {
    entry.only(with_actions(reader, {"label", "hold"}));
    reader.scene.bindings.push_back(
        {std::string(entry.key()), entry["label"] ? entry["label"].text() : ""});
    KeyData& key = reader.scene.keys.emplace_back(KeyData{read_actions(reader, entry)});
    if (const Field hold = entry["hold"]) key.hold = settable(reader, hold.text(), hold);
  }
  for (auto& [binding, actions] : reader.offered_keys) {
    if (table[binding.key]) continue;
    reader.scene.bindings.push_back(binding);
    reader.scene.keys.push_back({std::move(actions)});
  }
}

void read_rules(Reader& reader, const Field& list) {
  SceneData& scene = reader.scene;
  const std::vector<Field> tables = list.items();
  for (const Field& table : tables) {
    table.only(with_actions(reader, {"on", "node", "foot", "surface", "min_speed"}));
    for (const char* key : {"node", "foot", "surface", "min_speed"}) {
      if (table[key] && !table["on"])
        table[key].fail(fmt::format("{} is for a rule that has \"on\"", key));
    }
    scene.rules.push_back(
        {.node = table["node"] ? std::optional(reader.node(table["node"])) : std::nullopt,
         .actions = read_actions(reader, table),
         .foot = read_foot(table["foot"]),
         .material = reader.material(table["surface"]),
         .min_speed = table["min_speed"]
                          ? std::optional(reader.numbers.number(table["min_speed"], 0))
                          : std::nullopt});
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
    for (const Index raised : scene.rules[r].actions.raises) raises[event].push_back(raised);
  }

  constexpr size_t max_fan_out = 1000;
  std::vector<size_t> fan_out(names.size(), 1);
  const auto on_cycle = [&](const std::vector<Index>& members) {
    places[members[0]].fail(
        "a cycle of rules, in which each event raises the next: " +
        describe_cycle(members, [&](Index event) { return std::string(names[event]); }));
  };
  for (const Index event : order_by_needs(raises, on_cycle)) {
    for (const Index raised : raises[event]) fan_out[event] += fan_out[raised];
    if (fan_out[event] > max_fan_out)
      places[event].fail(
          fmt::format("one such event would raise more than the limit of {}", max_fan_out));
  }
  scene.max_events = (scene.max_events + count_unprompted_events(scene)) *
                     *std::max_element(fan_out.begin(), fan_out.end());
}

}  // namespace sinew::detail
