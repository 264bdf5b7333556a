#pragma once

#include "apps/commands.hpp"
#include "apps/show/file_stamp.hpp"
#include "scene/file/scene_cache.hpp"

namespace sinew::app {

/// Keeps each of a scene's models and images from one load to the next, until one of its own files
/// changes.
class ReloadCache {
 public:
  SceneModels models;
  detail::SceneCache rest;

  /// Drops what the files' changes have outdated. Returns whether that was more than images.
  bool drop_outdated();
  /// Notes the files that a load has read, whether or not it failed.
  void depend_on(std::span<const std::filesystem::path> files);
  std::vector<std::filesystem::path> files() const;

 private:
  std::map<std::filesystem::path, FileStamp> stamps_;
};

}  // namespace sinew::app
