#include "scene/components/walkers.hpp"

#include <fmt/format.h>

#include "actor/locomotion/locomotion_step.hpp"
#include "actor/locomotion/motion_warp.hpp"
#include "scene/components/models.hpp"
#include "scene/components/solids.hpp"
#include "scene/controls.hpp"

namespace sinew::detail {
namespace {

const LocomotionState& walker_at(const Tick& tick, Index node) {
  return Walkers::state(tick.world)[tick.scene.nodes[node].parts[Walkers::index]].locomotion;
}

double walker_size(const SceneData& scene, Index node) {
  return Models::of(scene).parts[scene.nodes[node].parts[Models::index]].locomotion->scale;
}

/// Returns whether a field is a direction, and not an angle.
bool is_vector(const Field& field) {
  if (!field.is_table()) return field.is_list();
  const std::vector<Field> keys = field["keys"].items();
  return !keys.empty() && keys[0].items().size() > 1 && keys[0].items()[1].is_list();
}

}  // namespace

Vector<WalkerState> Walkers::first_state() const {
  Vector<WalkerState> walkers;
  walkers.reserve(parts.size());
  for (const auto& data : data_) walkers.push_back({start_locomotion(*data)});
  return walkers;
}

bool Walkers::is_possible(const SceneData& scene, const Vector<WalkerState>& restored) {
  for (size_t w = 0; w < restored.size(); ++w) {
    const ModelData& model = Models::of(scene).parts[of(scene).parts[w].model];
    if (!detail::is_possible(*model.locomotion, model.repertoire, restored[w].locomotion))
      return false;
  }
  return true;
}

std::vector<NodeProperty> Walkers::properties() const {
  return {{"speed", "locomotion",
           [](const Tick& tick, Index node) -> double {
             const LocomotionState& own = walker_at(tick, node);
             return glm::length(own.steering.velocity) * own.scale;
           }},
          {"heading", "locomotion",
           [](const Tick& tick, Index node) -> double {
             return walker_at(tick, node).steering.heading.value / radians(1);
           }},
          {"grounded", "locomotion",
           [](const Tick& tick, Index node) -> double {
             return walker_at(tick, node).capsule.grounded ? 1 : 0;
           }},
          {"size", "locomotion",
           [](const Tick& tick, Index node) { return walker_size(tick.scene, node); }, false,
           walker_size}};
}

void Walkers::read(Reader& reader, const NodeSource& source) {
  const Field table = source.table["locomotion"];
  if (!table) return;
  for (const char* rival :
       {"body", "crowd", "fly", "follow", "look_at", "rod", "spawn", "spring"}) {
    if (source.table[rival])
      source.table[rival].fail(fmt::format("a node cannot have both locomotion and {}", rival));
  }
  const std::optional<Index> model = Models::part_of(reader.scene.nodes[source.node]);
  if (!model) table.fail("locomotion is for a node that has a model");
  NumberReader& numbers = reader.numbers;
  WalkerData data{source.node, *model, numbers.vector(table["velocity"], Vec3{0})};
  if (const Field facing = table["facing"]; is_vector(facing)) {
    data.facing = numbers.vector(facing, Vec3{0});
  } else if (facing) {
    data.yaw = numbers.number(facing, 0);
  }
  const Field jump = table["jump"];
  data.jump = jump.is_flag() ? (jump.flag(false) ? one : zero) : numbers.number(jump, 0);
  add(reader, source.node, data);
  data_.push_back(Models::of(reader).parts[*model].locomotion);
  footstep_ = reader.event("footstep");
  landing_ = reader.event("landing");
  reader.scene.max_events += 3;
  if (table["action_keys"]) offer_keys(reader, *model, table["action_keys"]);
}

/// Puts the clips that have no role on keys, in their order.
void Walkers::offer_keys(Reader& reader, Index model, const Field& keys) const {
  const Character& character = *Models::of(reader).parts[model].character;
  const std::vector<LocomotionRole>& roles = data_.back()->roles;
  std::vector<ClipId> spare;
  for (ClipId clip = 0; clip < character.clips.size(); ++clip) {
    const auto has_it = [&](const LocomotionRole& role) { return role.clip == clip; };
    // Exporters leave single poses among the clips.
    if (character.clips[clip].duration() > 0.1F && std::none_of(roles.begin(), roles.end(), has_it))
      spare.push_back(clip);
  }
  size_t bound = 0;
  for (const Field& key : keys.items()) {
    const std::string name(key_names()[key.choice(key_names())]);
    if (bound == spare.size() || reader.root["keys"][name]) continue;
    const ClipId clip = spare[bound++];
    const auto queue = [model, clip](Tick& tick, const Happening*) {
      Models::state(tick.world)[model].actor.animator().queue(clip);
    };
    reader.offered_keys.push_back({{name, character.clip_info[clip].name}, {.deeds = {queue}}});
  }
  if (bound < spare.size()) {
    reader.scene.warnings.push_back(
        fmt::format("{}: there are no keys left for {} of the clips, from \"{}\" on", keys.place(),
                    spare.size() - bound, character.clip_info[spare[bound]].name));
  }
}

void Walkers::read_actions(Reader& reader, const Field& table, Actions& out) const {
  for (const Field& entry : table["warp"].items()) {
    const Index part =
        named(reader, entry.only({"node", "clip", "to", "facing", "time"}).required("node"));
    const ModelData& model = Models::of(reader).parts[parts[part].model];
    const MoveId move = model.read_move(entry.required("clip"));
    if (!can_warp(model.repertoire, move))
      entry["clip"].fail("only an action on the whole body can be warped");
    const Target to = Needs{}.target(reader, entry.required("to"));
    const Number3 facing = reader.numbers.vector(entry["facing"], Vec3{0});
    const auto time = entry["time"]
                          ? std::optional(static_cast<float>(entry["time"].number(0, 1e6)))
                          : std::nullopt;
    out.deeds.emplace_back([=, actor = parts[part].model](Tick& tick, const Happening*) {
      queue_warped(Models::state(tick.world)[actor].actor.animator(), move,
                   {tick.locate(to), tick.vector(facing), time},
                   state(tick.world)[part].locomotion);
    });
  }
}

void Walkers::place(Tick& tick, Index part, Placing& placing) const {
  const WalkerData& walker = parts[part];
  const LocomotionData& data = *data_[part];
  auto& [own, unplaced] = state(tick.world)[part];
  if (std::exchange(unplaced, false) || tick.is_first()) {
    // It starts out facing its node's +Z, whichever way its file has it.
    const WorldMatrix start = placing.parent * to_matrix(placing.local);
    teleport(data, own,
             {start.origin, start.rotation() * glm::conjugate(data.biped.front),
              Vec3{std::clamp(glm::length(start.vector(y_axis)), 1e-6F, 1e6F)}});
    placing.jumped = true;
  }
  const Vec3 facing =
      walker.yaw
          ? yaw_by(radians(static_cast<float>(std::remainder(tick.number(*walker.yaw), 360)))) *
                z_axis
          : tick.vector(walker.facing);
  const std::array<bool, 2> was_planted = planted_feet(own);
  const bool was_falling = own.jump.airborne > 0.15F;
  Actor& actor = Models::state(tick.world)[walker.model].actor;
  step_locomotion(data, own, actor,
                  {tick.vector(walker.velocity), facing, tick.number(walker.jump) > 0},
                  SolidWorld(tick), tick.seconds);
  const WorldTransform placement = placement_of(data, own);
  placing.move_to(placement.translation);
  placing.local.rotation = glm::conjugate(placing.parent.rotation()) * placement.rotation;

  raise_clip_events(tick, Models::of(tick.scene).parts[walker.model], actor.animator().events(),
                    {.node = walker.node});
  if (placing.jumped) return;
  if (was_falling && own.capsule.grounded)
    tick.raise({landing_, walker.node, {}, own.capsule.position});
  for (const size_t side : both_sides) {
    if (!was_planted[side] && planted_feet(own)[side])
      tick.raise({footstep_,
                  walker.node,
                  {},
                  own.capsule.position + WorldPoint{own.feet[side].now.at * own.scale}});
  }
}

void Walkers::relocate(WorldState& world, Index part, const WorldPoint& /*position*/) const {
  state(world)[part].unplaced = true;
}

template std::unique_ptr<Component> make_component<Walkers>();

}  // namespace sinew::detail
