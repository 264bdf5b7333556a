#include "scene/file/reader.hpp"

#include <fmt/format.h>

#include "runtime/suggest.hpp"
#include "scene/components/models.hpp"

namespace sinew::detail {

Vec3 plain_vector(const Field& field, Vec3 fallback) {
  if (!field) return fallback;
  const std::vector<Field> items = field.items();
  if (items.size() != 3) field.expected("a list of 3 plain numbers");
  return {items[0].number(), items[1].number(), items[2].number()};
}

Target Needs::target(Reader& reader, const Field& name, const Field& offset) {
  const Site site = reader.site(name);
  nodes.push_back(site.node);
  if (site.joint) joints.emplace_back(site.node, std::vector{*site.joint});
  return {site.node, site.joint, reader.numbers.vector(offset, Vec3{0})};
}

Target Needs::target(Reader& reader, const Field& field) {
  if (field.is_text()) return target(reader, field, {});
  if (!field.is_table() || field["keys"]) return {.offset = reader.numbers.vector(field, Vec3{0})};
  field.only({"node", "offset"});
  return target(reader, field.required("node"), field["offset"]);
}

Field NodeSource::part(std::string_view key, std::initializer_list<std::string_view> allowed,
                       std::initializer_list<std::string_view> rivals) const {
  const Field own = table[key];
  if (!own) return own;
  for (const std::string_view rival : rivals) {
    if (table[rival])
      table[rival].fail(fmt::format("a node cannot have both {} and {}", key, rival));
  }
  return own.only(allowed);
}

Index Reader::part(const Field& name, size_t component, std::string_view what) const {
  if (const std::optional<Index> found = scene.nodes[node(name)].part(component)) return *found;
  fail_lacking(name, what.empty() ? scene.components[component]->keys()[0] : what,
               [&](Index other) { return scene.nodes[other].part(component).has_value(); });
}

void Reader::fail_lacking(const Field& name, std::string_view what,
                          const std::function<bool(Index)>& has) const {
  Names having;
  for (Index n = 0; n < scene.nodes.size(); ++n) {
    if (has(n)) having.push_back(scene.nodes[n].name);
  }
  name.fail(
      fmt::format("node \"{}\" has no {}{}", name.text(), what, suggest(name.text(), having)));
}

Index Reader::add_task(Task task, std::string name, const Field& place, Needs waits_for) {
  scene.tasks.push_back(task);
  task_sources.emplace_back(std::move(name), place);
  needs.push_back(std::move(waits_for));
  return static_cast<Index>(needs.size() - 1);
}

const Field& Reader::enter(Index node) {
  numbers.enter(*outline.nodes[node].scope, node);
  return outline.nodes[node].table;
}

Site Reader::site(const Field& name) const {
  const std::string text = name.text();
  if (const std::optional<Index> whole = outline.find_node(text, numbers.scope())) return {*whole};
  for (size_t slash = text.find('/'); slash != std::string::npos;
       slash = text.find('/', slash + 1)) {
    const std::optional<Index> owner = outline.find_node(text.substr(0, slash), numbers.scope());
    const std::optional<Index> found = owner ? Models::part_of(scene.nodes[*owner]) : std::nullopt;
    if (!found) continue;
    const ModelData& model = Models::of(scene).parts[*found];
    const Result<size_t> joint = model.character->joint_id(text.substr(slash + 1));
    if (!joint) name.fail(joint.error().what());
    return {model.node, joint.value(), text.substr(slash + 1)};
  }
  return {node(name)};
}

std::optional<Index> Reader::material(const Field& name) const {
  if (!name) return std::nullopt;
  const std::string text = name.text();
  const auto& swaps = numbers.scope().materials;
  const auto found = materials.find(swaps.contains(text) ? swaps.at(text) : text);
  if (found != materials.end()) return found->second;
  Names names;
  for (const auto& entry : materials) names.push_back(entry.first);
  name.fail(fmt::format("no material \"{}\"{}", text, suggest(text, names)));
}

Index Reader::event(std::string_view name) {
  std::vector<std::string>& names = scene.event_names;
  const auto index =
      static_cast<Index>(std::find(names.begin(), names.end(), name) - names.begin());
  if (index == names.size()) names.emplace_back(name);
  return index;
}

}  // namespace sinew::detail
