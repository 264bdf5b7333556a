// Reads the TOML form of a recipe.

#include "sinew/formats/recipe.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "formats/files.hpp"
#include "formats/text_lines.hpp"
#include "formats/toml/field.hpp"
#include "runtime/text.hpp"
#include "runtime/utf8.hpp"
#include "sinew/mannequin/mannequin.hpp"

namespace sinew {
namespace {

using detail::Field;

/// A folder or an archive that has a file of this name stands for that recipe.
std::filesystem::path recipe_in(const std::filesystem::path& input) {
  const std::filesystem::path own = input / "sinew-recipe.toml";
  return is_folder(input) && is_file(own) ? own : input;
}

class RecipeReader {
 public:
  RecipeReader(const std::filesystem::path& file, std::vector<std::filesystem::path>* files_read)
      : folder_(file.parent_path()), files_read_(files_read) {}

  Recipe read(const Field& root) const {
    root.only({"character", "add", "clips", "root_motion", "own_clips", "textures"});
    Recipe recipe{.character = model(root.required("character")),
                  .root_motion = root_motion(root["root_motion"]),
                  .character_place = root["character"].place(),
                  .add_place = root["add"].place(),
                  .own_clips = root["own_clips"].flag(true)};
    for (const Field& item : root["add"].items()) recipe.add.push_back(model(item));
    for (const Field& item : root["textures"].items())
      recipe.texture_folders.push_back(locate(item));
    for (const Field& table : root["clips"].entries()) recipe.clips.push_back(read_clip(table));
    return recipe;
  }

 private:
  std::filesystem::path locate(const Field& field) const { return folder_ / to_path(field.path()); }

  std::filesystem::path model(const Field& field) const {
    return field.text() == mannequin_name ? to_path(mannequin_name) : locate(field);
  }

  static std::optional<RootMotionMode> root_motion(const Field& field) {
    if (!field) return std::nullopt;
    return static_cast<RootMotionMode>(field.choice({"hips", "root", "none"}));
  }

  static std::optional<float> number(const Field& field, double low, double high) {
    return field ? std::optional(static_cast<float>(field.number(low, high))) : std::nullopt;
  }

  static Window read_seconds(const Field& field, std::string_view what) {
    const std::vector<Field> ends = field.items();
    if (ends.size() != 2) field.expected("[from, to], in seconds of the take");
    const Window window{static_cast<float>(ends[0].number(0, 1e6)),
                        static_cast<float>(ends[1].number(0, 1e6))};
    if (window.from >= window.to) field.fail(fmt::format("{} must end after it starts", what));
    return window;
  }

  static ClipEdit read_edit(const Field& table) {
    ClipEdit edit{.mirror = table["mirror"].flag(false),
                  .reverse = table["reverse"].flag(false),
                  .speed = number(table["speed"], 1e-3, 1e3).value_or(1),
                  .root_motion = root_motion(table["root_motion"]),
                  .clean = table["clean"].flag(false)};
    if (const Field loop = table["loop"]; loop.is_text()) {
      edit.loop = loop.choice({"whole", "cycle"}) == 0 ? Looping::whole : Looping::cycle;
    } else if (loop.flag(false)) {
      edit.loop = Looping::automatic;
    }
    if (const Field trim = table["trim"]) edit.trim = read_seconds(trim, "a trim");
    return edit;
  }

  static ClipRange read_range(const Field& table) {
    table.only({"seconds", "leave_out", "tag", "favour"});
    const Window seconds =
        table["seconds"] ? read_seconds(table["seconds"], "a range") : Window{0, 1e6};
    return {seconds.from, seconds.to, table["leave_out"].flag(false),
            table["tag"] ? table["tag"].text() : "",
            number(table["favour"], -100, 100).value_or(0)};
  }

  ClipRecipe read_clip(const Field& table) const {
    table.only({"file", "take", "trim", "loop", "mirror", "reverse", "speed", "root_motion", "map",
                "unit", "fps", "up", "layout", "ranges", "clean"});
    ClipRecipe clip{.name = std::string(table.key()),
                    .edit = read_edit(table),
                    .unit = number(table["unit"], 1e-9, 1e9),
                    .fps = number(table["fps"], 1e-3, 1e5),
                    .place = table["file"].place(),
                    .take_place = table["take"].place(),
                    .trim_place = table["trim"].place()};
    if (table["file"]) clip.file = model(table["file"]);
    if (const Field take = table["take"]; take.is_number()) {
      clip.take_index = static_cast<size_t>(take.number(0, 1e9));
      if (static_cast<double>(*clip.take_index) != take.number()) take.expected("a whole number");
    } else if (take) {
      clip.take = take.text();
    }
    for (const Field& range : table["ranges"].items()) clip.ranges.push_back(read_range(range));
    if (table["up"]) clip.up = static_cast<UpAxis>(table["up"].choice({"y", "z"}));
    if (const Field layout = table["layout"]) {
      const Result<ArrayLayout> found = find_layout(layout.text());
      if (!found) layout.fail(found.error().what());
      clip.layout = found.value();
    }
    for (const char* key : {"map", "unit", "fps", "up", "layout"}) {
      if (table[key] && !table["file"])
        table[key].fail(fmt::format("{} is for a clip that has a file", key));
    }
    if (const Field map = table["map"]; map.is_table()) {
      for (const Field& pair : map.entries())
        clip.map.push_back({std::string(pair.key()), pair.text(), pair.place()});
    } else if (map) {
      if (files_read_ != nullptr) files_read_->push_back(locate(map));
      Result<std::vector<JointPair>> pairs = read_joint_map(locate(map));
      if (!pairs) map.fail(pairs.error().what());
      clip.map = std::move(pairs).value();
    }
    return clip;
  }

  std::filesystem::path folder_;
  std::vector<std::filesystem::path>* files_read_;
};

}  // namespace

bool is_recipe(const std::filesystem::path& input) try {
  const std::filesystem::path file = recipe_in(input);
  if (extension_of(file) != ".toml") return false;
  // Line by line, so that a recipe with a slip in it is still known for one.
  bool at_top = true;
  for (TextLines lines(file); lines.next();) {
    std::string key(lines.rest(0).substr(0, lines.rest(0).find('=')));
    std::erase_if(key, [](char c) { return c == ' ' || c == '\t' || c == '"' || c == '\''; });
    if (key.starts_with("[clips") || (at_top && (key == "character" || key == "add"))) return true;
    at_top = at_top && !key.starts_with('[');
  }
  return false;
} catch (const Error&) {
  return false;
}

Result<Recipe> read_recipe(const std::filesystem::path& input,
                           std::vector<std::filesystem::path>* files_read) try {
  const std::filesystem::path file = recipe_in(input);
  if (files_read != nullptr) files_read->push_back(file);
  std::string text;
  try {
    text = read_text(file);
  } catch (const Error& error) {
    throw Error(utf8(file) + ": " + error.what());
  }
  return RecipeReader(file, files_read).read(detail::Document(text, utf8(file), {}).root());
} catch (const Error& error) {
  return Error(one_line(error.what()));
}

}  // namespace sinew
