#include "scene/components/walkers.hpp"

#include <fmt/format.h>

#include "locomotion/events.hpp"
#include "locomotion/keep_apart.hpp"
#include "locomotion/settings.hpp"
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
template <float (*Measure)(const LocomotionDescription&)>
NodeProperty measure_of(std::string_view name) {
  const auto of_scene = [](const SceneData& scene, Index node) -> double {
    return Measure(
        Models::of(scene).parts[scene.nodes[node].parts[Models::index]].locomotion.value());
  };
  return {name, "locomotion",
          [](const Tick& tick, Index node) -> double {
            return Measure(walker_at(tick, node).description());
          },
          false, of_scene};
}

float size_of(const LocomotionDescription& own) { return own.scale(); }
float walk_speed_of(const LocomotionDescription& own) { return own.walk_speed(); }
float run_speed_of(const LocomotionDescription& own) { return own.run_speed(); }
float height_of(const LocomotionDescription& own) { return own.capsule().height; }
float min_height_of(const LocomotionDescription& own) {
  float height = HUGE_VALF;
  for (size_t stance = 0; stance < own.stance_count(); ++stance)
    height = std::min(height, own.capsule(stance).height);
  return height;
}

Number read_button(NumberReader& numbers, const Field& field) {
  return field.is_flag() ? (field.flag(false) ? one : zero) : numbers.number(field, 0);
}

/// Returns the first item whose number is over 0.
std::optional<size_t> first_on(const Tick& tick, std::span<const std::pair<size_t, Number>> items) {
  const auto found = std::find_if(items.begin(), items.end(),
                                  [&](const auto& own) { return tick.number(own.second) > 0; });
  return found != items.end() ? std::optional(found->first) : std::nullopt;
}

void read_stances(NumberReader& numbers, const Field& table,
                  const LocomotionDescription& description, WalkerData& data) {
  for (size_t stance = 0; stance < description.stance_count(); ++stance) {
    const Field own = stance > 0 ? table["stances"][description.stance_name(stance)] : table;
    if (stance > 0 && own["when"])
      data.stances.emplace_back(stance, read_button(numbers, own["when"]));
    for (size_t s = 0; s < locomotion_settings.size(); ++s) {
      const std::string_view name = locomotion_settings[s].name;
      if (const Field field = own[name] ? own[name] : table[name]; field && !field.is_number())
        data.settings.push_back({stance, s, numbers.number(field, 0)});
    }
  }
}

void tune(const Tick& tick, const WalkerData::Setting& own, Locomotion& walker) {
  const auto& [name, member, unit, is_limit] = locomotion_settings[own.index];
  LocomotionSettings settings = walker.settings(own.stance);
  settings.*member =
      std::clamp(tick.real(own.number), is_limit ? min_stated_limit : 0, max_stated_setting) *
      (unit == LocomotionSetting::Unit::angle ? radians(1) : 1);
  walker.set_settings(settings, own.stance);
}

/// Returns whether a field is a direction, and not an angle.
bool is_vector(const Field& field) {
  if (!field.is_table()) return field.is_list();
  const std::vector<Field> keys = field["keys"].items();
  return !keys.empty() && keys[0].items().size() > 1 && keys[0].items()[1].is_list();
}

}  // namespace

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
          {"stance", "locomotion",
           [](const Tick& tick, Index node) {
             return static_cast<double>(walker_at(tick, node).stance());
           }},
          measure_of<size_of>("size"),
          measure_of<walk_speed_of>("walk_speed"),
          measure_of<run_speed_of>("run_speed"),
          measure_of<height_of>("height"),
          measure_of<min_height_of>("min_height")};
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
  data.jump = read_button(numbers, table["jump"]);
  data.traverse = read_button(numbers, table["traverse"]);
  const LocomotionDescription& description = Models::of(reader).parts[*model].locomotion.value();
  read_stances(numbers, table, description, data);
  for (const Field& entry : table["tags"].entries()) {
    const Result<size_t> tag = description.tag_id(entry.key());
    if (!tag) entry.fail(tag.error().what());
    data.tags.emplace_back(tag.value(), read_button(numbers, entry));
  }
  add(reader, source.node, data);
  events_ = {reader.event("footstep"), reader.event("landing"), reader.event("arrival"),
             reader.event("warp_failure")};
  reader.scene.max_events += max_other_events + description.leg_count();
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
    if (character.clips[clip].duration() > 0.1F && !is_borrowed(character.clip_info[clip]) &&
        std::none_of(roles.begin(), roles.end(), has_it))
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

void Walkers::link(Reader& reader) {
  const std::optional<Index> solids = Solids::of(reader).task;
  for (const WalkerData& data : parts) {
    if (solids) reader.needs[data.node].tasks.push_back(*solids);
  }
}

void Walkers::before_nodes(Tick& tick) const {
  if (parts.size() < 2) return;
  Vector<ModelState>& models = Models::state(tick.world);
  keep_apart(
      parts.size(), [&](size_t w) -> Locomotion& { return models[parts[w].model].walker(); },
      tick.seconds);
}

void Walkers::place(Tick& tick, Index part, Placing& placing) const {
  const WalkerData& data = parts[part];
  Locomotion& walker = Models::state(tick.world)[data.model].walker();
  if (std::exchange(state(tick.world)[part].unplaced, false) || tick.is_first()) {
    // It starts out facing its node's +Z, whichever way its file has it.
    const WorldMatrix start = placing.parent * to_matrix(placing.local);
    // At tick 0 it is placed again after the cues, whose orders must not be lost.
    if (!tick.is_first() || !(state(tick.world)[part].has_orders ||
                              walker.actor().ragdoll_phase() != RagdollPhase::off))
      walker.teleport({start.origin,
                       start.rotation() * yaw_by(-yaw_of(walker.description().forward())),
                       Vec3{std::clamp(glm::length(start.vector(y_axis)), 1e-6F, 1e6F)}});
    placing.jumped = true;
  }
  const Vec3 facing =
      data.yaw
          ? direction_of(radians(static_cast<float>(std::remainder(tick.number(*data.yaw), 360))))
          : tick.vector(data.facing);
  walker.prefer(first_on(tick, data.tags));
  if (!data.stances.empty()) walker.set_stance(first_on(tick, data.stances).value_or(0));
  for (const WalkerData::Setting& setting : data.settings) tune(tick, setting, walker);
  const SolidWorld solids(tick);
  const Vec3 velocity = tick.vector(data.velocity);
  if (tick.number(data.traverse) > 0 && !tick.is_first() && !walker.leads()) {
    if (const std::optional<Ledge> ledge = walker.find_ledge(solids, velocity))
      walker.traverse(*ledge);
  }
  walker.animate({velocity, facing, tick.number(data.jump) > 0}, solids, tick.seconds);
  const WorldMatrix& placement = walker.actor().placement();
  placing.move_to(placement.origin);
  placing.local.rotation = glm::conjugate(placing.parent.rotation()) * placement.rotation();

  raise_events(tick, data, walker);
}

void Walkers::raise_events(Tick& tick, const WalkerData& data, const Locomotion& walker) const {
  using enum LocomotionEvent::Kind;
  raise_clip_events(tick, Models::of(tick.scene).parts[data.model],
                    walker.actor().animator().events(), {.node = data.node});
  for (const LocomotionEvent& event : walker.events()) {
    Happening happening{events_[static_cast<size_t>(event.kind)], data.node, {}, event.point};
    if (event.kind == footstep || event.kind == landing) {
      const SolidData* const solid =
          event.surface > 0 ? &Solids::of(tick.scene).parts[event.surface - 1] : nullptr;
      if (solid != nullptr) happening.other = solid->node;
      happening.ground = {event.kind == footstep ? std::optional(event.foot) : std::nullopt,
                          event.normal, solid != nullptr ? solid->material : std::nullopt,
                          event.speed};
    }
    tick.raise(happening);
  }
}

void Walkers::relocate(WorldState& world, Index part, const WorldPoint& /*position*/) const {
  state(world)[part].unplaced = true;
}

template std::unique_ptr<Component> make_component<Walkers>();

}  // namespace sinew::detail
