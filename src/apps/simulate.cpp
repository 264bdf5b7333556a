#include <cmath>

#include "apps/inputs.hpp"
#include "apps/json.hpp"
#include "apps/threads.hpp"
#include "runtime/text.hpp"

namespace sinew::app {
namespace {

Json describe(const World& world, std::span<const Place> traced) {
  Json json{{"tick", world.tick()},
            {"time", world.time()},
            {"nodes", Json::object()},
            {"values", Json::object()},
            {"events", Json::array()}};
  for (const Place& place : traced) {
    const WorldMatrix at = world.precise_matrix(place);
    json["nodes"][place.name] = {{"position", to_json(at.origin)},
                                 {"rotation", to_json(at.rotation())}};
  }
  const std::span<const std::string> names = world.scene().value_names();
  for (size_t v = 0; v < names.size(); ++v) {
    const double value = world.value(v);
    json["values"][names[v]] =
        value == std::floor(value) ? Json(static_cast<int64_t>(value)) : Json(value);
  }
  for (const auto& [name, node, other, ground] : world.events()) {
    Json& event = json["events"].emplace_back(Json{{"name", name}});
    if (!node.empty()) event["node"] = node;
    if (!other.empty()) event["other"] = other;
    if (!ground) continue;
    if (ground->foot) event["foot"] = *ground->foot;
    event["point"] = to_json(ground->point);
    event["normal"] = to_json(ground->normal);
    event["surface"] = ground->surface;
    event["speed"] = to_json(ground->speed);
  }
  json["checksum"] = fmt::format("{:016x}", world.checksum());
  return json;
}

void print_text(const World& world, std::span<const Place> traced) {
  std::string line =
      fmt::format("{:6} {:9.4f} s  {:016x}", world.tick(), world.time(), world.checksum());
  for (const Place& place : traced) {
    const WorldPoint at = world.precise_matrix(place).origin;
    line += fmt::format("  {} ({:.4f} {:.4f} {:.4f})", place.name, at.x, at.y, at.z);
  }
  for (const auto& [name, node, other, ground] : world.events())
    line += fmt::format("  [{}{}{}{}{}]", name, node.empty() ? "" : " ", node,
                        other.empty() ? "" : " ", other);
  fmt::print("{}\n", one_line(line));
}

}  // namespace

void simulate(const SimulateOptions& options) {
  auto [world, recording] = start_run(open_scene(options.scene, options.run), options.run);
  std::vector<Place> traced;
  for (const std::string& name : options.trace) {
    const std::vector<Place> found = world.scene().find(name).value();
    traced.insert(traced.end(), found.begin(), found.end());
  }
  const double seconds = options.seconds.value_or(duration_of(world.scene()));
  for (auto ticks = std::llround(seconds * world.scene().tick_rate()); ticks > 0; --ticks) {
    world.replay(recording, threads());
    print_warnings(world.take_warnings());
    options.json ? print(describe(world, traced)) : print_text(world, traced);
  }
}

}  // namespace sinew::app
