#pragma once

#include "apps/commands.hpp"
#include "sinew/formats/load.hpp"
#include "sinew/scene/world.hpp"

namespace sinew::app {

void print_warnings(std::span<const std::string> warnings);

/// Measures takes on all threads, with a progress bar if that takes a while.
LocomotionWork locomotion_work();

/// Returns what the flags say about loading. `files_read` is as in `LoadOptions`.
LoadOptions load_options(const Inputs& inputs, std::vector<std::filesystem::path>* files_read);

/// Loads the inputs for export, and prints their warnings.
Library load_for_export(const Inputs& inputs, LoadOptions options);

/// Loads the inputs, and prints their warnings. `files_read` is as in `LoadOptions`.
Character load(const Inputs& inputs, std::vector<std::filesystem::path>* files_read = nullptr,
               std::vector<std::string> only = {});

/// A scene at its start, with the key events that it is to get.
struct Run {
  World world;
  Recording recording;
};

/// Loads a scene, and prints its warnings. `files_read` is as in `SceneOptions`.
Scene open_scene(const std::string& scene, const SceneRun& options,
                 std::vector<std::filesystem::path>* files_read = nullptr);

/// Loads a character, and a scene with that as the model of its node "player".
Scene open_level(const Inputs& inputs, const std::string& scene, SceneRun options,
                 std::vector<std::filesystem::path>& files_read);

/// Reads the input file, and makes the world.
Run start_run(const Scene& scene, const SceneRun& options,
              std::vector<std::filesystem::path>* files_read = nullptr);

/// Returns a hash that two scenes share if they only look different.
uint64_t simulation_of(const Scene& scene);

/// For a scene that states none, ten seconds.
double duration_of(const Scene& scene);

}  // namespace sinew::app
