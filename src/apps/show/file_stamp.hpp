#pragma once

#include <filesystem>
#include <utility>

namespace sinew::app {

/// When a file was written, and its size. It changes when the file is saved, made or removed.
using FileStamp = std::pair<std::filesystem::file_time_type, uintmax_t>;

inline FileStamp stamp_of(const std::filesystem::path& file) {
  std::error_code missing;
  return {std::filesystem::last_write_time(file, missing),
          std::filesystem::file_size(file, missing)};
}

}  // namespace sinew::app
