#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "sinew/asset/compile.hpp"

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
  /// If given, the model and clip files that were read are added to it.
  std::vector<std::filesystem::path>* files_read = nullptr;
  /// As in `ReadOptions`.
  std::optional<UpAxis> up;
};

/// Reads lines of `CLIP_JOINT = CHARACTER_JOINT`, for `CompileOptions::map`. With nothing on the
/// right, the clip's joint is left out. A line `[FILE]` makes those after it count for that file of
/// clips only. A # starts a comment.
Result<std::vector<JointPair>> read_joint_map(const std::filesystem::path& file);

/// Reads and compiles a character with its own clips, and then those of `clips`, in order.
///
/// A folder stands for its model files, by name. If `character` is a folder, the first of them that
/// has a mesh is the character, and the others are its clips. An OBJ is skinned by the text weights
/// that are among the clips, or else beside it, to the first text skeleton among them.
Result<Character> load_character(const std::filesystem::path& character,
                                 const std::vector<std::filesystem::path>& clips = {},
                                 const LoadOptions& options = {});

}  // namespace sinew
