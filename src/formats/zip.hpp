#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

/// Zip archives, read through libzip as if they were folders: "pack.zip/clips/walk.fbx" is a file.
/// These throw `Error` with the cause alone.
namespace sinew::zip {

/// A file or a folder in an archive.
struct Place {
  std::filesystem::path archive;
  /// With slashes, and empty for the archive's top.
  std::string inside;
};

/// None unless the path is, or goes through, a file that is named `.zip` and starts as one.
std::optional<Place> locate(const std::filesystem::path& path);

/// The names of all its files, without folders.
std::vector<std::string> list(const std::filesystem::path& archive);

std::string read(const Place& file);

}  // namespace sinew::zip
