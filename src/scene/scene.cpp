#include <fmt/core.h>

#include "runtime/suggest.hpp"
#include "scene/data.hpp"

namespace sinew {
namespace {

std::vector<Place> all_places(const detail::SceneData& scene) {
  std::vector<Place> places;
  for (size_t n = 0; n < scene.nodes.size(); ++n) {
    const detail::NodeData& node = scene.nodes[n];
    places.push_back({node.name, n});
    for (size_t m = 0; node.crowd && m < scene.crowds[*node.crowd].count; ++m)
      places.push_back({node.name + '/' + std::to_string(m), n, m});
    if (!node.actor) continue;
    const std::span<const Joint> joints = scene.actors[*node.actor].character->skeleton.joints();
    for (size_t j = 0; j < joints.size(); ++j)
      places.push_back({node.name + '/' + joints[j].name, n, j});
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
    if (value.constant && index < data_->value_names.size() &&
        value.slot == detail::seed_slot + 1 + index)
      return data_->starts[value.slot];
  }
  return std::nullopt;
}
std::span<const KeyBinding> Scene::keys() const { return data_->bindings; }
bool Scene::shows_keys() const { return data_->shows_keys; }
std::span<const std::shared_ptr<const Shader>> Scene::shaders() const { return data_->shaders; }
std::span<const std::string> Scene::warnings() const { return data_->warnings; }

Result<std::vector<Place>> Scene::find(std::string_view name) const {
  const std::vector<Place> places = all_places(*data_);
  const bool many = name == "*" || name.ends_with("/*");
  std::vector<Place> found;
  std::vector<std::string_view> names;
  for (const Place& place : places) {
    names.push_back(place.name);
    if (!many && place.name == name) return std::vector{place};
    if (many && place.name.starts_with(name.substr(0, name.size() - 1))) found.push_back(place);
  }
  // "hero/Head" also finds "hero/mixamorig:Head".
  for (const detail::ActorData& actor : data_->actors) {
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
