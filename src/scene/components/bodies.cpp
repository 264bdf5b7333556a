#include "scene/components/bodies.hpp"

#include "scene/components/solids.hpp"

namespace sinew::detail {
namespace {

const BodyState* active_body(const Tick& tick, Index node) {
  const std::optional<Index> part = Bodies::part_of(tick.scene.nodes[node]);
  return part && Bodies::state(tick.world)[*part].active ? &Bodies::state(tick.world)[*part]
                                                         : nullptr;
}

const BodyState& body_of(const Tick& tick, Index node) {
  return Bodies::state(tick.world)[tick.scene.nodes[node].parts[Bodies::index]];
}

/// Bodies move before the nodes are placed, so a body's own position is the newer.
template <int Axis>
double read_position(const Tick& tick, Index node) {
  const BodyState* const own = active_body(tick, node);
  return (own != nullptr ? own->body.world_position() : tick.world.nodes[node].world.origin)[Axis];
}

template <int Axis>
double read_velocity(const Tick& tick, Index node) {
  const BodyState* const own = active_body(tick, node);
  return own != nullptr ? own->body.velocity[Axis] : 0;
}

double read_bounces(const Tick& tick, Index node) { return body_of(tick, node).bounces; }

double read_since_bounce(const Tick& tick, Index node) {
  constexpr double never = 1e6;
  const BodyState& own = body_of(tick, node);
  return own.bounces == 0 ? never : tick.seconds_since(own.last_bounce);
}

}  // namespace

std::vector<NodeProperty> Bodies::properties() const {
  return {{"x", "", read_position<0>},       {"y", "", read_position<1>},
          {"z", "", read_position<2>},       {"vx", "body", read_velocity<0>},
          {"vy", "body", read_velocity<1>},  {"vz", "body", read_velocity<2>},
          {"bounces", "body", read_bounces}, {"since_bounce", "body", read_since_bounce}};
}

void Bodies::read(Reader& reader, const NodeSource& source) {
  const Field table = source.part(
      "body", {"velocity", "spin", "restitution", "friction", "radius", "gravity", "start"});
  if (!table) return;
  NumberReader& numbers = reader.numbers;
  add(reader, source.node,
      {source.node, numbers.vector(table["velocity"], Vec3{0}),
       numbers.vector(table["spin"], Vec3{0}), numbers.number(table["restitution"], 0.5),
       numbers.number(table["friction"], 0.5), numbers.number(table["radius"], 0),
       numbers.number(table["gravity"], 1), table["start"].flag(true)});
}

void Bodies::finish(Reader& reader) {
  bounce_ = reader.event("bounce");
  reader.scene.max_events += 2 * parts.size();
}

void Bodies::read_actions(Reader& reader, const Field& table, Actions& out) const {
  for (const Field& name : table["stop"].items()) {
    out.deeds.emplace_back([body = named(reader, name)](Tick& tick, const Happening*) {
      state(tick.world)[body].active = false;
    });
  }
  for (const Field& name : table["start"].items()) {
    out.deeds.emplace_back(
        [this, body = named(reader, name)](Tick& tick, const Happening*) { start(tick, body); });
  }
  for (const Field& impulse : table["impulse"].items()) {
    const Index body = named(reader, impulse.only({"node", "velocity", "spin"}).required("node"));
    const Number3 velocity = reader.numbers.vector(impulse["velocity"], Vec3{0});
    const Number3 spin = reader.numbers.vector(impulse["spin"], Vec3{0});
    out.deeds.emplace_back([this, body, velocity, spin](Tick& tick, const Happening*) {
      BodyState& own = state(tick.world)[body];
      if (!own.active) start(tick, body);
      own.body.velocity += tick.vector(velocity);
      own.body.spin += tick.vector(spin) * radians(1);
    });
  }
}

void Bodies::start(Tick& tick, Index part, const std::optional<WorldPoint>& position) const {
  const BodyData& data = parts[part];
  BodyState& own = state(tick.world)[part];
  own = {
      .body = {.velocity = tick.vector(data.velocity), .spin = tick.vector(data.spin) * radians(1)},
      .active = true};
  own.body.set_world_position(
      position.value_or(parent_matrix(tick.scene, tick.world, data.node)
                            .point(tick.own_placement(data.node).translation)));
}

void Bodies::begin(Tick& tick) const {
  for (Index b = 0; b < parts.size(); ++b) {
    if (parts[b].starts && !tick.world.nodes[parts[b].node].absent) start(tick, b);
  }
}

void Bodies::before_cues(Tick& tick) const {
  const Solids& solids = Solids::of(tick.scene);
  for (size_t b = 0; b < parts.size(); ++b) {
    const BodyData& data = parts[b];
    BodyState& own = state(tick.world)[b];
    if (!own.active) continue;
    const Surroundings surroundings{
        tick.vector(tick.scene.gravity) * tick.real(data.gravity),
        solids.has_ground ? tick.real(tick.scene.ground) + tick.real(data.radius) : -forever,
        tick.real(data.restitution),
        tick.real(data.friction),
        solids.parts.empty() ? nullptr : &solids.colliders,
        tick.real(data.radius)};
    if (!step(own.body, surroundings, tick.seconds)) continue;
    ++own.bounces;
    own.last_bounce = tick.world.tick;
    tick.raise({bounce_, data.node, {}, own.body.world_position()});
  }
}

void Bodies::place(Tick& tick, Index part, Placing& placing) const {
  const BodyState& own = state(tick.world)[part];
  if (!own.active) return;
  placing.move_to(own.body.world_position());
  placing.turn(own.body.rotation * placing.parent.rotation());
}

void Bodies::relocate(WorldState& world, Index part, const WorldPoint& position) const {
  state(world)[part].body.set_world_position(position);
  state(world)[part].body.rotation = no_rotation;
}

template std::unique_ptr<Component> make_component<Bodies>();

}  // namespace sinew::detail
