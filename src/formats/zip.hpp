#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

/// Zip archives, read through libzip as if they were folders: "pack.zip/clips/walk.fbx" is a file.
/// An archive in an archive is a sub-folder. These throw `Error` with the cause alone.
namespace sinew::zip {

/// A file or a folder in an archive.
struct Place {
  std::filesystem::path archive;
  /// With slashes, and empty for the archive's top.
  std::string inside;
};

/// None unless the path is, or goes through, a file that is named `.zip` and starts as one.
std::optional<Place> locate(const std::filesystem::path& path);

/// While any copy of the result lives, on any thread, each archive is listed only once.
std::shared_ptr<void> keep_archives_open();

/// Returns what is amiss with an archive that can be read nonetheless, a line each.
std::vector<std::string> check(const std::filesystem::path& archive);

/// In these three, an archive that cannot be read has nothing in it. `check` says why.
bool is_file(const Place& place);
bool is_folder(const Place& place);
/// Returns the names of the files and folders right in a folder.
std::vector<std::string> list(const Place& folder);

std::string read(const Place& file);

}  // namespace sinew::zip
