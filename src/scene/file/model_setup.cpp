#include "scene/file/model_setup.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "motion/repertoire_data.hpp"
#include "runtime/archive.hpp"
#include "runtime/find_clip.hpp"
#include "runtime/inside.hpp"
#include "runtime/suggest.hpp"
#include "sinew/mannequin/playable.hpp"

namespace sinew::detail {
namespace {

float plain(const Field& field, float fallback, double low = 0, double high = 1e6) {
  return field ? static_cast<float>(field.number(low, high)) : fallback;
}

/// `true`, `false`, or a table of the parts to take.
RootMotionOptions read_root_motion(const Character& character, const Field& field) {
  if (field.is_flag()) return field.flag(true) ? RootMotionOptions{} : RootMotionOptions::none();
  field.only({"horizontal", "vertical", "turn", "recentre", "smooth", "joint"});
  const auto stated = [&](std::string_view key) {
    return field[key] ? std::optional(field[key].flag(false)) : std::nullopt;
  };
  if (field["joint"]) read_joint(character, field["joint"]);
  return {field["horizontal"].flag(true),
          field["vertical"].flag(false),
          stated("turn"),
          stated("recentre"),
          field["smooth"].flag(true),
          field["joint"] ? field["joint"].text() : ""};
}

class OptionsReader {
 public:
  OptionsReader(Reader& reader, const Character& character, const Field& table)
      : reader_(reader), character_(character), table_(table) {
    options.blend_frames = plain(table["blend"], options.blend_frames);
    options.settle_seconds = plain(table["settle"], options.settle_seconds);
    options.queue_length = static_cast<size_t>(
        plain(table["queue"], static_cast<float>(options.queue_length), 0, max_queue_length));
    for (const Field& move : table["moves"].entries()) options.moves.push_back(read_move(move));
    for (const Field& layer : table["layers"].entries())
      options.layers.push_back(read_layer(layer));
    for (const Field& change : table["changes"].items())
      options.changes.push_back(read_change(change));
    options.base = move_name(table["play"]);
    options.root_motion = read_root_motion(character, table["root_motion"]);
    options.close_loops = table["close_loops"].flag(true);
  }

  AnimatorOptions options;
  /// One for each of its values.
  std::vector<Number> values;

 private:
  /// Gives the animator a value that follows a number of the scene.
  std::string value(const Field& field) {
    if (!field) return {};
    values.push_back(reader_.numbers.number(field, 0));
    return options.values.emplace_back(NamedValue{std::to_string(values.size())}).name;
  }

  std::string clip_name(const Field& field) const {
    if (!field) return {};
    const ClipId clip = read_clip(character_, field);
    const std::string& name = character_.clip_info[clip].name;
    // In an old cooked file, two clips may have one name.
    return !name.empty() && character_.clip_id(name).value() == clip ? name : std::to_string(clip);
  }

  std::string move_name(const Field& field) const {
    if (!field) return {};
    if (field.is_text() && table_["moves"][field.text()]) return field.text();
    Names others;
    for (const Move& move : options.moves) others.push_back(move.name);
    return character_.clip_info[read_clip(character_, field, others)].name;
  }

  BlendPoint read_point(const Field& table) const {
    table.only({"clip", "at", "mirror"});
    const std::vector<Field> at = table.required("at").items();
    if (at.empty() || at.size() > 2) table["at"].expected("a number or [x, y]");
    return {clip_name(table.required("clip")),
            {plain(at[0], 0, -1e6), at.size() > 1 ? plain(at[1], 0, -1e6) : 0},
            table["mirror"].flag(false)};
  }

  void read_clips(const Field& table, Move& move) {
    if (table["clips"] && (table["clip"] || table["mirror"]))
      table["clips"].fail("a move has either one clip or a blend space of clips");
    for (const Field& point : table["clips"].items()) move.clips.push_back(read_point(point));
    if (move.clips.empty()) {
      const Result<ClipId> own = character_.clip_id(move.name);
      if (!table["clip"] && !own) table.fail(fmt::format("move \"{}\" needs a clip", move.name));
      move.clips.push_back({table["clip"] ? clip_name(table["clip"]) : move.name, Vec2{0},
                            table["mirror"].flag(false)});
    }
    const std::vector<Field> by =
        (move.clips.size() > 1 ? table.required("by") : table["by"]).items();
    if (by.size() > 2) table["by"].expected("a number or a list of 2");
    for (size_t i = 0; i < by.size(); ++i) move.by[i] = value(by[i]);
  }

  Move read_move(const Field& table) {
    table.only({"clip",        "mirror",     "clips",  "by",      "half_life",      "layer",
                "speed",       "events",     "loop",   "blend",   "blend_in",       "blend_out",
                "transition",  "priority",   "cancel", "expires", "hold",           "active",
                "root_motion", "close_loop", "curves", "windows", "cancels_layers", "keep_velocity",
                "steer"});
    Move move{.name = std::string(table.key()),
              .half_life = plain(table["half_life"], Move{}.half_life),
              .speed = plain(table["speed"], Move{}.speed, 1e-3, 1e3),
              .loop = table["loop"].flag(true),
              .transition = read_transition(table["transition"]),
              .priority = static_cast<int>(plain(table["priority"], 0, -1e6)),
              .cancel = read_window(table["cancel"]),
              .expires = plain(table["expires"], forever),
              .hold = table["hold"].flag(false),
              .cancels_layers = table["cancels_layers"].flag(false),
              .keep_velocity = table["keep_velocity"].flag(false),
              .steer = radians(plain(table["steer"], 0))};
    read_clips(table, move);
    if (table["root_motion"]) move.root_motion = read_root_motion(character_, table["root_motion"]);
    if (table["close_loop"]) move.close_loop = table["close_loop"].flag(true);
    for (const auto& [key, frames] :
         {std::pair("blend_in", &move.blend_in), {"blend_out", &move.blend_out}}) {
      if (const Field given = table[key] ? table[key] : table["blend"]) *frames = plain(given, 0);
    }
    if (const Field layer = table["layer"]) {
      Names layers;
      for (const Field& known : table_["layers"].entries()) layers.push_back(known.key());
      move.layer = layers[layer.choice(layers)];
    }
    read_marks(table, move);
    return move;
  }

  void read_marks(const Field& table, Move& move) const {
    float max_duration = 0;
    for (const BlendPoint& point : move.clips)
      max_duration = std::max(max_duration,
                              character_.clips[character_.clip_id(point.clip).value()].duration());
    for (const Field& event : table["events"].entries()) {
      for (const Field& time : event.items())
        move.events.push_back({std::string(event.key()), plain(time, 0, 0, max_duration + 1e-4)});
    }
    for (const Field& entry : table["windows"].entries()) {
      const auto [from, to] = read_window(entry).value();
      if (!(from < to && from < max_duration))
        entry.expected(fmt::format("[from, to], and start within the clip's {:g} s", max_duration));
      move.events.push_back({std::string(entry.key()), from, to - from});
    }
    for (const Field& entry : table["curves"].entries()) {
      std::vector<Vec2>& keys = move.curves.emplace_back(ClipCurve{std::string(entry.key())}).keys;
      if (entry.is_number()) keys.emplace_back(0, plain(entry, 0, -1e6));
      for (const Field& key : entry.is_number() ? std::vector<Field>{} : entry.items()) {
        const std::vector<Field> pair = key.items();
        if (pair.size() != 2) entry.expected("a number, or a list of [seconds, value]");
        const float time = plain(pair[0], 0, keys.empty() ? 0 : keys.back().x);
        keys.emplace_back(time, plain(pair[1], 0, -1e6));
      }
    }
  }

  AnimatorLayer read_layer(const Field& table) {
    table.only(
        {"mask", "morphs", "additive", "reference", "play", "weight", "half_life", "model_space"});
    AnimatorLayer layer{.name = std::string(table.key()),
                        .morphs = table["morphs"].flag(false),
                        .additive = table["additive"].flag(false),
                        .reference = clip_name(table["reference"]),
                        .base = move_name(table["play"]),
                        .weight = value(table["weight"]),
                        .half_life = plain(table["half_life"], AnimatorLayer{}.half_life),
                        .model_space = table["model_space"].flag(false)};
    const bool shared = table["mask"].is_table();
    for (const Field& branch : shared ? table["mask"].entries() : table["mask"].items()) {
      const std::string joint = shared ? std::string(branch.key()) : branch.text();
      if (const Result<size_t> found = character_.joint_id(joint); !found)
        branch.fail(found.error().what());
      layer.mask.push_back({joint, shared ? plain(branch, 1, 0, 1) : 1});
    }
    return layer;
  }

  StateChange read_change(const Field& table) {
    table.only({"from", "to", "when", "at_end", "fade", "transition"});
    StateChange change{.from = move_name(table["from"]),
                       .to = move_name(table.required("to")),
                       .at_end = table["at_end"].flag(false),
                       .seconds = plain(table["fade"], StateChange{}.seconds),
                       .transition = read_transition(table["transition"])};
    if (table["when"]) change.when.push_back({value(table["when"])});
    return change;
  }

  Reader& reader_;
  const Character& character_;
  const Field& table_;
};

LoadOptions read_load_options(const Field& table) {
  LoadOptions options;
  for (const Field& folder : table["textures"].items())
    options.texture_folders.push_back(to_path(folder.path()));
  if (table["unit"]) options.unit = plain(table["unit"], 1, 1e-9, 1e9);
  if (table["fps"]) options.fps = plain(table["fps"], 1, 1e-3, 1e5);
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
  const float from = plain(ends[0], 0);
  return Window{from, plain(ends[1], 0, from)};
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
  OptionsReader read(reader, *character, table);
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
