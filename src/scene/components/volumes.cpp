#include "scene/components/volumes.hpp"

#include <fmt/format.h>
#include "runtime/suggest.hpp"
#include "scene/baker.hpp"
#include "scene/components/contacts.hpp"
#include "scene/components/models.hpp"
#include "scene/painter.hpp"

namespace sinew::detail {
namespace {

/// Returns the model that the node is on, or under.
Index model_above(const SceneData& scene, Index node, const Field& asking) {
  for (auto n = static_cast<int>(node); n != no_parent; n = scene.nodes[n].parent) {
    if (const std::optional<Index> model = Models::part_of(scene.nodes[n])) return *model;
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
      .drawn = static_cast<bool>(table["color"]),
      .color = numbers.color(table["color"], Vec3{1}),
      .opacity = numbers.number(table["opacity"], 1)};
  for (const Field& name : table["during"].items()) {
    const Index part = model_above(reader.scene, node, name);
    const ModelData& model = Models::of(reader).parts[part];
    const MoveId move = model.read_move(name);
    volume.during.push_back(
        {part, move, model.active.contains(move) ? model.active.at(move) : Window{0, forever}});
  }
  return volume;
}

Transform shape_of(const VolumeState& volume, float fraction) {
  const float width = 2 * glm::mix(volume.from.radius, volume.to.radius, fraction);
  return shape_between(glm::mix(Vec3{volume.from.a}, Vec3{volume.to.a}, fraction),
                       glm::mix(Vec3{volume.from.b}, Vec3{volume.to.b}, fraction), width, width);
}

}  // namespace

VolumesState Volumes::first_state() const {
  VolumesState first{Vector<VolumeState>(parts.size())};
  ContactMemory& memory = first.memory.value;
  for (const std::vector<Index>& members : tags) memory.trees.emplace_back(members.size());
  memory.pending.resize(seekers.size());
  memory.bracket.resize(2 * seekers.size());
  memory.watchful.resize(seekers.size());
  return first;
}

void Volumes::read(Reader& reader, const NodeSource& source) {
  for (const Field& table : source.table["volume"].items()) {
    Needs& needs = reader.exact.emplace_back(Needs{{source.node}});
    if (table.is_table() && table["to"]) needs.target(reader, table["to"]);
  }
}

void Volumes::finish(Reader& reader) {
  std::vector<Field> tables;
  std::map<std::string, std::vector<Index>, std::less<>> tagged;
  for (Index n = 0; n < reader.scene.nodes.size(); ++n) {
    for (const Field& table : reader.enter(n)["volume"].items()) {
      const Index volume = add(reader, n, read_volume(reader, n, table));
      if (table["tag"]) tagged[table["tag"].text()].push_back(volume);
      tables.push_back(table);
    }
  }
  std::map<std::string_view, Index> sought;
  for (Index v = 0; v < tables.size(); ++v) {
    for (const Field& meeting : tables[v]["meets"].entries()) {
      const auto found = tagged.find(meeting.key());
      if (found == tagged.end()) {
        Names names;
        for (const auto& entry : tagged) names.push_back(entry.first);
        meeting.fail(fmt::format("no volume has the tag \"{}\"{}", meeting.key(),
                                 suggest(meeting.key(), names)));
      }
      if (parts[v].meets.size() == 31) meeting.fail("a volume meets at most 31 tags");
      const auto [tag, is_new] = sought.try_emplace(found->first, tags.size());
      if (is_new) tags.push_back(found->second);
      parts[v].meets.push_back({reader.event(meeting.text()), tag->second});
    }
    if (!parts[v].meets.empty()) seekers.push_back(v);
    reader.scene.max_events += parts[v].meets.size();
  }
}

/// Sweeps each volume over the tick.
void Volumes::late_step(Tick& tick) const {
  const auto is_now = [&](const VolumeData::During& during) {
    return Models::state(tick.world)[during.model].actor().animator().within(during.move,
                                                                             during.window);
  };
  for (size_t v = 0; v < parts.size(); ++v) {
    const VolumeData& data = parts[v];
    VolumeState& volume = state(tick.world).volumes[v];
    const NodeState& node = tick.world.nodes[data.node];
    const PlacedVolume now{
        node.world.origin, data.end ? tick.locate(*data.end) : node.world.origin,
        std::max(tick.real(data.radius), 0.0F) * node.world.relative_to().largest_scale()};
    volume.from = node.jumped ? now : volume.to;
    volume.to = now;
    volume.active =
        data.during.empty() || std::any_of(data.during.begin(), data.during.end(), is_now);
    if (node.jumped || !volume.active || !node.shown) volume.touching = 0;
  }
}

bool Volumes::detect(Tick& tick) const { return !seekers.empty() && raise_contacts(*this, tick); }

void Volumes::show(Painter& painter) const {
  for (size_t v = 0; v < parts.size(); ++v) {
    const VolumeData& data = parts[v];
    const VolumeState& volume = state(painter.world).volumes[v];
    if (!data.drawn || !volume.active || !painter.shown(data.node)) continue;
    painter.add(
        data.end ? Shape::capsule : Shape::sphere, shape_of(volume, painter.fraction),
        {.tint = painter.tint(data.color, data.opacity), .casts_shadow = false, .one_sided = true});
  }
}

void Volumes::bake(Baker& baker) const {
  for (size_t v = 0; v < parts.size(); ++v) {
    const VolumeData& data = parts[v];
    const VolumeState& volume = state(baker.world).volumes[v];
    if (data.drawn)
      baker.put_shape(data.node, no_parent, data.end ? Shape::capsule : Shape::sphere,
                      shape_of(volume, 1), {}, baker.tint(data.color, data.opacity), volume.active);
  }
}

template std::unique_ptr<Component> make_component<Volumes>();

}  // namespace sinew::detail
