#include "apps/web/workshop.hpp"

#include <fstream>
#include <set>

#include "apps/inputs.hpp"
#include "apps/show/clip_list.hpp"
#include "formats/files.hpp"
#include "sinew/formats/save.hpp"
#include "sinew/runtime/hierarchy.hpp"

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
                           .root_motion = optional_of<RootMotionMode>(row, "rootMotion")}};
  if (row.contains("trim")) clip.edit.trim = Window{row["trim"].at(0), row["trim"].at(1)};
  if (clip.file.empty()) return clip;
  clip.unit = optional_of<float>(row, "unit");
  clip.fps = optional_of<float>(row, "fps");
  clip.up = optional_of<UpAxis>(row, "up");
  for (const Json& pair : row.value("map", Json::array()))
    clip.map.push_back({pair.at(0), pair.at(1), clip.name});
  return clip;
}

Json row_of(const ClipRecipe& clip, const std::filesystem::path& character) {
  Json row{{"name", clip.name},
           {"file", (clip.file.empty() ? character : clip.file).lexically_normal().string()},
           {"take", clip.take},
           {"loop", clip.edit.loop},
           {"mirror", clip.edit.mirror},
           {"reverse", clip.edit.reverse},
           {"speed", clip.edit.speed}};
  if (clip.edit.trim) row["trim"] = {clip.edit.trim->from, clip.edit.trim->to};
  put_optional(row, "rootMotion", clip.edit.root_motion);
  put_optional(row, "unit", clip.unit);
  put_optional(row, "fps", clip.fps);
  put_optional(row, "up", clip.up);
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

Library load_rows(const Json& request) {
  return load_library(recipe_of(request), {.progress =
                                               [](size_t done, size_t total) {
                                                 fmt::print("{}\n", static_cast<double>(done) /
                                                                        static_cast<double>(total));
                                               }})
      .value();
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
  if (!library.value().character.model->meshes.empty()) found["character"] = file;
  for (const LibraryClip& clip : library.value().clips)
    found["clips"].push_back(
        row_of({.name = clip.info.name, .take = std::to_string(found["clips"].size())}, file));
  return found;
}

/// Returns a skeleton's bones, and where they are at even moments of a take.
Json trace_bones(const Skeleton& skeleton, const Take& take, Window window) {
  const std::span<const Joint> joints = skeleton.joints();
  Json figure{{"names", Json::array()}, {"parents", Json::array()}};
  std::vector<int> nearest(joints.size());
  for (size_t j = 0; j < joints.size(); ++j) {
    const int above = joints[j].parent == no_parent ? -1 : nearest[joints[j].parent];
    nearest[j] = joints[j].bone ? static_cast<int>(figure["names"].size()) : above;
    if (!joints[j].bone) continue;
    figure["names"].push_back(joints[j].name);
    figure["parents"].push_back(above);
  }
  const int steps = std::clamp(static_cast<int>(30 * (window.to - window.from)), 1, 300);
  for (int step = 0; step <= steps; ++step) {
    const float time =
        glm::mix(window.from, window.to, static_cast<float>(step) / static_cast<float>(steps));
    const ModelPose pose = to_model(skeleton, evaluate(skeleton, take, time));
    std::vector<float> places;
    for (size_t j = 0; j < joints.size(); ++j) {
      const Vec3 place = pose.joints[j].translation();
      if (joints[j].bone) places.insert(places.end(), {place.x, place.y, place.z});
    }
    figure["frames"].push_back(places);
  }
  return figure;
}

/// Describes the request's one clip: its take's length, both skeletons, and their pairs of joints.
Json compare(const Json& request) {
  Recipe recipe = recipe_of(request);
  ClipRecipe& clip = recipe.clips.at(0);
  const std::optional<Window> trim = std::exchange(clip.edit, {}).trim;
  const Library moved = load_library(recipe).value();
  const Take& take = moved.clips[0].take;
  if (clip.file.empty()) return {{"length", take.duration}};
  const Library source =
      load_library({.character = clip.file, .clips = {{.take = clip.take}}, .own_clips = false},
                   {.unit = clip.unit, .fps = clip.fps, .up = clip.up})
          .value();
  const Window window = trim.value_or(Window{0, take.duration});
  return {{"length", take.duration},
          {"rigs",
           {{"source", trace_bones(source.character.skeleton, source.clips[0].take, window)},
            {"target", trace_bones(moved.character.skeleton, take, window)},
            {"pairs", moved.character.bindings.back().pairs}}}};
}

/// Writes the library in the format that the name of `file` has.
Json write_library(const Json& request, const std::string& file) {
  if (file.ends_with(".toml")) {
    std::ofstream(file) << to_recipe(recipe_of(request), file);
    return {{"warnings", Json::array()}};
  }
  Library library = load_rows(request);
  if (file.ends_with(".sinew")) {
    Character character = compile(std::move(library)).value();
    const std::vector<std::string> warnings = std::exchange(character.warnings, {});
    std::ofstream(file, std::ios::binary) << to_cooked(character);
    return {{"warnings", warnings}};
  }
  const Exported exported = export_library(library, file).value();
  std::ofstream(file, std::ios::binary) << exported.files[0].bytes;
  return {{"warnings", exported.warnings}};
}

}  // namespace

Json work_on_library(const Json& request) {
  const std::string job = request.at("job");
  if (job == "inspect") return inspect(request.at("file"));
  if (job == "compare") return compare(request);
  if (job == "write") return write_library(request, request.at("file"));
  return {{"clips", load_rows(request).clips.size()}};
}

}  // namespace sinew::app
