#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sinew/formats/load.hpp"

namespace sinew {

/// One clip of a recipe: where it comes from, and what is done with it.
struct ClipRecipe {
  std::string name;
  /// Empty for a take of the character's own file.
  std::filesystem::path file;
  /// By name or index. Empty for the file's only take, or else the one that has the clip's name.
  std::string take;
  ClipEdit edit;
  /// For this clip alone, after the lines of `CompileOptions::map`.
  std::vector<JointPair> map;
  /// As in `ReadOptions`.
  std::optional<float> unit;
  std::optional<float> fps;
  std::optional<UpAxis> up;
  /// What errors call the clip, its take and its trim, such as "hero.toml:12".
  std::string place;
  std::string take_place;
  std::string trim_place;
};

/// Says how to make a library of clips for a character. docs/library.md describes its file.
struct Recipe {
  std::filesystem::path character;
  /// Files and folders whose clips are taken as they are.
  std::vector<std::filesystem::path> add;
  std::vector<ClipRecipe> clips;
  /// For every clip that does not say otherwise.
  std::optional<RootMotionMode> root_motion;
  /// What errors call the character and the list `add`, such as "hero.toml:1".
  std::string character_place;
  std::string add_place;
};

/// Whether a file is a TOML recipe, and not a scene.
bool is_recipe(const std::filesystem::path& file);

/// The paths in the result are from the working folder. `files_read` is as in `LoadOptions`.
Result<Recipe> read_recipe(const std::filesystem::path& file,
                           std::vector<std::filesystem::path>* files_read = nullptr);

/// Does what a recipe says. The character's own clips come first, then those of `add`, and then
/// `clips`, each of which takes the place of any own clip of its name.
Result<Library> load_library(const Recipe& recipe, const LoadOptions& options = {});

/// The text of a recipe, to be saved as `file`, that lists each added clip of a library for
/// editing.
std::string to_recipe(const Library& library, const std::filesystem::path& file);

}  // namespace sinew
