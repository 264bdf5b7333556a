#pragma once

#include <filesystem>
#include <vector>

#include "sinew/asset/compile.hpp"

namespace sinew {

struct ReadOptions {
  /// Leaves out meshes and textures, for a file that is only wanted for its takes.
  bool motion_only = false;
};

/// Reads FBX 7 (binary or ASCII), glTF or GLB, told apart by content and not by extension.
/// The name `mannequin` is the built-in character, unless a file of that name exists.
Result<Asset> read_asset(const std::filesystem::path& file, const ReadOptions& options = {});

/// Reads and compiles a character with its own clips, and then those of `clips`, in order.
///
/// A folder stands for its .fbx, .gltf and .glb files, by name. If `character` is a folder, the
/// first of them that has a mesh is the character, and the others are its clips.
Result<Character> load_character(const std::filesystem::path& character,
                                 const std::vector<std::filesystem::path>& clips = {},
                                 const CompileOptions& options = {});

}  // namespace sinew
