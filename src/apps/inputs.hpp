#pragma once

#include "apps/commands.hpp"
#include "sinew/formats/load.hpp"
#include "sinew/scene/world.hpp"

namespace sinew::app {

void print_warnings(std::span<const std::string> warnings);

/// Returns what the flags say about loading. `files_read` is as in `LoadOptions`.
LoadOptions load_options(const Inputs& inputs, std::vector<std::filesystem::path>* files_read);

/// Loads the inputs for export, and prints their warnings.
Library load_for_export(const Inputs& inputs, LoadOptions options);

/// Loads the inputs, and prints their warnings. `files_read` is as in `LoadOptions`.
Character load(const Inputs& inputs, std::vector<std::filesystem::path>* files_read = nullptr);

/// A scene at its start, with the key events that it is to get.
struct Run {
  World world;
  Recording recording;
};

/// Loads a scene, and prints its warnings. `files_read` is as in `SceneOptions`.
Run start_run(const std::string& scene, const SceneRun& options,
              std::vector<std::filesystem::path>* files_read = nullptr);

/// Loads a character, and a scene with that as the model of its node "player".
Run start_playing(const Inputs& inputs, const std::string& scene, SceneRun options,
                  std::vector<std::filesystem::path>* files_read = nullptr);

/// For a scene that states none, ten seconds.
double duration_of(const Scene& scene);

}  // namespace sinew::app
