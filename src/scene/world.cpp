#include "sinew/scene/world.hpp"

#include <bit>

#include "runtime/polyfills.hpp"
#include "runtime/require.hpp"
#include "scene/stepper.hpp"
#include "sinew/math/rotation.hpp"

namespace sinew {
namespace detail {
namespace {

/// Multiplies as FNV does, a word at a time, and rotates so that high bits reach low ones.
struct Hash {
  uint64_t value = 0xcbf29ce484222325;

  void add(uint64_t word) { value = std::rotl((value ^ word) * 0x100000001b3, 29); }
  void add(double number) { add(bit_cast<uint64_t>(number)); }
  void add(Vec3 v) {
    for (int c = 0; c < 3; ++c) add(double{v[c]});
  }
  void add(const Affine& matrix) {
    for (int c = 0; c < 4; ++c) add(matrix.column(c));
  }
};

}  // namespace
}  // namespace detail

World::World(Scene scene, uint32_t seed)
    : scene_(std::move(scene)), state_(std::make_unique<detail::WorldState>()) {
  const detail::SceneData& data = scene_.data();
  state_->camera = data.first_camera ? static_cast<int>(*data.first_camera) : -1;
  state_->slots.resize(data.slot_count);
  state_->slots[detail::seed_slot] = seed;
  state_->nodes.resize(data.nodes.size());
  state_->movers.resize(data.bodies.size());
  for (const detail::ActorData& actor : data.actors)
    state_->actors.push_back({Animator(actor.repertoire)});
  for (const detail::CrowdData& crowd : data.crowds)
    state_->crowds.push_back({Crowd(crowd.model.repertoire, crowd.count)});
  state_->rates.resize(data.values.size());
  state_->feet.resize(data.feet);
  state_->tips.resize(data.tips);
  state_->rods.resize(data.rods.size());
  state_->weights.resize(data.springs.size());
  state_->rope_points.resize(data.rope_points);
  state_->previous_rope_points.resize(data.rope_points);
  state_->random.state = seed;
  state_->spawn_waits.resize(data.spawners.size());
  state_->lives.resize(data.lives.size());
  state_->volumes.resize(data.volumes.size());
  state_->followers.resize(data.follows.size(), Vec3{0});
  state_->events.resize(data.most_events);
  state_->happenings.resize(data.most_events);
  detail::Stepper(data, *state_).begin();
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

uint64_t World::tick() const { return state_->tick; }

std::span<const Event> World::events() const {
  return {state_->events.data(), state_->event_count};
}

void World::step(std::span<const KeyEvent> input, const ParallelFor& parallel_for) {
  for (const KeyEvent& event : input)
    require(event.key < scene_.keys().size(), "the scene has no such key");
  if (++state_->tick > 1) state_->event_count = state_->answered = 0;
  state_->previous_slots = state_->slots;
  detail::Stepper(scene_.data(), *state_).step(input, parallel_for);
}

Affine World::matrix(const Place& place) const {
  const Affine& node = state_->nodes.at(place.node).world;
  if (place.joint == Place::no_joint) return node;
  if (const std::optional<detail::Index> crowd = scene_.data().nodes[place.node].crowd) {
    const auto [position, heading] = state_->crowds[*crowd].crowd.stand(place.joint);
    return node * to_affine({position, axis_angle(y_axis, heading)});
  }
  const auto& actor = state_->actors[scene_.data().nodes[place.node].actor.value()];
  return node * actor.pose.joints.at(place.joint);
}

const Animator* World::animator(const Place& place) const {
  const std::optional<detail::Index> actor = scene_.data().nodes.at(place.node).actor;
  return actor ? &state_->actors[*actor].animator : nullptr;
}

double World::value(size_t index) const {
  require(index < scene_.value_names().size(), "the scene has no such value");
  return state_->slots[detail::seed_slot + 1 + index];
}

void World::set_value(size_t index, double number) {
  require(scene_.value_start(index).has_value() && std::isfinite(number),
          "only a constant value can be set, and only to a finite number");
  state_->slots[detail::seed_slot + 1 + index] = number;
}

uint64_t World::checksum() const {
  detail::Hash hash;
  hash.add(state_->tick);
  hash.add(static_cast<uint64_t>(state_->camera));
  for (const double slot : state_->slots) hash.add(slot);
  for (const auto& node : state_->nodes) {
    hash.add(node.world);
    hash.add(static_cast<uint64_t>(node.forced) * 2 + (node.shown ? 1 : 0));
  }
  for (const auto& mover : state_->movers) {
    hash.add(mover.body.velocity);
    hash.add(mover.body.spin);
    hash.add(uint64_t{mover.bounces} * 2 + (mover.active ? 1 : 0));
  }
  for (const auto& actor : state_->actors) {
    for (const Affine& joint : actor.pose.joints) hash.add(joint);
    for (const float weight : actor.pose.morph_weights) hash.add(double{weight});
    const Animator::Status status = actor.animator.status();
    hash.add(Vec3(status.playing.value_or(0), status.time, status.weight));
    for (const Request& request : status.waiting) hash.add(uint64_t{request.move});
  }
  for (const auto& [crowd, constants] : state_->crowds) {
    std::array<Layer, 2 * most_blend_points> room;
    for (size_t m = 0; m < crowd.size(); ++m) {
      hash.add(crowd.stand(m).position);
      hash.add(double{crowd.stand(m).heading});
      for (const auto [clip, time, weight] : crowd.layers(m, room))
        hash.add(Vec3(clip, time, weight));
    }
  }
  for (const auto& weight : state_->weights) hash.add(weight.mass.velocity);
  for (const Particle& point : state_->rope_points) hash.add(point.position);
  for (const double wait : state_->spawn_waits) hash.add(wait);
  hash.add(state_->random.state);
  return hash.value;
}

}  // namespace sinew
