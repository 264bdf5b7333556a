// Spawners, movers and volumes.

#include <fmt/core.h>

#include "runtime/suggest.hpp"
#include "scene/file/node_reader.hpp"

namespace sinew::detail {
namespace {

/// The copies of a repeated node are one spawner's, which is read with the first.
void join_spawner(Reader& reader, Index node, Index life) {
  const Outline::Node& source = reader.outline.nodes[node];
  const Field table = source.table["spawn"];
  const Index owner = source.table["repeat"] ? static_cast<Index>(source.holder) : node;
  std::optional<Index>& spawner = reader.scene.nodes[owner].spawner;
  if (!spawner) {
    SpawnerData data{.node = owner, .running = reader.numbers.number(table["while"], 1)};
    if (table["every"]) data.every = reader.numbers.positive(table["every"], 1);
    const std::string event = table["event"] ? table["event"].text() : "spawn";
    if (!event.empty()) data.event = reader.event(event);
    spawner = append(reader.scene.spawners, std::move(data));
  }
  reader.scene.spawners[*spawner].pool.push_back(life);
}

/// The model that the node is on, or under.
Index actor_above(const SceneData& scene, Index node, const Field& asking) {
  auto n = static_cast<int>(node);
  for (; n != no_parent; n = scene.nodes[n].parent) {
    if (const std::optional<Index> actor = scene.nodes[n].actor) return *actor;
  }
  asking.fail("during is for a volume that is on a model");
}

VolumeData read_volume(Reader& reader, Index node, const Field& table) {
  table.only({"radius", "to", "tag", "meets", "during", "color", "opacity"});
  NumberReader& numbers = reader.numbers;
  // Volumes move after all nodes, so they need none of them first.
  Needs ignored;
  VolumeData volume{
      .node = node,
      .end = table["to"] ? std::optional(ignored.target(reader, table["to"])) : std::nullopt,
      .radius = numbers.positive(table.required("radius"), 1),
      .tag = table["tag"] ? table["tag"].text() : "",
      .drawn = static_cast<bool>(table["color"]),
      .color = numbers.color(table["color"], Vec3{1}),
      .opacity = numbers.number(table["opacity"], 1)};
  for (const Field& name : table["during"].items()) {
    const Index actor = actor_above(reader.scene, node, name);
    volume.during.push_back({actor, read_move(reader.scene.actors[actor], name)});
  }
  return volume;
}

}  // namespace

void read_life(Reader& reader, Index node, Needs& needs) {
  const Field& table = reader.outline.nodes[node].table;
  const Field spawn = table["spawn"].only({"every", "while", "region", "life", "event"});
  const Field fly = table["fly"].only({"to", "speed"});
  if (!spawn && !fly) return;
  NumberReader& numbers = reader.numbers;
  LifeData life{.node = node,
                .spawned = static_cast<bool>(spawn),
                .region = spawn["region"] ? numbers.size(spawn["region"], Vec3{1}) : Number3{},
                .speed = numbers.number(fly["speed"], 1)};
  if (spawn["life"]) life.span = numbers.positive(spawn["life"], 1);
  if (fly) life.goal = needs.target(reader, fly.required("to"));
  const Index index = append(reader.scene.lives, life);
  reader.scene.nodes[node].life = index;
  if (spawn) join_spawner(reader, node, index);
}

void read_volumes(Reader& reader) {
  SceneData& scene = reader.scene;
  std::vector<Field> tables;
  std::map<std::string, std::vector<Index>, std::less<>> tagged;
  for (Index n = 0; n < scene.nodes.size(); ++n) {
    for (const Field& table : reader.enter(n)["volume"].items()) {
      const Index volume = append(scene.volumes, read_volume(reader, n, table));
      if (table["tag"]) tagged[scene.volumes[volume].tag].push_back(volume);
      tables.push_back(table);
    }
  }
  for (Index v = 0; v < tables.size(); ++v) {
    for (const Field& meeting : tables[v]["meets"].entries()) {
      const auto found = tagged.find(meeting.key());
      if (found == tagged.end()) {
        Names tags;
        for (const auto& entry : tagged) tags.push_back(entry.first);
        meeting.fail(fmt::format("no volume has the tag \"{}\"{}", meeting.key(),
                                 suggest(meeting.key(), tags)));
      }
      if (scene.volumes[v].meets.size() == 31) meeting.fail("a volume meets at most 31 tags");
      scene.volumes[v].meets.push_back({reader.event(meeting.text()), found->second});
      std::erase(scene.volumes[v].meets.back().volumes, v);
    }
    if (!scene.volumes[v].meets.empty()) scene.seekers.push_back(v);
  }
}

}  // namespace sinew::detail
