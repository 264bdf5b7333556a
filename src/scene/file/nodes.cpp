// Reads the nodes, through their components, and finds the order in which to place them.

#include "runtime/sort.hpp"
#include "scene/file/reader.hpp"
#include "scene/instant.hpp"

namespace sinew::detail {
namespace {

void read_placement(Reader& reader, const Field& table, NodeData& node) {
  NumberReader& numbers = reader.numbers;
  node.placement = {numbers.vector(table["translate"], Vec3{0}), numbers.rotation(table["rotate"]),
                    numbers.size(table["scale"], Vec3{1})};
  const auto& [translate, rotate, scale] = node.placement;
  const Formulas& formulas = reader.scene.formulas;
  if (!rotate.keys && formulas.is_constant(rotate.degrees) && formulas.is_constant(translate) &&
      formulas.is_constant(scale))
    node.fixed = Instant{reader.scene, {}}.transform(node.placement);
  const Field visible = table["visible"];
  node.visible = visible.is_flag() ? (visible.flag(true) ? one : zero) : numbers.number(visible, 1);
}

[[noreturn]] void refuse_cycle(const Reader& reader, const std::vector<Index>& members) {
  const std::vector<Outline::Node>& nodes = reader.outline.nodes;
  const auto name = [&](Index item) {
    return item < nodes.size() ? nodes[item].name : reader.task_sources[item - nodes.size()].first;
  };
  // At least one of them names another; the rest may only be held by one.
  const Index culprit = *std::find_if(members.begin(), members.end(), [&](Index item) {
    return item >= nodes.size() || nodes[item].parent || nodes[item].table["surface"] ||
           reader.needs[item].nodes.size() > (nodes[item].holder == no_parent ? 0U : 1U);
  });
  const Field& place = culprit >= nodes.size() ? reader.task_sources[culprit - nodes.size()].second
                       : nodes[culprit].parent ? nodes[culprit].parent
                                               : nodes[culprit].table;
  place.fail("a cycle, in which each needs the next: " + describe_cycle(members, name));
}

void put_in_waves(Reader& reader) {
  SceneData& scene = reader.scene;
  std::vector<std::vector<Index>> links;
  for (const Needs& needs : reader.needs) {
    std::vector<Index>& own = links.emplace_back(needs.nodes);
    own.insert(own.end(), needs.tasks.begin(), needs.tasks.end());
    own.insert(own.end(), needs.alongside.begin(), needs.alongside.end());
  }
  std::vector<Index> waves(links.size());
  for (const Index item : order_by_needs(
           links, [&](const std::vector<Index>& members) { refuse_cycle(reader, members); })) {
    Index& wave = waves[item];
    for (const Index other : links[item]) wave = std::max(wave, waves[other]);
    for (const Index task : reader.needs[item].tasks) wave = std::max(wave, waves[task] + 1);
    if (wave >= scene.waves.size()) scene.waves.resize(wave + 1);
    if (item < scene.nodes.size()) {
      scene.order.push_back(item);
      ++scene.waves[wave].end;
    } else {
      Task& task = scene.tasks[item - scene.nodes.size()];
      task.wave = wave;
      scene.waves[wave].components |= uint64_t{1} << task.component;
    }
  }
  stable_sort(scene.order, [&](Index a, Index b) { return waves[a] < waves[b]; });
  for (size_t w = 1; w < scene.waves.size(); ++w) scene.waves[w].end += scene.waves[w - 1].end;
}

/// Works out the starts of the values again, with what is now known of the nodes.
void update_starts(SceneData& scene) {
  scene.starts.resize(scene.slot_count, NAN);
  for (const auto& [slot, node, property, curve] : scene.readings) {
    if (property.fixed != nullptr) scene.starts[slot] = property.fixed(scene, node);
  }
  for (const ValueData& value : scene.values)
    scene.starts[value.slot] = scene.constant_start(value.number).value_or(NAN);
}

}  // namespace

void read_nodes(Reader& reader) {
  SceneData& scene = reader.scene;
  scene.nodes.resize(reader.outline.nodes.size());
  reader.needs.resize(scene.nodes.size());
  for (Index n = 0; n < scene.nodes.size(); ++n) {
    scene.nodes[n].name = reader.outline.nodes[n].name;
    const Field& table = reader.enter(n);
    for (const auto& component : scene.components) component->declare(reader, n, table);
  }
  for (Index n = 0; n < scene.nodes.size(); ++n) {
    const NodeSource source{n, reader.enter(n), reader.needs[n]};
    read_placement(reader, source.table, scene.nodes[n]);
    for (const auto& component : scene.components) component->read(reader, source);
  }
  update_starts(scene);
  for (const auto& component : scene.components) component->link(reader);
  put_in_waves(reader);
  update_starts(scene);
  for (const auto& component : scene.components) {
    reader.numbers.enter(reader.outline.scopes.front());
    component->finish(reader);
  }
}

}  // namespace sinew::detail
