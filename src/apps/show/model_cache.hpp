#pragma once

#include <algorithm>
#include <map>

#include "apps/show/file_stamp.hpp"
#include "sinew/scene/scene.hpp"

namespace sinew::app {

/// Keeps a scene's models from one load to the next, for as long as only its text and its shaders
/// are saved.
class ModelCache {
 public:
  SceneModels models;

  /// Returns whether a file that was noted has changed.
  bool outdated() const {
    return std::any_of(stamps_.begin(), stamps_.end(),
                       [](const auto& entry) { return entry.second != stamp_of(entry.first); });
  }

  std::vector<std::filesystem::path> files() const {
    std::vector<std::filesystem::path> files;
    files.reserve(stamps_.size());
    for (const auto& entry : stamps_) files.push_back(entry.first);
    return files;
  }

  /// Notes the files that a load has read.
  void depend_on(std::span<const std::filesystem::path> files) {
    for (const std::filesystem::path& file : files) {
      if (!is_scene(file) && file.extension() != ".glsl") stamps_.try_emplace(file, stamp_of(file));
    }
  }

 private:
  std::map<std::filesystem::path, FileStamp> stamps_;
};

}  // namespace sinew::app
