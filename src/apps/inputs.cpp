#include "apps/inputs.hpp"

#include <fmt/core.h>

#include "sinew/formats/load.hpp"

namespace sinew::app {

namespace {

void print_warnings(std::span<const std::string> warnings) {
  for (const std::string& warning : warnings) fmt::print(stderr, "sinew: warning: {}\n", warning);
}

}  // namespace

Character load(const Inputs& inputs, std::vector<std::filesystem::path>* files_read) {
  for (const std::string& file : inputs.files) {
    if (is_scene(file))
      throw Error(file + ": is a scene, which goes alone to view, render, simulate or bake");
  }
  LoadOptions options{{.tolerance = inputs.tolerance / 100}, inputs.unit, inputs.fps, files_read};
  if (!inputs.up.empty()) options.up = inputs.up == "y" ? UpAxis::y : UpAxis::z;
  if (!inputs.map.empty()) options.compile.map = read_joint_map(inputs.map).value();
  if (!inputs.map.empty() && files_read != nullptr) files_read->emplace_back(inputs.map);
  if (!inputs.skinning.empty())
    options.compile.skinning =
        inputs.skinning == "linear" ? Skinning::linear : Skinning::dual_quaternion;
  Character character =
      load_character(inputs.files.front(), {inputs.files.begin() + 1, inputs.files.end()}, options)
          .value();
  print_warnings(character.warnings);
  return character;
}

Run start_run(const std::string& scene, const SceneRun& options,
              std::vector<std::filesystem::path>* files_read) {
  const Scene loaded = load_scene(scene, {options.overrides, files_read, options.models}).value();
  Recording recording =
      options.input.empty() ? Recording{} : Recording::load(options.input, loaded).value();
  print_warnings(loaded.warnings());
  print_warnings(recording.warnings());
  return {World(loaded, options.seed.value_or(0)), std::move(recording)};
}

double duration_of(const Scene& scene) { return scene.duration() > 0 ? scene.duration() : 10; }

}  // namespace sinew::app
