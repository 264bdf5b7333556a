#pragma once

#include "apps/viewer/overlays.hpp"

namespace sinew::app {

struct Pick {
  /// With the point, and the joint that moves it most.
  Selection selection;
  /// A line for a node of a scene file.
  std::string text;
};

/// The nearest skin under a place in the picture, in fractions of it from its top left. `in_scene`
/// says whether the subjects are named as nodes.
std::optional<Pick> pick(std::span<const Subject> subjects, const Camera& camera, float aspect,
                         Vec2 place, bool in_scene);

}  // namespace sinew::app
