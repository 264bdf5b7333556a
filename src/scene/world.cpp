#include "sinew/scene/world.hpp"

#include <fmt/format.h>

#include "math/float_mode.hpp"
#include "runtime/inside.hpp"
#include "runtime/require.hpp"
#include "scene/components/crowds.hpp"
#include "scene/components/models.hpp"
#include "scene/components/volumes.hpp"
#include "scene/controls.hpp"

namespace sinew {

using detail::Crowds;
using detail::Models;

World::World(Scene scene, uint32_t seed)
    : scene_(std::move(scene)), state_(std::make_unique<detail::WorldState>()) {
  const detail::SceneData& data = data_of(scene_);
  state_->nans = std::make_shared<detail::NanLog>(data.formulas.sources().size());
  state_->slots.resize(data.slot_count);
  state_->slots[detail::seed_slot] = seed;
  state_->axes.resize(data.axis_slots.size());
  state_->rates.resize(data.values.size());
  state_->nodes.resize(data.nodes.size());
  state_->placements.resize(data.nodes.size());
  state_->events.happenings.resize(data.max_events);
  state_->events.described.resize(data.max_events);
  for (const auto& component : data.components)
    state_->components.emplace_back(component->make_state());
  const detail::StandardFloats floats;
  detail::Tick(data, *state_, {}).begin();
  state_->previous_slots = state_->slots;
}

World::World(const World& other)
    : scene_(other.scene_), state_(std::make_unique<detail::WorldState>(*other.state_)) {}
World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

World& World::operator=(const World& other) {
  if (!state_) return *this = World(other);
  scene_ = other.scene_;
  *state_ = *other.state_;
  return *this;
}

void World::restyle(Scene scene) {
  require(data_of(scene).identity == data_of(scene_).identity, "the scene has another simulation");
  scene_ = std::move(scene);
  state_->nans = std::make_shared<detail::NanLog>(data_of(scene_).formulas.sources().size());
  detail::EventList& events = state_->events;
  for (size_t e = 0; e < events.count; ++e)
    events.described[e] = data_of(scene_).describe(events.happenings[e]);
}

uint64_t World::tick() const { return state_->tick; }

std::span<const Event> World::events() const {
  return {state_->events.described.data(), state_->events.count};
}

std::vector<std::string> World::take_warnings() const {
  std::vector<std::string> warnings;
  state_->nans->take([&](size_t expression, double time) {
    warnings.push_back(
        one_line(fmt::format("{} is not a number at {:.6g} s, and counts as 0 whenever it is not",
                             data_of(scene_).formulas.sources()[expression], time)));
  });
  return warnings;
}

void World::step(std::span<const KeyEvent> input, const ParallelFor& parallel_for) {
  const detail::StandardFloats floats;
  for (const KeyEvent& event : input)
    require(event.key < scene_.keys().size(), "the scene has no such key");
  if (++state_->tick > 1) state_->events.count = state_->events.answered = 0;
  state_->previous_slots = state_->slots;
  detail::Tick(data_of(scene_), *state_, parallel_for).step(input);
}

void World::replay(const Recording& recording, const ParallelFor& parallel_for) {
  for (const auto [value, number] : recording.values_at(tick() + 1)) set_value(value, number);
  for (const AxisEvent& event : recording.axes_at(tick() + 1)) move_axis(event);
  step(recording.at(tick() + 1), parallel_for);
}

void World::move_axis(AxisEvent event) {
  require(event.axis < scene_.axes().size() && std::isfinite(event.value),
          "only an axis of the scene can be moved, and only by a finite number");
  double& axis = state_->axes[event.axis];
  axis = detail::is_movement(scene_.axes()[event.axis]) ? axis + event.value
                                                        : std::clamp(event.value, -1.0F, 1.0F);
}

Affine World::matrix(const Place& place) const { return precise_matrix(place).relative_to(); }

WorldMatrix World::precise_matrix(const Place& place) const {
  const detail::SceneData& data = data_of(scene_);
  const WorldMatrix& node = state_->nodes.at(place.node).world;
  if (place.joint == Place::no_joint) return node;
  if (const std::optional<detail::Index> crowd = Crowds::part_of(data.nodes[place.node])) {
    const detail::Instant now{data, {time(), state_->slots}};
    return node * to_matrix(Crowds::of(data).parts[*crowd].placement(
                      now, Crowds::state(*state_)[*crowd], place.joint));
  }
  const Actor* const own = actor(place);
  require(own != nullptr, "the node has no model, and so no joints");
  return node * own->pose().joints.at(place.joint);
}

bool World::is_shown(const Place& place) const { return state_->nodes.at(place.node).shown; }

const Actor* World::actor(const Place& place) const {
  return Models::actor_of(data_of(scene_), *state_, place.node);
}

const Animator* World::animator(const Place& place) const {
  const Actor* const own = actor(place);
  return own != nullptr ? &own->animator() : nullptr;
}

const Locomotion* World::walker(const Place& place) const {
  const std::optional<detail::Index> part = Models::part_of(data_of(scene_).nodes.at(place.node));
  return part && Models::of(data_of(scene_)).plays[*part].walks
             ? &Models::state(*state_)[*part].walker()
             : nullptr;
}

std::array<bool, 2> World::planted(const Place& place) const {
  if (const Locomotion* const own = walker(place)) return own->planted();
  const Animator* const own = animator(place);
  return own != nullptr ? own->status().planted : std::array<bool, 2>{};
}

std::vector<VolumeInfo> World::volumes() const {
  std::vector<VolumeInfo> list;
  for (const detail::VolumeData& data : detail::Volumes::of(data_of(scene_)).parts) {
    const detail::VolumeState& own = detail::Volumes::state(*state_).volumes[list.size()];
    list.push_back({data.node,
                    {Vec3{own.to.a}, Vec3{own.to.b}, own.to.radius},
                    own.active,
                    !data.meets.empty(),
                    !data.during.empty()});
  }
  return list;
}

namespace {

/// Calls `direct` with the animator of a node, or with its crowd and the member that is meant.
template <class Direct>
auto with_player(const detail::SceneData& scene, detail::WorldState& state, const Place& place,
                 Direct direct) {
  const detail::NodeData& node = scene.nodes.at(place.node);
  if (const std::optional<detail::Index> model = Models::part_of(node))
    return direct(Models::state(state)[*model].actor().animator());
  require(Crowds::part_of(node) && place.joint != Place::no_joint,
          "only a node with a model, or a member of a crowd, has moves");
  return direct(Crowds::state(state)[node.parts[Crowds::index]].crowd, place.joint);
}

}  // namespace

Animator::Queued World::queue(const Place& place, MoveId action) {
  return with_player(data_of(scene_), *state_, place,
                     [&](auto& player, auto... member) { return player.queue(member..., action); });
}

void World::play(const Place& place, MoveId base, float seconds) {
  with_player(data_of(scene_), *state_, place,
              [&](auto& player, auto... member) { player.play(member..., base, seconds); });
}

void World::place(const Place& place, const WorldTransform& placement) {
  const detail::SceneData& data = data_of(scene_);
  const detail::NodeData& node = data.nodes.at(place.node);
  require(place.joint == Place::no_joint, "only a whole node can be placed");
  const auto& [translation, rotation, scale] = placement;
  require(std::isfinite(glm::dot(translation, translation) + glm::dot(rotation, rotation) +
                        glm::dot(scale, scale)),
          "the placement is not finite");
  const WorldPoint position =
      detail::parent_matrix(data, *state_, static_cast<detail::Index>(place.node))
          .point(translation);
  for (size_t c = 0; c < data.components.size(); ++c) {
    if (const std::optional<detail::Index> part = node.part(c))
      data.components[c]->relocate(*state_, *part, position);
  }
  state_->placements[place.node] = {translation, glm::normalize(rotation), scale};
}

void World::release(const Place& place) { state_->placements.at(place.node).reset(); }

double World::value(size_t index) const {
  require(index < scene_.value_names().size(), "the scene has no such value");
  return state_->slots[detail::seed_slot + 1 + index];
}

void World::set_value(size_t index, double number) {
  require(scene_.value_start(index).has_value() && std::isfinite(number),
          "only a constant value can be set, and only to a finite number");
  state_->slots[detail::seed_slot + 1 + index] = number;
}

}  // namespace sinew
