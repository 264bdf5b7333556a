// The part of a node's `model` that sets up its animator: moves, layers and changes of state.

#include <algorithm>

#include <fmt/format.h>

#include "scene/file/model_setup.hpp"

namespace sinew::detail {
namespace {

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

class AnimatorReader {
 public:
  AnimatorReader(Reader& reader, const Character& character, const Field& table)
      : reader_(reader), character_(character), table_(table) {
    options.blend_frames = read_float(table["blend"], options.blend_frames);
    options.settle_seconds = read_float(table["settle"], options.settle_seconds);
    options.queue_length = static_cast<size_t>(
        read_float(table["queue"], static_cast<float>(options.queue_length), 0, max_queue_length));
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
            {read_float(at[0], 0, -1e6), at.size() > 1 ? read_float(at[1], 0, -1e6) : 0},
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
              .half_life = read_float(table["half_life"], Move{}.half_life),
              .speed = read_float(table["speed"], Move{}.speed, 1e-3, 1e3),
              .loop = table["loop"].flag(true),
              .transition = read_transition(table["transition"]),
              .priority = static_cast<int>(read_float(table["priority"], 0, -1e6)),
              .cancel = read_window(table["cancel"]),
              .expires = read_float(table["expires"], forever),
              .hold = table["hold"].flag(false),
              .cancels_layers = table["cancels_layers"].flag(false),
              .keep_velocity = table["keep_velocity"].flag(false),
              .steer = radians(read_float(table["steer"], 0))};
    read_clips(table, move);
    if (table["root_motion"]) move.root_motion = read_root_motion(character_, table["root_motion"]);
    if (table["close_loop"]) move.close_loop = table["close_loop"].flag(true);
    for (const auto& [key, frames] :
         {std::pair("blend_in", &move.blend_in), {"blend_out", &move.blend_out}}) {
      if (const Field given = table[key] ? table[key] : table["blend"])
        *frames = read_float(given, 0);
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
        move.events.push_back(
            {std::string(event.key()), read_float(time, 0, 0, max_duration + 1e-4)});
    }
    for (const Field& entry : table["windows"].entries()) {
      const auto [from, to] = read_window(entry).value();
      if (!(from < to && from < max_duration))
        entry.expected(fmt::format("[from, to], and start within the clip's {:g} s", max_duration));
      move.events.push_back({std::string(entry.key()), from, to - from});
    }
    for (const Field& entry : table["curves"].entries()) {
      std::vector<Vec2>& keys = move.curves.emplace_back(ClipCurve{std::string(entry.key())}).keys;
      if (entry.is_number()) keys.emplace_back(0, read_float(entry, 0, -1e6));
      for (const Field& key : entry.is_number() ? std::vector<Field>{} : entry.items()) {
        const std::vector<Field> pair = key.items();
        if (pair.size() != 2) entry.expected("a number, or a list of [seconds, value]");
        const float time = read_float(pair[0], 0, keys.empty() ? 0 : keys.back().x);
        keys.emplace_back(time, read_float(pair[1], 0, -1e6));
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
                        .half_life = read_float(table["half_life"], AnimatorLayer{}.half_life),
                        .model_space = table["model_space"].flag(false)};
    const bool shared = table["mask"].is_table();
    for (const Field& branch : shared ? table["mask"].entries() : table["mask"].items()) {
      const std::string joint = shared ? std::string(branch.key()) : branch.text();
      if (const Result<size_t> found = character_.joint_id(joint); !found)
        branch.fail(found.error().what());
      layer.mask.push_back({joint, shared ? read_float(branch, 1, 0, 1) : 1});
    }
    return layer;
  }

  StateChange read_change(const Field& table) {
    table.only({"from", "to", "when", "at_end", "fade", "transition"});
    StateChange change{.from = move_name(table["from"]),
                       .to = move_name(table.required("to")),
                       .at_end = table["at_end"].flag(false),
                       .seconds = read_float(table["fade"], StateChange{}.seconds),
                       .transition = read_transition(table["transition"])};
    if (table["when"]) change.when.push_back({value(table["when"])});
    return change;
  }

  Reader& reader_;
  const Character& character_;
  const Field& table_;
};

}  // namespace

AnimatorSetup read_animator_setup(Reader& reader, const Character& character, const Field& table) {
  AnimatorReader read(reader, character, table);
  return {std::move(read.options), std::move(read.values)};
}

}  // namespace sinew::detail
