#include "scene/file/model_setup.hpp"

#include <fmt/format.h>

#include "motion/repertoire_data.hpp"
#include "runtime/archive.hpp"
#include "runtime/find_clip.hpp"
#include "runtime/inside.hpp"
#include "runtime/suggest.hpp"
#include "sinew/mannequin/playable.hpp"

namespace sinew::detail {
namespace {

LoadOptions read_load_options(const Field& table) {
  LoadOptions options;
  for (const Field& folder : table["textures"].items())
    options.texture_folders.push_back(to_path(folder.path()));
  if (table["unit"]) options.unit = read_float(table["unit"], 1, 1e-9, 1e9);
  if (table["fps"]) options.fps = read_float(table["fps"], 1, 1e-3, 1e5);
  if (table["up"]) options.up = static_cast<UpAxis>(table["up"].choice({"y", "z"}));
  if (table["skinning"])
    options.compile.skinning =
        static_cast<Skinning>(table["skinning"].choice({"linear", "dual_quaternion"}));
  return options;
}

Result<Repertoire> make_repertoire(const Character& character,
                                   const std::optional<LocomotionDescription>& locomotion,
                                   const AnimatorOptions& options) {
  if (!locomotion) return Repertoire::make(character, options);
  const Result<LocomotionDescription> whole = locomotion->with({options});
  if (!whole) return whole.error();
  return whole.value().actor().repertoire();
}

}  // namespace

float read_float(const Field& field, float fallback, double low, double high) {
  return field ? static_cast<float>(field.number(low, high)) : fallback;
}

ClipId read_clip(const Character& character, const Field& name, Names others) {
  const std::string text = name.is_number() ? fmt::format("{}", name.number()) : name.text();
  if (const std::optional<size_t> index = as_index(text);
      name.is_number() && index && *index < character.clips.size())
    return static_cast<ClipId>(*index);
  if (const Result<ClipId> clip = character.clip_id(text)) return clip.value();
  for (const ClipInfo& info : character.clip_info) others.push_back(info.name);
  name.fail(fmt::format("no clip \"{}\" in {}{}", text, character.name, suggest(text, others)));
}

std::optional<Window> read_window(const Field& field) {
  if (!field) return std::nullopt;
  const std::vector<Field> ends = field.items();
  if (ends.size() != 2) field.expected("[from, to], in seconds of the clip");
  const float from = read_float(ends[0], 0);
  return Window{from, read_float(ends[1], 0, from)};
}

Transition read_transition(const Field& field) {
  return field ? static_cast<Transition>(field.choice({"cross_fade", "inertial", "cut"}))
               : Transition::cross_fade;
}

MoveId ModelSetup::read_move(const Field& name) const {
  Names moves;
  for (MoveId move = 0; move < repertoire.move_count(); ++move) {
    if (name.is_text() && repertoire.move_name(move) == name.text()) return move;
    moves.push_back(repertoire.move_name(move));
  }
  return read_clip(*character, name, moves);
}

size_t ModelSetup::read_layer(const Field& name) const {
  Names layers;
  for (size_t l = 1; l < repertoire.layer_count(); ++l) layers.push_back(repertoire.layer_name(l));
  return name ? 1 + name.choice(layers) : 0;
}

size_t read_joint(const Character& character, const Field& name) {
  const Result<size_t> joint = character.joint_id(name.text());
  if (!joint) name.fail(joint.error().what());
  return joint.value();
}

ModelSetup read_model_setup(Reader& reader, Index node, const Field& table) {
  table.only({"file",        "clips",   "map",         "unit",        "fps",      "up",
              "skinning",    "play",    "speed",       "travel",      "material", "color",
              "blend",       "settle",  "queue",       "moves",       "layers",   "changes",
              "expressions", "springs", "root_motion", "close_loops", "solid",    "textures"});
  std::shared_ptr<const Character> character = reader.resources.character(
      table.required("file"), table["clips"].items(), table["map"], read_load_options(table));
  if (const Field ragdoll = reader.outline.nodes[node].table["ragdoll"];
      ragdoll.is_table() && !ragdoll["get_up"]) {
    std::shared_ptr<const Character>& riser = reader.resources.cache().risers[character];
    if (!riser) {
      Result<Character> added = add_get_up_clips(*character);
      if (!added) ragdoll.fail(added.error().what());
      riser = std::make_shared<Character>(std::move(added).value());
    }
    character = riser;
  }
  std::optional<LocomotionDescription> locomotion;
  if (const Field walks = reader.outline.nodes[node].table["locomotion"]) {
    const Walking& walking = read_walking(reader, character, walks);
    character = walking.character;
    locomotion = walking.description;
  }
  AnimatorSetup read = read_animator_setup(reader, *character, table);
  if (locomotion) {
    if (!std::exchange(read.options.base, {}).empty() &&
        !reader.repertoires.contains(table.identity()))
      reader.scene.warnings.push_back(table["play"].place() +
                                      ": play is left out, since locomotion picks the clips");
  }
  // The copies of a repeated node differ only in their numbers.
  auto made = reader.repertoires.find(table.identity());
  if (made == reader.repertoires.end()) {
    Result<Repertoire> repertoire = make_repertoire(*character, locomotion, read.options);
    if (!repertoire) table.fail(repertoire.error().what());
    made = reader.repertoires.emplace(table.identity(), std::move(repertoire).value()).first;
  }
  ModelSetup setup{.node = node,
                   .character = character,
                   .repertoire = made->second,
                   .locomotion = locomotion,
                   .animator = locomotion ? read.options : AnimatorOptions{},
                   .values = std::move(read.values),
                   .speed = reader.numbers.number(table["speed"], 1),
                   .travels = table["travel"].flag(true),
                   .material = reader.material(table["material"]),
                   .color = reader.numbers.color(table["color"], Vec3{1})};
  for (const std::string& name : setup.repertoire.event_names())
    setup.events.push_back(reader.event(name));
  for (const Field& move : table["moves"].entries()) {
    if (const std::optional<Window> window = read_window(move["active"]))
      setup.active[setup.repertoire.move_id(move.key()).value()] = *window;
  }
  reader.scene.identity =
      Archive::checksum(reader.scene.identity, data_of(setup.repertoire).identity);
  return setup;
}

}  // namespace sinew::detail
