#include "apps/show/comparison.hpp"

#include <algorithm>

#include "sinew/runtime/hierarchy.hpp"

namespace sinew::app {
namespace {

Figure trace_bones(const Skeleton& skeleton, const Take& take, Window window) {
  const std::span<const Joint> joints = skeleton.joints();
  Figure figure;
  std::vector<int> nearest(joints.size());
  for (size_t j = 0; j < joints.size(); ++j) {
    const int above = joints[j].parent == no_parent ? -1 : nearest[joints[j].parent];
    nearest[j] = joints[j].bone ? static_cast<int>(figure.names.size()) : above;
    if (!joints[j].bone) continue;
    figure.names.push_back(joints[j].name);
    figure.parents.push_back(above);
  }
  const int steps = std::clamp(static_cast<int>(30 * (window.to - window.from)), 1, 300);
  for (int step = 0; step <= steps; ++step) {
    const float time =
        glm::mix(window.from, window.to, static_cast<float>(step) / static_cast<float>(steps));
    const ModelPose pose = to_model(skeleton, evaluate(skeleton, take, time));
    std::vector<Vec3>& places = figure.frames.emplace_back();
    for (size_t j = 0; j < joints.size(); ++j) {
      if (joints[j].bone) places.push_back(pose.joints[j].translation());
    }
  }
  return figure;
}

}  // namespace

Comparison compare_rigs(Recipe recipe, size_t clip, const LoadOptions& options) {
  recipe.clips = {recipe.clips.at(clip)};
  ClipRecipe& chosen = recipe.clips[0];
  const std::optional<Window> trim = std::exchange(chosen.edit, {}).trim;
  const Library moved = load_library(recipe, options).value();
  const Take& take = moved.clips[0].take;
  if (chosen.file.empty()) return {take.duration};
  const Library source =
      load_library({.character = chosen.file, .clips = {{.take = chosen.take}}, .own_clips = false},
                   {.unit = chosen.unit, .fps = chosen.fps, .up = chosen.up})
          .value();
  const Window window = trim.value_or(Window{0, take.duration});
  return {take.duration,
          Comparison::Rigs{trace_bones(source.character.skeleton, source.clips[0].take, window),
                           trace_bones(moved.character.skeleton, take, window),
                           moved.character.bindings.back().pairs}};
}

}  // namespace sinew::app
