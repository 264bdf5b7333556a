#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <span>
#include <utility>

namespace sinew::app {

/// Notices that files were saved.
class Watcher {
 public:
  void watch(std::span<const std::filesystem::path> files) {
    for (const std::filesystem::path& file : files) stamps_.try_emplace(file, stamp(file));
  }

  /// True once a change has stood for one look, so that a file is not read half written.
  bool saved() {
    const auto now = std::chrono::steady_clock::now();
    if (now < next_look_) return false;
    next_look_ = now + std::chrono::milliseconds(150);
    bool changed = false;
    for (auto& [file, known] : stamps_) {
      const Stamp present = stamp(file);
      changed = changed || present != known;
      known = present;
    }
    return std::exchange(changing_, changed) && !changed;
  }

 private:
  using Stamp = std::pair<std::filesystem::file_time_type, uintmax_t>;
  static Stamp stamp(const std::filesystem::path& file) {
    std::error_code missing;
    return {std::filesystem::last_write_time(file, missing),
            std::filesystem::file_size(file, missing)};
  }

  std::map<std::filesystem::path, Stamp> stamps_;
  std::chrono::steady_clock::time_point next_look_;
  bool changing_ = false;
};

}  // namespace sinew::app
