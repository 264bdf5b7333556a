#pragma once

#include <span>
#include <string_view>

namespace sinew {

struct BuiltInFile {
  std::string_view scene;
  /// "scene.toml", or a path relative to it.
  std::string_view path;
  std::string_view bytes;
};

/// The files of all built-in scenes.
std::span<const BuiltInFile> built_in_files();

}  // namespace sinew
