#pragma once

#include "sinew/locomotion/description.hpp"
#include "sinew/scene/scene.hpp"

namespace sinew::detail {

/// A character with the clips that it has borrowed for locomotion, and how it walks.
struct Walking {
  std::shared_ptr<const Character> character;
  std::optional<LocomotionDescription> description;
};

/// What one load of a scene leaves for the next, beside its models. The owner removes what a
/// changed file has outdated.
struct SceneCache {
  /// The files that each of the `SceneModels` was read from, by the same key.
  std::map<std::string, std::vector<std::filesystem::path>> model_files;
  std::map<std::filesystem::path, std::shared_ptr<const Image>> images;
  /// By the model: that with the get-ups that it lacks.
  std::map<std::shared_ptr<const Character>, std::shared_ptr<const Character>> risers;
  /// By the model, and a hash of the options of its locomotion.
  std::map<std::pair<std::shared_ptr<const Character>, uint64_t>, Walking> walkings;
};

}  // namespace sinew::detail
