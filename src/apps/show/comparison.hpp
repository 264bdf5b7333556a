#pragma once

#include "sinew/formats/recipe.hpp"

namespace sinew::app {

/// A skeleton's bones, and where they are in model space at even moments of a clip.
struct Figure {
  std::vector<std::string> names;
  std::vector<int> parents;
  std::vector<std::vector<Vec3>> frames;
};

/// What the window and the page show of the clip that is being edited.
struct Comparison {
  struct Rigs {
    /// The clip's own skeleton, and the character's.
    Figure source, target;
    /// A joint of the source, and the target's that it drives.
    std::vector<std::pair<std::string, std::string>> pairs;
  };
  /// The seconds of the whole take that the clip is cut from.
  float length = 0;
  /// There are none for a clip of the character's own file.
  std::optional<Rigs> rigs;
};

/// Loads one clip of a recipe. Beside one that does not fit, the character is in its rest pose, and
/// the pairs are those of the clip's map. Throws `Error`.
Comparison compare_rigs(Recipe recipe, size_t clip, const LoadOptions& options);

}  // namespace sinew::app
