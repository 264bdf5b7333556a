// The top of a scene file: its settings, its values and its world.

#include <fmt/format.h>

#include "math/float_mode.hpp"
#include "runtime/text.hpp"
#include "scene/components/models.hpp"
#include "scene/file/identity.hpp"
#include "scene/file/reader.hpp"

namespace sinew {
namespace detail {
namespace {

constexpr int format_version = 1;

/// The migrations of stored scene files.
constexpr std::array<RenamedKey, 5> renamed_keys{
    {{"constraints", "type", "most_bend", "max_bend"},
     {"constraints", "type", "most_twist", "max_twist"},
     {"constraints", "type", "most_turn", "max_turn"},
     {"limits", "hinge", "least", "min"},
     {"limits", "hinge", "most", "max"}}};

void read_values(Reader& reader) {
  const std::vector<Outline::Value>& sources = reader.outline.values;
  SceneData& scene = reader.scene;
  constexpr Index first_slot = seed_slot + 1;
  std::vector<Number> numbers;
  std::vector<std::optional<Number>> half_lives(sources.size());
  std::vector<std::vector<Index>> needs(sources.size());
  for (size_t v = 0; v < sources.size(); ++v) {
    reader.numbers.enter(*sources[v].scope);
    std::vector<Index> slots;
    const Field& definition = sources[v].definition;
    const bool trails = definition.is_table() && definition["follow"];
    if (trails)
      half_lives[v] =
          reader.numbers.number(definition.only({"follow", "half_life"}).required("half_life"), 0);
    scene.formulas.find_slots(
        numbers.emplace_back(reader.numbers.number(trails ? definition["follow"] : definition, 0)),
        slots);
    for (const Index slot : slots) {
      if (slot >= first_slot && slot - first_slot < sources.size())
        needs[v].push_back(slot - first_slot);
    }
    if (v < reader.outline.scopes.front().values.size())
      scene.value_names.push_back(sources[v].name);
  }
  const std::vector<Index> order = order_by_needs(needs, [&](const std::vector<Index>& members) {
    sources[members[0]].definition.fail(
        "a cycle of values: " + describe_cycle(members, [&](Index v) { return sources[v].name; }));
  });
  scene.starts.assign(first_slot + sources.size(), NAN);
  for (const Index v : order) {
    scene.values.push_back({first_slot + v, numbers[v],
                            !half_lives[v] && scene.formulas.is_constant(numbers[v]),
                            half_lives[v]});
    scene.starts[first_slot + v] = scene.constant_start(numbers[v]).value_or(NAN);
  }
}

void read_world(Reader& reader, const Field& table) {
  table.only(
      {"gravity", "ground", "camera", "horizon", "zenith", "ambient", "ambient_below", "fog"});
  NumberReader& numbers = reader.numbers;
  SceneData& scene = reader.scene;
  // One number is a pull downward.
  scene.gravity = numbers.size(table["gravity"], {0, table["gravity"] ? -1 : -9.81F, 0});
  scene.ground = numbers.number(table["ground"], 0);
  scene.horizon = numbers.color(table["horizon"], {0.86F, 0.89F, 0.92F});
  scene.zenith = table["horizon"] && !table["zenith"]
                     ? scene.horizon
                     : numbers.color(table["zenith"], {0.58F, 0.68F, 0.82F});
  scene.ambient = numbers.color(table["ambient"], Vec3{0.6F});
  scene.ambient_below =
      table["ambient_below"] ? numbers.color(table["ambient_below"], {}) : scene.ambient;
  scene.ambient_stated = table["ambient"] || table["ambient_below"];
  scene.fog = numbers.pair(table["fog"], {0, 0});
  const std::optional<double> start = scene.constant_start(scene.fog[0]);
  const std::optional<double> end = scene.constant_start(scene.fog[1]);
  if (start && end && *start >= *end && (*start != 0 || *end != 0))
    table["fog"].fail(fmt::format("fog is [start, end], so it must start before {}, and not at {}",
                                  *end, *start));
}

SceneData read_scene(const Field& root, const Outline& outline, Resources& resources) {
  SceneData scene{.name = resources.name(),
                  .slot_count = static_cast<Index>(seed_slot + 1 + outline.values.size())};
  if (root["duration"]) scene.duration = root["duration"].number(0, 1e9);
  if (root["tick_rate"]) scene.tick_rate = root["tick_rate"].number(1, 10000);
  Reader reader{root, outline, resources, scene};
  read_materials(reader, root["materials"]);
  read_values(reader);
  read_nodes(reader);
  reader.numbers.enter(outline.scopes.front());
  read_world(reader, root["world"]);
  read_timeline(reader, root["timeline"]);
  read_key_bindings(reader, root["keys"]);
  read_rules(reader, root["rules"]);
  Models::find_curves(scene);
  resources.finish(scene);
  return scene;
}

}  // namespace

}  // namespace detail

Result<Scene> load_scene(const std::filesystem::path& input, const SceneOptions& options) try {
  const detail::StandardFloats floats;
  detail::Resources resources(input, options);
  const std::string text = resources.scene_text();
  const detail::Document document(text, resources.name(), options.overrides, detail::renamed_keys);
  const detail::Field root = document.root();
  if (root["version"] && root["version"].number(1, 1e9) > detail::format_version) {
    root["version"].fail(fmt::format(
        "the file is of a later version than {}: it needs a newer Sinew", detail::format_version));
  }
  root.only({"version", "duration", "tick_rate", "world", "detail", "values", "materials", "groups",
             "nodes", "timeline", "keys", "rules"});
  if (root.entries().empty()) throw Error(resources.name() + ": is empty");

  const detail::Outline outline(root);
  auto scene = std::make_shared<detail::SceneData>(detail::read_scene(root, outline, resources));
  scene->identity = detail::simulation_digest(root, scene->identity);
  // A slip in a group that nothing uses yet is still a slip.
  if (!outline.unused_groups.empty())
    detail::read_scene(root, detail::Outline(root, outline.unused_groups), resources);
  return Scene(std::move(scene));
} catch (const Error& error) {
  return Error(one_line(error.what()));
}

}  // namespace sinew
