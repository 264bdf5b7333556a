#include "apps/inputs.hpp"

#include <fmt/format.h>

#include "apps/progress.hpp"
#include "apps/threads.hpp"
#include "formats/toml/field.hpp"
#include "runtime/inside.hpp"
#include "runtime/utf8.hpp"
#include "scene/data.hpp"
#include "scene/file/scene_cache.hpp"
#include "sinew/runtime/warnings.hpp"

namespace sinew::app {
namespace {

/// Calls `load_character` or `load_library`, with a progress bar if that takes a while.
template <class Load>
auto load_with_progress(const Inputs& inputs, LoadOptions options, Load load) {
  std::optional<Progress> bar;
  options.progress = [&](size_t /*done*/, size_t total) {
    if (!bar) bar.emplace(inputs.files.front(), static_cast<int>(total), std::chrono::seconds(2));
    bar->step();
  };
  std::vector<std::filesystem::path> clips;
  for (const std::string& file : std::span(inputs.files).subspan(1)) clips.push_back(to_path(file));
  return load(to_path(inputs.files.front()), clips, options).value();
}

}  // namespace

void print_warnings(std::span<const std::string> warnings) {
  for (const std::string& line : summarize_warnings(warnings))
    fmt::print(stderr, "sinew: warning: {}\n", line);
}

LocomotionWork locomotion_work() {
  return {threads(),
          [bar = std::make_shared<std::optional<Progress>>()](size_t done, size_t total) {
            if (done == 1 || !*bar)
              bar->emplace("matching", static_cast<int>(total - done + 1), std::chrono::seconds(1));
            (*bar)->step();
            if (done == total) bar->reset();
          }};
}

LoadOptions load_options(const Inputs& inputs, std::vector<std::filesystem::path>* files_read) {
  for (const std::string& file : inputs.files) {
    if (is_scene(to_path(file)))
      throw Error(file + ": is a scene, which goes alone to view, render, simulate or bake");
  }
  LoadOptions options{{.tolerance = inputs.tolerance / 100}, inputs.unit, inputs.fps, files_read};
  if (!inputs.up.empty()) options.up = inputs.up == "y" ? UpAxis::y : UpAxis::z;
  if (!inputs.layout.empty()) options.layout = find_layout(inputs.layout).value();
  options.edit.clean = inputs.clean;
  if (!inputs.map.empty()) options.compile.map = read_joint_map(to_path(inputs.map)).value();
  if (!inputs.map.empty() && files_read != nullptr) files_read->push_back(to_path(inputs.map));
  if (!inputs.skinning.empty())
    options.compile.skinning =
        inputs.skinning == "linear" ? Skinning::linear : Skinning::dual_quaternion;
  if (inputs.compact) options.compile.layout = ClipLayout::compact;
  options.compile.parallel_for = threads();
  options.recursive = inputs.recursive;
  options.skip_bad = inputs.skip_bad;
  for (const std::string& folder : inputs.texture_folders)
    options.texture_folders.push_back(to_path(folder));
  return options;
}

Library load_for_export(const Inputs& inputs, LoadOptions options) {
  Library library = load_with_progress(inputs, std::move(options), [](const auto&... arguments) {
    return load_library(arguments...);
  });
  print_warnings(library.character.warnings);
  return library;
}

Character load(const Inputs& inputs, std::vector<std::filesystem::path>* files_read,
               std::vector<std::string> only) {
  if (inputs.ready) return *inputs.ready;
  LoadOptions options = load_options(inputs, files_read);
  options.only = std::move(only);
  // The edited recipe says for itself which clips are cleaned.
  if (inputs.edited) options.edit = {};
  Character character =
      inputs.edited
          ? compile(load_library(*inputs.edited, options).value(), options.compile).value()
          : load_with_progress(inputs, options, load_character);
  print_warnings(character.warnings);
  return character;
}

Scene open_scene(const std::string& scene, const SceneRun& options,
                 std::vector<std::filesystem::path>* files_read) {
  Scene loaded = load_scene(to_path(scene), {options.overrides, files_read, options.models,
                                             options.cache, locomotion_work()})
                     .value();
  print_warnings(loaded.warnings());
  return loaded;
}

Scene open_level(const Inputs& inputs, const std::string& scene, SceneRun options,
                 std::vector<std::filesystem::path>& files_read) {
  SceneModels models;
  if (options.models == nullptr) options.models = &models;
  const std::string& key = inputs.files[0];
  if (!options.models->contains(key)) {
    const ptrdiff_t read_before = std::ssize(files_read);
    Character character = load(inputs, &files_read);
    // They have been printed.
    character.warnings.clear();
    (*options.models)[key] = std::make_shared<Character>(std::move(character));
    if (options.cache != nullptr)
      options.cache->model_files[key].assign(files_read.begin() + read_before, files_read.end());
  }
  options.overrides.insert(options.overrides.begin(),
                           "nodes.player.model.file=" + detail::toml_string(key));
  return open_scene(scene, options, &files_read);
}

Run start_run(const Scene& scene, const SceneRun& options,
              std::vector<std::filesystem::path>* files_read) {
  if (!options.input.empty() && files_read != nullptr)
    files_read->push_back(to_path(options.input));
  Recording recording =
      options.input.empty() ? Recording{} : Recording::load(to_path(options.input), scene).value();
  print_warnings(recording.warnings());
  return {World(scene, options.seed.value_or(0)), std::move(recording)};
}

uint64_t simulation_of(const Scene& scene) { return data_of(scene).identity; }

double duration_of(const Scene& scene) { return scene.duration() > 0 ? scene.duration() : 10; }

}  // namespace sinew::app
