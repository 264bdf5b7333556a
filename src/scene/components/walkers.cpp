#include "scene/components/walkers.hpp"

#include <fmt/format.h>

#include "math/yaw.hpp"
#include "scene/components/models.hpp"
#include "scene/components/solids.hpp"
#include "scene/controls.hpp"

namespace sinew::detail {
namespace {

const Locomotion& walker_at(const Tick& tick, Index node) {
  return Models::state(tick.world)[tick.scene.nodes[node].parts[Models::index]].walker();
}

/// Returns a property that depends only on how a node walks.
template <float (LocomotionDescription::*Measure)() const>
NodeProperty measure_of(std::string_view name) {
  const auto of_scene = [](const SceneData& scene, Index node) -> double {
    return (Models::of(scene).parts[scene.nodes[node].parts[Models::index]].locomotion.value().*
            Measure)();
  };
  return {name, "locomotion",
          [](const Tick& tick, Index node) -> double {
            return (walker_at(tick, node).description().*Measure)();
          },
          false, of_scene};
}

/// Returns whether a field is a direction, and not an angle.
bool is_vector(const Field& field) {
  if (!field.is_table()) return field.is_list();
  const std::vector<Field> keys = field["keys"].items();
  return !keys.empty() && keys[0].items().size() > 1 && keys[0].items()[1].is_list();
}

}  // namespace

Vector<WalkerState> Walkers::first_state() const { return Vector<WalkerState>(parts.size()); }

std::vector<NodeProperty> Walkers::properties() const {
  return {{"speed", "locomotion",
           [](const Tick& tick, Index node) -> double {
             return glm::length(walker_at(tick, node).velocity());
           }},
          {"heading", "locomotion",
           [](const Tick& tick, Index node) -> double {
             return walker_at(tick, node).heading() / radians(1);
           }},
          {"grounded", "locomotion",
           [](const Tick& tick, Index node) -> double {
             return walker_at(tick, node).capsule().grounded ? 1 : 0;
           }},
          measure_of<&LocomotionDescription::scale>("size"),
          measure_of<&LocomotionDescription::walk_speed>("walk_speed"),
          measure_of<&LocomotionDescription::run_speed>("run_speed")};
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
  const auto read_button = [&](const Field& field) {
    return field.is_flag() ? (field.flag(false) ? one : zero) : numbers.number(field, 0);
  };
  data.jump = read_button(table["jump"]);
  for (const Field& entry : table["tags"].entries()) {
    const Result<size_t> tag =
        Models::of(reader).parts[*model].locomotion.value().tag_id(entry.key());
    if (!tag) entry.fail(tag.error().what());
    data.tags.emplace_back(tag.value(), read_button(entry));
  }
  add(reader, source.node, data);
  footstep_ = reader.event("footstep");
  landing_ = reader.event("landing");
  reader.scene.max_events += 1 + Models::of(reader).parts[*model].locomotion.value().leg_count();
  if (table["action_keys"]) offer_keys(reader, *model, table["action_keys"]);
}

/// Puts the clips that have no role on keys, in their order.
void Walkers::offer_keys(Reader& reader, Index model, const Field& keys) {
  const Character& character = *Models::of(reader).parts[model].character;
  const std::span<const LocomotionRole> roles =
      Models::of(reader).parts[model].locomotion.value().roles();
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
      Models::state(tick.world)[model].actor().animator().queue(clip);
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
    if (model.repertoire.layer_of(move) != 0)
      entry["clip"].fail("only an action on the whole body can be warped");
    const Target to = Needs{}.target(reader, entry.required("to"));
    const Number3 facing = reader.numbers.vector(entry["facing"], Vec3{0});
    const auto time = entry["time"]
                          ? std::optional(static_cast<float>(entry["time"].number(0, 1e6)))
                          : std::nullopt;
    out.deeds.emplace_back([=, actor = parts[part].model](Tick& tick, const Happening*) {
      Models::state(tick.world)[actor].walker().queue_to(
          move, {tick.locate(to), tick.vector(facing), time});
    });
  }
}

void Walkers::place(Tick& tick, Index part, Placing& placing) const {
  const WalkerData& data = parts[part];
  Locomotion& walker = Models::state(tick.world)[data.model].walker();
  if (std::exchange(state(tick.world)[part].unplaced, false) || tick.is_first()) {
    // It starts out facing its node's +Z, whichever way its file has it.
    const WorldMatrix start = placing.parent * to_matrix(placing.local);
    walker.teleport({start.origin,
                     start.rotation() * yaw_by(-yaw_of(walker.description().forward())),
                     Vec3{std::clamp(glm::length(start.vector(y_axis)), 1e-6F, 1e6F)}});
    placing.jumped = true;
  }
  const Vec3 facing =
      data.yaw
          ? direction_of(radians(static_cast<float>(std::remainder(tick.number(*data.yaw), 360))))
          : tick.vector(data.facing);
  const auto tag = std::find_if(data.tags.begin(), data.tags.end(),
                                [&](const auto& own) { return tick.number(own.second) > 0; });
  walker.prefer(tag != data.tags.end() ? std::optional(tag->first) : std::nullopt);
  walker.animate({tick.vector(data.velocity), facing, tick.number(data.jump) > 0}, SolidWorld(tick),
                 tick.seconds);
  const WorldMatrix& placement = walker.actor().placement();
  placing.move_to(placement.origin);
  placing.local.rotation = glm::conjugate(placing.parent.rotation()) * placement.rotation();

  raise_clip_events(tick, Models::of(tick.scene).parts[data.model],
                    walker.actor().animator().events(), {.node = data.node});
  if (walker.landed() && !placing.jumped)
    tick.raise({landing_, data.node, {}, walker.capsule().position});
  uint32_t& planted = state(tick.world)[part].planted;
  const uint32_t before = std::exchange(planted, 0);
  for (size_t leg = 0; leg < walker.description().leg_count(); ++leg) {
    const LocomotionFoot foot = walker.foot(leg);
    if (!foot.planted) continue;
    planted |= 1U << leg;
    if ((before >> leg & 1U) == 0 && !placing.jumped)
      tick.raise({footstep_, data.node, {}, foot.foothold});
  }
}

void Walkers::relocate(WorldState& world, Index part, const WorldPoint& /*position*/) const {
  state(world)[part].unplaced = true;
}

template std::unique_ptr<Component> make_component<Walkers>();

}  // namespace sinew::detail
