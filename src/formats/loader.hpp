#pragma once

#include <memory>

#include "sinew/formats/recipe.hpp"

/// These throw `Error`.
namespace sinew {

/// Carries out a recipe. `read` has the files that the recipe came from, and gets all others. Only
/// a library that is `for_export` keeps what playback has no use for.
Library run_recipe(const Recipe& recipe, const LoadOptions& options, bool for_export,
                   std::vector<std::filesystem::path>& read);

/// Keeps a recipe's character ready, for an editor that loads clips one at a time as they change.
class ClipLoader {
 public:
  /// The recipe's clips only say what the character must be ready for, such as a root bone.
  explicit ClipLoader(Recipe recipe);
  ~ClipLoader();
  ClipLoader(const ClipLoader&) = delete;
  ClipLoader& operator=(const ClipLoader&) = delete;

  /// It has no clips, other than those of a cooked file.
  const Character& character() const;

  struct Loaded {
    LibraryClip clip;
    /// The seconds of the whole take that it is cut from.
    float take_duration = 0;
    std::vector<std::string> warnings;
  };
  /// The last clip's file is not read again, if `version` says that it has not changed.
  Loaded load(const ClipRecipe& wanted, const std::string& version);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace sinew
