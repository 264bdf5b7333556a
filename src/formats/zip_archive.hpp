#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace sinew::zip {

class Reader;

/// All the files of a zip archive, with those of the archives in it. Any number of threads may read
/// them at once. It throws `Error` with the cause alone.
struct Archive {
  explicit Archive(const std::filesystem::path& file);

  struct Entry {
    std::shared_ptr<Reader> reader;
    uint64_t index = 0;
    std::string read() const;
  };
  /// By their paths, which are UTF-8, have forward slashes and differ from each other.
  std::map<std::string, Entry> files;
  std::vector<std::string> warnings;
};

}  // namespace sinew::zip
