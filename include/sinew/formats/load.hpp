#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "sinew/asset/edit.hpp"
#include "sinew/asset/library.hpp"

namespace sinew {

enum class UpAxis { y, z };

struct ReadOptions {
  /// Leaves out meshes and textures, for a file that is only wanted for its takes.
  bool motion_only = false;
  /// Metres for a unit of length, and frames a second, for formats that state none. Without them a
  /// warning says what was assumed; a plain OBJ is in metres.
  std::optional<float> unit;
  std::optional<float> fps;
  /// The axis that is up in a BVH file. Without it that is guessed, and a warning says if it is Z.
  std::optional<UpAxis> up;
  /// Fills in `Asset::source`, so that an export can keep what playback has no use for.
  bool keep_source = false;
};

/// Reads FBX, glTF, GLB, VRM, VRMA, BVH, OBJ, a cooked file, or a text skeleton or `input.txt`,
/// told apart by content and not by extension. The name `mannequin` is the built-in character,
/// unless a file of that name exists.
Result<Asset> read_asset(const std::filesystem::path& file, const ReadOptions& options = {});

/// Whether a folder stands for this file: by its extension or, for a text file, by its start.
bool is_model_file(const std::filesystem::path& file);

struct LoadOptions {
  CompileOptions compile;
  /// As in `ReadOptions`.
  std::optional<float> unit;
  std::optional<float> fps;
  /// If given, every file that was read is added to it: models, clips, textures and the rest.
  std::vector<std::filesystem::path>* files_read = nullptr;
  /// As in `ReadOptions`.
  std::optional<UpAxis> up;
  /// Reads the sub-folders of a folder too. Otherwise that is done only for a folder that has no
  /// files of its own, and a warning names those that were passed over.
  bool recursive = false;
  /// Makes a file of clips that cannot be used a warning. Otherwise the error names all such files.
  bool skip_bad = false;
  /// Keeps only these clips, in this order. Each is as `Character::clip_id` takes it.
  std::vector<std::string> only;
  /// What to do with every clip that a recipe does not say otherwise of.
  ClipEdit edit;
  /// Called as the work goes on, from any of the threads, but from one at a time.
  std::function<void(size_t done, size_t total)> progress;
};

/// Reads lines of `CLIP_JOINT = CHARACTER_JOINT`, for `CompileOptions::map`. With nothing on the
/// right, the clip's joint is left out. A line `[FILE]` makes those after it count for that file of
/// clips only. A # starts a comment.
Result<std::vector<JointPair>> read_joint_map(const std::filesystem::path& file);

/// Reads and compiles a character with its own clips, and then those of `clips`, in order.
///
/// `character` may be a recipe. A folder or a zip archive stands for its model files, by name. If
/// `character` is a folder, the first of them that has a mesh is the character, and the others are
/// its clips. An OBJ is skinned by the text weights that are among the clips, or else beside it, to
/// the first text skeleton among them.
Result<Character> load_character(const std::filesystem::path& character,
                                 const std::vector<std::filesystem::path>& clips = {},
                                 const LoadOptions& options = {});

/// The same, but not compiled: the character as its file has it, with all the clips on it at full
/// precision. This is what `export_library` writes.
Result<Library> load_library(const std::filesystem::path& character,
                             const std::vector<std::filesystem::path>& clips = {},
                             const LoadOptions& options = {});

}  // namespace sinew
