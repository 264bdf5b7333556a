#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "sinew/asset/arrays.hpp"
#include "sinew/asset/edit.hpp"
#include "sinew/asset/library.hpp"

namespace SINEW_EXPORT sinew {

/// Controls how one file is read into an `Asset`.
struct ReadOptions {
  /// Leaves out meshes and textures, for a file that is only wanted for its takes.
  bool motion_only = false;
  /// The metres in a unit of length and the frames in a second, for formats that state neither.
  /// Without them a warning says what was assumed. A plain OBJ is in metres.
  std::optional<float> unit;
  std::optional<float> fps;
  /// The axis that is up in a BVH file or an array. Without it that is guessed, and a warning says
  /// if it is not Y.
  std::optional<UpAxis> up;
  /// Fills in `Asset::source`, so that an export can keep what playback has no use for.
  bool keep_source = false;
  /// More folders that textures may be read from. Otherwise a model may name only those under its
  /// own folder, or under a folder of textures beside that.
  std::vector<std::filesystem::path> texture_folders;
  /// What an array holds, where its shape and its numbers leave that open.
  std::optional<ArrayLayout> layout;
};

/// Reads FBX, glTF, GLB, VRM, VRMA, BVH, OBJ, a cooked file, arrays of motion, or a text skeleton
/// or `input.txt`, told apart by content and not by extension. The name `mannequin` is the built-in
/// character, unless a file of that name exists.
Result<Asset> read_asset(const std::filesystem::path& file, const ReadOptions& options = {});

/// Returns whether loading a folder would read this file. That goes by its extension or, for a text
/// file, by how it starts.
bool is_model_file(const std::filesystem::path& file);

/// Controls how a character and its clips are found, read, edited and compiled.
struct LoadOptions {
  CompileOptions compile;
  /// The metres in a unit of length and the frames in a second, for formats that state neither.
  std::optional<float> unit;
  std::optional<float> fps;
  /// If given, every file that was read is added to it: models, clips, textures and the rest.
  std::vector<std::filesystem::path>* files_read = nullptr;
  /// The axis that is up in BVH files and arrays. By default it is guessed.
  std::optional<UpAxis> up;
  /// Reads the sub-folders of a folder too. Otherwise that is done only for a folder that has no
  /// files of its own, and a warning names those that were passed over.
  bool recursive = false;
  /// Makes a file of clips that cannot be used a warning. Otherwise the error names all such files.
  bool skip_bad = false;
  /// Keeps only these clips, in this order. Each is a clip's name, its take's name or its index in
  /// digits.
  std::vector<std::string> only;
  /// The edits to make to every clip, unless a recipe says otherwise.
  ClipEdit edit;
  /// Reports progress. It may be called from any of the loading threads, but from one at a time.
  std::function<void(size_t done, size_t total)> progress;
  /// As in `ReadOptions`. A folder that is given as the character is one of them too.
  std::vector<std::filesystem::path> texture_folders;
  /// What an array holds, where its shape and its numbers leave that open.
  std::optional<ArrayLayout> layout;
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

/// A file that the host has in memory. Its bytes are not kept after the call that takes it.
struct MemoryFile {
  /// Such as "heroes/knight.gltf". Messages use it, a lone clip is named after it, and the files
  /// that it refers to are looked for beside it.
  std::string name;
  std::string_view bytes;
};

/// Returns the bytes of a file that a model refers to, such as "heroes/knight.bin" or a texture, or
/// nothing if there is none. Several paths may be tried for one texture, and each is asked for
/// once. It may be called from any of the loading threads, but from one at a time.
using FileReader = std::function<std::optional<std::string>(const std::string& path)>;

/// Work as `read_asset` and `load_character` do, but never touch the disk. There are no folders or
/// zip archives in memory, so each clip's file is given.
Result<Asset> read_asset_from_memory(const MemoryFile& file, const FileReader& others = {},
                                     const ReadOptions& options = {});
Result<Character> load_character_from_memory(const MemoryFile& character,
                                             const std::vector<MemoryFile>& clips = {},
                                             const FileReader& others = {},
                                             const LoadOptions& options = {});

/// Works as `load_character` does, but does not compile. It returns the character as its file has
/// it, with all the clips on it at full precision. This is what `export_library` writes.
Result<Library> load_library(const std::filesystem::path& character,
                             const std::vector<std::filesystem::path>& clips = {},
                             const LoadOptions& options = {});
Result<Library> load_library_from_memory(const MemoryFile& character,
                                         const std::vector<MemoryFile>& clips = {},
                                         const FileReader& others = {},
                                         const LoadOptions& options = {});

}  // namespace sinew
