#pragma once

#include "sinew/formats/load.hpp"

/// From what a user names to the files that it stands for, and those files' contents. These throw
/// `Error`.
namespace sinew {

/// The model files in a folder or an archive, by name. For anything else it is the path itself.
std::vector<std::filesystem::path> expand(const std::filesystem::path& input, bool recursive,
                                          std::vector<std::string>& warnings);

/// A file that a character was read from.
struct CharacterFile {
  Asset asset;
  /// If the file is a cooked one. The asset then has only its name.
  std::optional<Character> cooked;
};

/// Reads the first of `files` that has a mesh, or else the first, and takes it off the list. One
/// that cannot be read is passed over, and stays on the list.
CharacterFile take_character(std::vector<std::filesystem::path>& files, const ReadOptions& options);

/// Skins an OBJ, if `files` has what that takes. Takes the text files that are no clips off the
/// list.
void take_companions(Asset& character, std::vector<std::filesystem::path>& files,
                     const ReadOptions& options);

/// Reads a file for its takes, and for its meshes too if retargeting would gain by them.
Asset read_clips(const std::filesystem::path& file, ReadOptions options);

/// Reads a cooked file, and finds the roles that version 1 does not hold.
Character read_cooked_with_body(std::string_view bytes);

Asset to_asset(const Character& character);

}  // namespace sinew
