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
  const Result<Library> moved = load_library(recipe, options);
  if (chosen.file.empty()) return {moved.value().clips[0].take.duration};
  const Library source =
      load_library(
          {.character = chosen.file,
           .clips = {{.take = chosen.take, .take_index = chosen.take_index}},
           .own_clips = false},
          {.unit = chosen.unit, .fps = chosen.fps, .up = chosen.up, .layout = chosen.layout})
          .value();
  const float length = (moved ? moved.value() : source).clips[0].take.duration;
  const Window window = trim.value_or(Window{0, length});
  Comparison::Rigs rigs{trace_bones(source.character.skeleton, source.clips[0].take, window)};
  if (moved) {
    const Character& character = moved.value().character;
    rigs.target = trace_bones(character.skeleton, moved.value().clips[0].take, window);
    rigs.pairs = character.bindings.back().pairs;
  } else {
    const Library alone =
        load_library({.character = recipe.character, .own_clips = false}, options).value();
    rigs.target = trace_bones(alone.character.skeleton, {}, {});
    for (const JointPair& pair : chosen.map) rigs.pairs.emplace_back(pair.from, pair.to);
  }
  return {length, std::move(rigs)};
}

}  // namespace sinew::app
