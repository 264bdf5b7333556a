#pragma once

#include "apps/commands.hpp"
#include "sinew/runtime/character.hpp"
#include "sinew/scene/world.hpp"

namespace sinew::app {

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

/// For a scene that states none, ten seconds.
double duration_of(const Scene& scene);

}  // namespace sinew::app
