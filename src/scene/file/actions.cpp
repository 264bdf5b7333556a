// The timeline and the keys, and the actions that both are made of.

#include <fmt/core.h>

#include "scene/file/reader.hpp"
#include "scene/suggest.hpp"

namespace sinew::detail {
namespace {

Names with_actions(Names keys) {
  keys.insert(keys.end(), {"set", "toggle", "cut", "show", "hide", "play", "stop", "start",
                           "impulse", "event"});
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

Actions read_actions(Reader& reader, const Field& table) {
  NumberReader& numbers = reader.numbers;
  const auto body = [&](const Field& name) {
    return reader.component(name, &NodeData::body, "body");
  };
  Actions actions;
  for (const Field& entry : table["set"].entries())
    actions.set.push_back({settable(reader, entry.key(), entry), numbers.number(entry, 0)});
  for (const Field& name : table["toggle"].items())
    actions.toggle.push_back(settable(reader, name.text(), name));
  if (const Field cut = table["cut"]) {
    reader.component(cut, &NodeData::camera, "camera");
    actions.cut = reader.node(cut);
  }
  for (const Field& name : table["show"].items()) actions.show.push_back(reader.node(name));
  for (const Field& name : table["hide"].items()) actions.hide.push_back(reader.node(name));
  for (const Field& play : table["play"].items()) {
    const Index actor = reader.component(play.only({"node", "clip", "fade"}).required("node"),
                                         &NodeData::actor, "model");
    actions.play.push_back({actor,
                            read_clip(*reader.scene.actors[actor].character, play.required("clip")),
                            numbers.number(play["fade"], 0.25)});
  }
  for (const Field& name : table["stop"].items()) actions.stop.push_back(body(name));
  for (const Field& name : table["start"].items()) actions.start.push_back(body(name));
  for (const Field& impulse : table["impulse"].items()) {
    actions.impulses.push_back({body(impulse.only({"node", "velocity", "spin"}).required("node")),
                                numbers.vector(impulse["velocity"], Vec3{0}),
                                numbers.vector(impulse["spin"], Vec3{0})});
  }
  for (const Field& name : table["event"].items()) actions.events.push_back(name.text());
  return actions;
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

}  // namespace sinew::detail
