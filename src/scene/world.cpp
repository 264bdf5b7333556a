// One tick: keys and cues, then bodies, then values, then clips, then the tree.

#include "sinew/scene/world.hpp"

#include <bit>
#include <utility>

#include "runtime/require.hpp"
#include "scene/data.hpp"
#include "sinew/runtime/hierarchy.hpp"
#include "sinew/runtime/sample.hpp"

namespace sinew {
namespace detail {
namespace {

class Stepper {
 public:
  Stepper(const SceneData& scene, WorldState& state)
      : scene_(scene),
        state_(state),
        now_{static_cast<double>(state.tick) / scene.tick_rate, state.slots},
        seconds_(state.tick == 0 ? 0 : static_cast<float>(1 / scene.tick_rate)) {}

  void begin() {
    for (const ValueData& value : scene_.values) state_.slots[value.slot] = of(value.number);
    for (size_t a = 0; a < scene_.actors.size(); ++a) {
      const ActorData& actor = scene_.actors[a];
      if (actor.clip) state_.actors[a].player.play(*actor.character, *actor.clip);
    }
    // Twice, since expressions may read where nodes are.
    settle();
    settle();
    for (Index b = 0; b < scene_.bodies.size(); ++b) {
      if (scene_.bodies[b].starts) start(b);
    }
    run_cues();
    settle();
  }

  void step(std::span<const KeyEvent> input) {
    for (const auto [index, down] : input) {
      const KeyData& key = scene_.keys[index];
      if (key.hold) state_.slots[*key.hold] = down ? 1 : 0;
      if (down) run(key.actions);
    }
    move_bodies();
    run_cues();
    settle();
  }

 private:
  template <class T>
  auto of(const T& formula) const -> decltype(Formulas{}.evaluate(formula, Moment{})) {
    return scene_.formulas.evaluate(formula, now_);
  }
  float real(Number number) const { return static_cast<float>(of(number)); }

  void run_cues() {
    for (; state_.next_cue < scene_.cues.size() && scene_.cues[state_.next_cue].tick <= state_.tick;
         ++state_.next_cue) {
      run(scene_.cues[state_.next_cue].actions);
    }
  }

  void run(const Actions& actions) {
    for (const auto& [slot, value] : actions.set) state_.slots[slot] = of(value);
    for (const Index slot : actions.toggle) state_.slots[slot] = state_.slots[slot] == 0 ? 1 : 0;
    if (actions.cut) state_.camera = static_cast<int>(*actions.cut);
    for (const Index node : actions.show) state_.nodes[node].forced = 1;
    for (const Index node : actions.hide) state_.nodes[node].forced = 0;
    for (const auto& [actor, clip, fade] : actions.play) {
      state_.actors[actor].player.play(*scene_.actors[actor].character, clip, real(fade));
    }
    for (const Index body : actions.stop) state_.movers[body].active = false;
    for (const Index body : actions.start) start(body);
    for (const auto& [body, velocity, spin] : actions.impulses) {
      if (!state_.movers[body].active) start(body);
      state_.movers[body].body.velocity += of(velocity);
      state_.movers[body].body.spin += of(spin) * radians(1);
    }
    for (const std::string& name : actions.events) state_.events.push_back({name});
  }

  /// From where its node's own `translate` puts it.
  void start(Index body) {
    const BodyData& data = scene_.bodies[body];
    const NodeData& node = scene_.nodes[data.node];
    state_.movers[body] = {
        .body = {.position = parent_matrix(node).point(of(node.placement.translate)),
                 .velocity = of(data.velocity),
                 .spin = of(data.spin) * radians(1)},
        .active = true};
  }

  void move_bodies() {
    for (size_t b = 0; b < scene_.bodies.size(); ++b) {
      const BodyData& data = scene_.bodies[b];
      WorldState::Mover& mover = state_.movers[b];
      if (!mover.active) continue;
      const Surroundings surroundings{of(scene_.gravity) * real(data.gravity),
                                      real(scene_.ground) + real(data.radius),
                                      real(data.restitution), real(data.friction)};
      if (!sinew::step(mover.body, surroundings, seconds_)) continue;
      ++mover.bounces;
      mover.last_bounce = state_.tick;
      state_.events.push_back({"bounce", scene_.nodes[data.node].name});
    }
  }

  /// Works out everything that follows from the state.
  void settle() {
    for (const Reading& reading : scene_.readings) state_.slots[reading.slot] = read(reading);
    for (const ValueData& value : scene_.values) {
      if (!value.constant) state_.slots[value.slot] = of(value.number);
    }
    for (const Index n : scene_.order) place(scene_.nodes[n], state_.nodes[n]);
  }

  double read(const Reading& reading) const {
    using enum Reading::Kind;
    const std::optional<Index> body = scene_.nodes[reading.node].body;
    const WorldState::Mover mover = body ? state_.movers[*body] : WorldState::Mover{};
    const int axis = static_cast<int>(reading.kind) % 3;
    if (reading.kind == bounces) return mover.bounces;
    if (reading.kind == since_bounce) {
      constexpr double never = 1e6;
      return mover.bounces == 0
                 ? never
                 : static_cast<double>(state_.tick - mover.last_bounce) / scene_.tick_rate;
    }
    if (reading.kind >= vx) return mover.active ? mover.body.velocity[axis] : 0;
    return mover.active ? mover.body.position[axis]
                        : state_.nodes[reading.node].world.translation()[axis];
  }

  Affine parent_matrix(const NodeData& node) const {
    return node.parent == no_parent ? Affine{}
                                    : state_.nodes[static_cast<size_t>(node.parent)].world;
  }

  Vec3 locate(const Target& target) const {
    return of(target.offset) +
           (target.node ? state_.nodes[*target.node].world.translation() : Vec3{0});
  }

  void place(const NodeData& data, WorldState::Node& node) {
    Transform local = data.fixed ? *data.fixed : scene_.evaluate(data.placement, now_);
    if (data.orbit) {
      const OrbitRule& orbit = scene_.orbits[*data.orbit];
      const double angle = of(orbit.angle) * (std::numbers::pi / 180);
      const double radius = of(orbit.radius);
      local.translation +=
          of(orbit.centre) +
          Vec3(radius * repeatable::sin(angle), of(orbit.height), radius * repeatable::cos(angle));
    }
    if (data.actor) act(scene_.actors[*data.actor], state_.actors[*data.actor], local);
    if (data.follow || data.body || data.look_at) place_in_world(data, local);

    node.previous = state_.tick == 0 ? local : node.local;
    node.local = local;
    node.world = parent_matrix(data) * to_affine(local);
    node.shown = (node.forced < 0 ? of(data.visible) > 0 : node.forced > 0) &&
                 (data.parent == no_parent || state_.nodes[static_cast<size_t>(data.parent)].shown);
  }

  /// The rules that work in world space, whatever the node's parent does.
  void place_in_world(const NodeData& data, Transform& local) {
    const Affine parent = parent_matrix(data);
    const Quat parent_rotation = to_transform(parent).rotation;
    if (data.follow) {
      const FollowRule& follow = scene_.follows[*data.follow];
      Vec3& position = state_.followers[*data.follow];
      position = damp(position, locate(follow.target),
                      state_.tick == 0 ? 0 : real(follow.half_life), seconds_);
      local.translation = inverse(parent).point(position);
    }
    if (data.body && state_.movers[*data.body].active) {
      const Body& body = state_.movers[*data.body].body;
      local.translation = inverse(parent).point(body.position);
      local.rotation = glm::normalize(glm::conjugate(parent_rotation) * body.rotation *
                                      parent_rotation * local.rotation);
    }
    if (data.look_at) {
      const Vec3 eye = parent.point(local.translation);
      const Vec3 way = locate(scene_.look_ats[*data.look_at]) - eye;
      // A camera looks along its -Z, and anything else faces +Z.
      const Quat facing = look_at(Vec3{0}, data.camera ? way : -way);
      local.rotation = glm::normalize(glm::conjugate(parent_rotation) * facing * local.rotation);
    }
  }

  /// Plays a model's clips, and moves its node by as much as they travel.
  void act(const ActorData& data, WorldState::Actor& actor, Transform& local) const {
    const Character& character = *data.character;
    actor.player.advance(character, seconds_ * real(data.speed));
    const Vec3 stride =
        actor.player.travelled() - std::exchange(actor.travelled, actor.player.travelled());
    if (data.travels) actor.carried += local.rotation * (local.scale * stride);
    local.translation += actor.carried;

    std::swap(actor.previous, actor.local);
    sample(character.skeleton, character.clips, actor.player.layers(), actor.local);
    to_model(character.skeleton, actor.local, actor.pose);
    actor.previous_offset =
        std::exchange(actor.offset, actor.player.offset(character) - actor.travelled);
  }

  const SceneData& scene_;
  WorldState& state_;
  Moment now_;
  float seconds_;
};

/// Room for every event of one tick, with each key pressed a few times.
size_t most_events(const SceneData& scene) {
  size_t count = 2 * scene.bodies.size();
  for (const Cue& cue : scene.cues) count += cue.actions.events.size();
  for (const KeyData& key : scene.keys) count += 4 * key.actions.events.size();
  return count;
}

/// Multiplies as FNV does, a word at a time, and rotates so that high bits reach low ones.
struct Hash {
  uint64_t value = 0xcbf29ce484222325;

  void add(uint64_t word) { value = std::rotl((value ^ word) * 0x100000001b3, 29); }
  void add(double number) { add(std::bit_cast<uint64_t>(number)); }
  void add(Vec3 v) {
    for (int c = 0; c < 3; ++c) add(double{v[c]});
  }
  void add(const Affine& matrix) {
    for (int c = 0; c < 4; ++c) add(matrix.column(c));
  }
};

}  // namespace
}  // namespace detail

World::World(Scene scene, uint32_t seed) : scene_(std::move(scene)) {
  const detail::SceneData& data = scene_.data();
  state_.camera = data.first_camera ? static_cast<int>(*data.first_camera) : -1;
  state_.slots.resize(data.slot_count);
  state_.slots[detail::seed_slot] = seed;
  state_.nodes.resize(data.nodes.size());
  state_.movers.resize(data.bodies.size());
  state_.actors.resize(data.actors.size());
  state_.followers.resize(data.follows.size(), Vec3{0});
  state_.events.reserve(detail::most_events(data));
  detail::Stepper(data, state_).begin();
  state_.previous_slots = state_.slots;
}

void World::step(std::span<const KeyEvent> input) {
  for (const KeyEvent& event : input)
    require(event.key < scene_.keys().size(), "the scene has no such key");
  if (++state_.tick > 1) state_.events.clear();
  state_.previous_slots = state_.slots;
  detail::Stepper(scene_.data(), state_).step(input);
}

Affine World::matrix(const Place& place) const {
  const Affine& node = state_.nodes.at(place.node).world;
  if (place.joint == Place::no_joint) return node;
  const auto& actor = state_.actors[scene_.data().nodes[place.node].actor.value()];
  return node * to_affine({actor.offset}) * actor.pose.joints.at(place.joint);
}

double World::value(size_t index) const {
  require(index < scene_.value_names().size(), "the scene has no such value");
  return state_.slots[detail::seed_slot + 1 + index];
}

uint64_t World::checksum() const {
  detail::Hash hash;
  hash.add(state_.tick);
  hash.add(static_cast<uint64_t>(state_.camera));
  for (const double slot : state_.slots) hash.add(slot);
  for (const auto& node : state_.nodes) {
    hash.add(node.world);
    hash.add(static_cast<uint64_t>(node.forced) * 2 + (node.shown ? 1 : 0));
  }
  for (const auto& mover : state_.movers) {
    hash.add(mover.body.velocity);
    hash.add(mover.body.spin);
    hash.add(uint64_t{mover.bounces} * 2 + (mover.active ? 1 : 0));
  }
  for (const auto& actor : state_.actors) {
    for (const Affine& joint : actor.pose.joints) hash.add(joint);
    for (const float weight : actor.pose.morph_weights) hash.add(double{weight});
    for (const Layer& layer : actor.player.layers())
      hash.add(Vec3(layer.clip, layer.time, layer.weight));
  }
  return hash.value;
}

}  // namespace sinew
