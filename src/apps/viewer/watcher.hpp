#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <span>
#include <utility>

#include "apps/show/file_stamp.hpp"

namespace sinew::app {

/// Notices that files were saved.
class Watcher {
 public:
  void watch(std::span<const std::filesystem::path> files) {
    for (const std::filesystem::path& file : files) stamps_.try_emplace(file, stamp_of(file));
  }

  /// True once a change has stood for one look, so that a file is not read half written.
  bool saved() {
    const auto now = std::chrono::steady_clock::now();
    if (now < next_look_) return false;
    next_look_ = now + std::chrono::milliseconds(150);
    bool changed = false;
    for (auto& [file, known] : stamps_) {
      const FileStamp present = stamp_of(file);
      changed = changed || present != known;
      known = present;
    }
    return std::exchange(changing_, changed) && !changed;
  }

 private:
  std::map<std::filesystem::path, FileStamp> stamps_;
  std::chrono::steady_clock::time_point next_look_;
  bool changing_ = false;
};

}  // namespace sinew::app
