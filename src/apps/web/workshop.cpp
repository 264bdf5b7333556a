#include "apps/web/workshop.hpp"

#include <fstream>
#include <set>

#include "apps/inputs.hpp"
#include "apps/show/clip_list.hpp"
#include "apps/show/comparison.hpp"
#include "apps/show/reload_cache.hpp"
#include "apps/web/live_library.hpp"
#include "formats/files.hpp"
#include "runtime/find_clip.hpp"
#include "runtime/measure.hpp"
#include "sinew/formats/save.hpp"

namespace sinew::app {
namespace {

template <class Value>
std::optional<Value> optional_of(const Json& table, const char* key) {
  return table.contains(key) ? std::optional(table[key].get<Value>()) : std::nullopt;
}

template <class Value>
void put_optional(Json& table, const char* key, const std::optional<Value>& value) {
  if (value) table[key] = *value;
}

/// On the page every clip names its file, so that another file can become the character.
ClipRecipe clip_of(const Json& row, const std::string& character) {
  ClipRecipe clip{.name = row.at("name"),
                  .file = row.at("file") == character ? "" : row.at("file").get<std::string>(),
                  .take = row.at("take"),
                  .edit = {.loop = row.value("loop", Looping::none),
                           .mirror = row.value("mirror", false),
                           .reverse = row.value("reverse", false),
                           .speed = row.value("speed", 1.0F),
                           .root_motion = optional_of<RootMotionMode>(row, "rootMotion"),
                           .clean = row.value("clean", false)}};
  clip.take_index = detail::as_index(clip.take);
  if (row.contains("trim")) clip.edit.trim = Window{row["trim"].at(0), row["trim"].at(1)};
  for (const Json& range : row.value("ranges", Json::array()))
    clip.ranges.push_back({range.at(0), range.at(1), range.at(2), range.at(3), range.at(4)});
  if (clip.file.empty()) return clip;
  clip.unit = optional_of<float>(row, "unit");
  clip.fps = optional_of<float>(row, "fps");
  clip.up = optional_of<UpAxis>(row, "up");
  clip.layout = optional_of<ArrayLayout>(row, "layout");
  for (const Json& pair : row.value("map", Json::array()))
    clip.map.push_back({pair.at(0), pair.at(1), clip.name});
  return clip;
}

Json row_of(const ClipRecipe& clip, const std::filesystem::path& character) {
  Json row{{"name", clip.name},
           {"file", (clip.file.empty() ? character : clip.file).lexically_normal().string()},
           {"take", clip.take_index ? std::to_string(*clip.take_index) : clip.take},
           {"loop", clip.edit.loop},
           {"mirror", clip.edit.mirror},
           {"reverse", clip.edit.reverse},
           {"speed", clip.edit.speed}};
  if (clip.edit.trim) row["trim"] = {clip.edit.trim->from, clip.edit.trim->to};
  put_optional(row, "rootMotion", clip.edit.root_motion);
  put_optional(row, "unit", clip.unit);
  put_optional(row, "fps", clip.fps);
  put_optional(row, "up", clip.up);
  put_optional(row, "layout", clip.layout);
  if (clip.edit.clean) row["clean"] = true;
  for (const auto& [from, to, leave_out, tag, favour] : clip.ranges)
    row["ranges"].push_back(Json::array({from, to, leave_out, tag, favour}));
  for (const JointPair& pair : clip.map) row["map"].push_back(Json::array({pair.from, pair.to}));
  return row;
}

Recipe recipe_of(const Json& request) {
  const std::string character = request.at("character");
  Recipe recipe{.character = character,
                .root_motion = optional_of<RootMotionMode>(request, "rootMotion"),
                .own_clips = false};
  for (const Json& row : request.at("clips")) recipe.clips.push_back(clip_of(row, character));
  return recipe;
}

void report_progress(size_t done, size_t total) {
  fmt::print("{}\n", static_cast<double>(done) / static_cast<double>(total));
}

Library load_rows(const Json& request) {
  Library library = load_library(recipe_of(request), {.progress = report_progress}).value();
  // Even a clip that is copied from the character's document goes by its name in the list.
  for (LibraryClip& clip : library.clips) clip.info.take = clip.info.name;
  return library;
}

/// Cooks the pieces that the request lists as `wanted`: clips by their indices, or -1 for the
/// character.
Json cook_pieces(const Json& request) {
  static PieceCook cook;
  const Recipe recipe = recipe_of(request);
  const std::string key = request.at("key");
  const std::vector<int> wanted = request.at("wanted");
  Json pieces = Json::array();
  for (const int c : wanted) {
    pieces.push_back(
        c < 0 ? cook.cook_character(key, recipe)
              : cook.cook_clip(key, recipe, recipe.clips.at(c), request["clips"][c].at("version")));
    report_progress(pieces.size(), wanted.size());
  }
  return {{"pieces", pieces}};
}

/// Says what a file is. For a model or a recipe, it lists the character and the clips in it.
Json inspect(const std::string& file) {
  if (is_scene(file)) return {{"kind", "scene"}};
  Json found{{"kind", is_recipe(file) ? "recipe" : "model"}, {"clips", Json::array()}};
  if (is_recipe(file)) {
    const Recipe recipe = list_clips({&file, 1}, {});
    found["character"] = recipe.character.lexically_normal().string();
    put_optional(found, "rootMotion", recipe.root_motion);
    for (const ClipRecipe& clip : recipe.clips)
      found["clips"].push_back(row_of(clip, recipe.character));
    return found;
  }
  const Result<Library> library = load_library(file);
  // These are found by the files that need them.
  static const std::set<std::string> companions{".bin", ".bmp", ".glsl", ".jpeg", ".jpg",
                                                ".mtl", ".png", ".tga",  ".txt",  ".webp"};
  if (!library && companions.contains(extension_of(file))) return {{"kind", "companion"}};
  const Character& character = library.value().character;
  if (detail::skin_shows_body(character.skeleton, *character.model)) found["character"] = file;
  for (const LibraryClip& clip : library.value().clips)
    found["clips"].push_back(row_of({.name = clip.info.name, .take_index = clip.take_index}, file));
  return found;
}

Json json_of(const Figure& figure) {
  Json json{{"names", figure.names}, {"parents", figure.parents}};
  for (const std::vector<Vec3>& frame : figure.frames) {
    std::vector<float> numbers;
    for (const Vec3 place : frame) numbers.insert(numbers.end(), {place.x, place.y, place.z});
    json["frames"].push_back(numbers);
  }
  return json;
}

/// Describes the request's one clip.
Json compare(const Json& request) {
  const std::optional<Comparison::Rigs> rigs = compare_rigs(recipe_of(request), 0, {}).rigs;
  Json json = Json::object();
  if (rigs)
    json["rigs"] = {{"source", json_of(rigs->source)},
                    {"target", json_of(rigs->target)},
                    {"pairs", rigs->pairs}};
  return json;
}

/// Loads a scene, and writes as a cooked file each of its models whose key is not among the known.
Json cook_models(const std::string& scene, const std::set<std::string>& known) {
  static ReloadCache cache;
  static std::string cached_scene;
  // A model's key has a path that is relative to the scene.
  if (std::exchange(cached_scene, scene) != scene) cache = {};
  cache.drop_outdated();
  std::vector<std::filesystem::path> read;
  const Result<Scene> loaded = load_scene(scene, {{}, &read, &cache.models, &cache.rest});
  cache.depend_on(read);
  if (!loaded) throw Error(loaded.error().what());
  Json models = Json::array();
  for (const auto& [key, character] : cache.models) {
    if (known.contains(key)) continue;
    const std::string file = fmt::format("/model{}.sinew", models.size());
    std::ofstream(file, std::ios::binary) << to_cooked(*character);
    models.push_back({{"key", key}, {"file", file}});
  }
  return {{"pieces", models}};
}

/// Writes the library in the format that the name of `file` has.
Json write_library(const Json& request, const std::string& file) {
  if (file.ends_with(".toml")) {
    std::ofstream(file) << to_recipe(recipe_of(request), file);
    return {{"warnings", Json::array()}};
  }
  const Exported exported = export_library(load_rows(request), file).value();
  std::ofstream(file, std::ios::binary) << exported.files[0].bytes;
  return {{"warnings", exported.warnings}};
}

}  // namespace

Json work_on_library(const Json& request) {
  const std::string job = request.at("job");
  if (job == "inspect") return inspect(request.at("file"));
  if (job == "compare") return compare(request);
  if (job == "cook") return cook_models(request.at("file"), request.at("known"));
  if (job == "write") return write_library(request, request.at("file"));
  return cook_pieces(request);
}

}  // namespace sinew::app
