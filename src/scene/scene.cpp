#include <fmt/format.h>

#include "runtime/suggest.hpp"
#include "scene/components/crowds.hpp"
#include "scene/components/models.hpp"

namespace sinew {
namespace {

std::vector<Place> all_places(const Scene& scene) {
  std::vector<Place> places;
  for (size_t n = 0; n < scene.node_count(); ++n) {
    const NodeInfo node = scene.node(n);
    const std::string name(node.name);
    places.push_back({name, n});
    for (size_t m = 0; m < node.crowd_size; ++m)
      places.push_back({name + '/' + std::to_string(m), n, m});
    if (node.actor == nullptr) continue;
    const std::span<const Joint> joints = node.actor->character().skeleton.joints();
    for (size_t j = 0; j < joints.size(); ++j)
      places.push_back({name + '/' + joints[j].name, n, j});
  }
  return places;
}

}  // namespace

const std::string& Scene::name() const { return data_->name; }
double Scene::duration() const { return data_->duration; }
double Scene::tick_rate() const { return data_->tick_rate; }
std::span<const std::string> Scene::value_names() const { return data_->value_names; }
std::optional<double> Scene::value_start(size_t index) const {
  for (const detail::ValueData& value : data_->values) {
    if (value.constant && !value.frozen && index < data_->value_names.size() &&
        value.slot == detail::seed_slot + 1 + index)
      return data_->starts[value.slot];
  }
  return std::nullopt;
}
std::span<const KeyBinding> Scene::keys() const { return data_->bindings; }
std::span<const std::string> Scene::axes() const { return data_->axis_names; }
bool Scene::shows_keys() const { return data_->shows_keys; }
std::span<const std::shared_ptr<const Shader>> Scene::shaders() const { return data_->shaders; }
std::span<const std::string> Scene::warnings() const { return data_->warnings; }

std::span<const std::string> Scene::event_names() const { return data_->event_names; }
uint64_t Scene::tick_at(double time) const { return data_->tick_at(time); }
size_t Scene::node_count() const { return data_->nodes.size(); }

NodeInfo Scene::node(size_t index) const {
  const detail::NodeData& own = data_->nodes.at(index);
  NodeInfo info{own.name, own.parent};
  if (const std::optional<detail::Index> model = detail::Models::part_of(own)) {
    info.actor = &detail::Models::of(*data_).descriptions[*model];
    info.repertoire = &info.actor->repertoire();
  }
  if (const std::optional<detail::Index> part = detail::Crowds::part_of(own)) {
    const detail::CrowdData& crowd = detail::Crowds::of(*data_).parts[*part];
    info.repertoire = &crowd.model.repertoire;
    info.crowd_size = crowd.count;
  }
  return info;
}

std::vector<std::string_view> Scene::components(size_t node) const {
  std::vector<std::string_view> names;
  for (size_t c = 0; c < data_->components.size(); ++c) {
    if (data_->nodes.at(node).part(c)) names.push_back(data_->components[c]->keys()[0]);
  }
  return names;
}

std::vector<Place> Scene::actors() const {
  std::vector<Place> places;
  for (const detail::ModelData& model : detail::Models::of(*data_).parts)
    places.push_back({data_->nodes[model.node].name, model.node});
  return places;
}

Result<std::vector<Place>> Scene::find(std::string_view name) const {
  const std::vector<Place> places = all_places(*this);
  const bool many = name == "*" || name.ends_with("/*");
  std::vector<Place> found;
  std::vector<std::string_view> names;
  for (const Place& place : places) {
    names.push_back(place.name);
    if (!many && place.name == name) return std::vector{place};
    if (many && place.name.starts_with(name.substr(0, name.size() - 1))) found.push_back(place);
  }
  // "hero/Head" also finds "hero/mixamorig:Head".
  for (const detail::ModelData& actor : detail::Models::of(*data_).parts) {
    const std::string prefix = data_->nodes[actor.node].name + '/';
    if (!name.starts_with(prefix)) continue;
    if (const Result<size_t> joint = actor.character->joint_id(name.substr(prefix.size())))
      return std::vector<Place>{{std::string(name), actor.node, joint.value()}};
  }
  if (!found.empty()) return found;
  return Error(fmt::format("{}: no node or joint \"{}\"{}", data_->name, name,
                           detail::suggest(name, names)));
}

}  // namespace sinew
