// The actions that direct a walking character.

#include "scene/components/models.hpp"
#include "scene/components/walkers.hpp"

namespace sinew::detail {
namespace {

/// No push or correction is larger than this along any axis.
constexpr float max_order = 1e5F;

/// A `WarpTarget`, with its place and its facing yet to be worked out.
struct TargetData {
  Target to;
  Number3 facing{};
  WarpTarget rest;
};

TargetData read_target(Reader& reader, const Character& character, const Field& table) {
  TargetData data{Needs{}.target(reader, table.required("to")),
                  reader.numbers.vector(table["facing"], Vec3{0})};
  if (table["time"]) data.rest.time = static_cast<float>(table["time"].number(0, 1e6));
  if (table["joint"]) data.rest.joint = read_joint(character, table["joint"]);
  data.rest.window = read_window(table["window"]);
  if (data.rest.window && !(data.rest.window->from < data.rest.window->to))
    table["window"].expected("[from, to], and end after it starts");
  return data;
}

std::vector<TargetData> read_targets(Reader& reader, const Character& character,
                                     const Field& table) {
  std::vector<TargetData> targets;
  for (const Field& own : table["through"].items())
    targets.push_back(
        read_target(reader, character, own.only({"to", "facing", "time", "joint", "window"})));
  if (table["to"] || targets.empty()) targets.push_back(read_target(reader, character, table));
  if (targets.size() > max_warp_targets) table["through"].fail("a warp has at most 4 targets");
  return targets;
}

}  // namespace

void Walkers::read_actions(Reader& reader, const Field& table, Actions& out) const {
  NumberReader& numbers = reader.numbers;
  const auto part_named = [&](const Field& entry, const Names& keys) {
    return named(reader, entry.only(keys).required("node"));
  };
  const auto direct = [&](Index part, const auto& order) {
    out.deeds.emplace_back([part, model = parts[part].model, order](Tick& tick, const Happening*) {
      state(tick.world)[part].has_orders = true;
      order(tick, Models::state(tick.world)[model].walker());
    });
  };
  for (const Field& entry : table["warp"].items()) {
    const Index part =
        part_named(entry, {"node", "clip", "through", "to", "facing", "time", "joint", "window"});
    const ModelData& model = Models::of(reader).parts[parts[part].model];
    const MoveId move = model.read_move(entry.required("clip"));
    if (model.repertoire.layer_of(move) != 0)
      entry["clip"].fail("only an action on the whole body can be warped");
    direct(part, [move, all = read_targets(reader, *model.character, entry)](const Tick& tick,
                                                                             Locomotion& walker) {
      std::array<WarpTarget, max_warp_targets> targets;
      for (size_t t = 0; t < all.size(); ++t) {
        targets[t] = all[t].rest;
        targets[t].position = tick.locate(all[t].to);
        targets[t].facing = tick.vector(all[t].facing);
      }
      walker.queue_through(move, std::span(targets).first(all.size()));
    });
  }
  for (const auto& [key, amount, order] : {std::tuple("push", "velocity", &Locomotion::push),
                                           {"correct", "by", &Locomotion::correct}}) {
    for (const Field& entry : table[key].items()) {
      const Index part = part_named(entry, {"node", amount});
      direct(part, [by = numbers.vector(entry.required(amount), Vec3{0}), call = order](
                       const Tick& tick, Locomotion& walker) {
        (walker.*call)(glm::clamp(tick.vector(by), -max_order, max_order));
      });
    }
  }
  for (const Field& entry : table["stop_time"].items()) {
    const Index part = part_named(entry, {"node", "seconds"});
    direct(part,
           [seconds = numbers.number(entry.required("seconds"), 0)](
               const Tick& tick, Locomotion& walker) { walker.stop_time(tick.real(seconds)); });
  }
  for (const Field& entry : table["stop_at"].items()) {
    const Index part = part_named(entry, {"node", "to", "facing", "speed"});
    const auto to = entry["to"] ? std::optional(Needs{}.target(reader, entry["to"])) : std::nullopt;
    const Number3 facing = numbers.vector(entry["facing"], Vec3{0});
    const Number speed = numbers.number(entry["speed"], 0);
    direct(part, [=](const Tick& tick, Locomotion& walker) {
      if (!to) return walker.stop_at(std::nullopt);
      const float pace = tick.real(speed);
      walker.stop_at(StopTarget{tick.locate(*to), tick.vector(facing),
                                pace > 0 ? std::optional(pace) : std::nullopt});
    });
  }
}

}  // namespace sinew::detail
