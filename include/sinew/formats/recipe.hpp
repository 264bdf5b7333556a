#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sinew/formats/load.hpp"

namespace SINEW_EXPORT sinew {

/// One clip of a recipe: where it comes from, and what is done with it.
struct ClipRecipe {
  std::string name;
  /// The file that holds the clip. It is empty for a take of the character's own file.
  std::filesystem::path file;
  /// The take's name or index. If it is empty, the file's only take is used, or else the one that
  /// has the clip's name.
  std::string take;
  ClipEdit edit;
  /// Pairs of joints for this clip alone. They apply after those of `CompileOptions::map`.
  std::vector<JointPair> map;
  /// The file's unit, frame rate and up axis, where its format does not state them.
  std::optional<float> unit;
  std::optional<float> fps;
  std::optional<UpAxis> up;
  /// Where the clip, its take and its trim were written, for error messages, such as
  /// "hero.toml:12".
  std::string place;
  std::string take_place;
  std::string trim_place;
  /// The take's index, in place of `take`. It cannot be mistaken for a name.
  std::optional<size_t> take_index;
  /// For motion matching, in seconds of the finished clip.
  std::vector<ClipRange> ranges;
  /// What the file holds, if it is an array that leaves that open.
  std::optional<ArrayLayout> layout;
};

/// Says how to make a library of clips for a character. docs/library.md describes its file.
struct Recipe {
  std::filesystem::path character;
  /// Files and folders whose clips are taken as they are.
  std::vector<std::filesystem::path> add;
  std::vector<ClipRecipe> clips;
  /// Where root motion goes in every clip that does not say otherwise.
  std::optional<RootMotionMode> root_motion;
  /// Where the character and the list `add` were written, for error messages.
  std::string character_place;
  std::string add_place;
  /// False leaves out the character's own clips, other than those that `clips` names.
  bool own_clips = true;
  /// More folders for `LoadOptions::texture_folders`.
  std::vector<std::filesystem::path> texture_folders;
};

/// Whether a file is a TOML recipe, and not a scene. A folder or a zip archive that has a
/// `sinew-recipe.toml` stands for that.
bool is_recipe(const std::filesystem::path& input);

/// Reads a TOML recipe. The paths in the result are relative to the working folder. If `files_read`
/// is given, every file that was read is added to it.
Result<Recipe> read_recipe(const std::filesystem::path& input,
                           std::vector<std::filesystem::path>* files_read = nullptr);

/// Does what a recipe says. The character's own clips come first, then those of `add`, and then
/// `clips`, each of which takes the place of any own clip of its name.
Result<Library> load_library(const Recipe& recipe, const LoadOptions& options = {});

/// Returns the text of a recipe that lists each added clip of a library, ready for editing. Its
/// paths are for saving it as `file`.
std::string to_recipe(const Library& library, const std::filesystem::path& file,
                      std::span<const std::filesystem::path> texture_folders = {});

/// Returns the text of a recipe, which `read_recipe` reads back. Its paths are for saving it as
/// `file`.
std::string to_recipe(const Recipe& recipe, const std::filesystem::path& file);

}  // namespace sinew
