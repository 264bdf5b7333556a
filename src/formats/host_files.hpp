#pragma once

#include <map>
#include <mutex>

#include "sinew/formats/load.hpp"

namespace sinew {

/// The files that a host gives from memory, in place of the disk. Any thread may use it.
class HostFiles {
 public:
  /// Throws `Error` for a file with no name, and for two files of one name.
  HostFiles(std::span<const MemoryFile> files, const FileReader& others);

  /// Returns a file's bytes, which live as long as this does. The host is asked once for each path.
  std::optional<std::string_view> find(const std::filesystem::path& path);

  /// Returns what stands in for the disk on this thread, or null.
  static HostFiles* in_use();

  /// While it lives, this thread reads from `files`, or from the disk if that is null.
  class Use {
   public:
    explicit Use(HostFiles* files);
    ~Use();
    Use(const Use&) = delete;
    Use& operator=(const Use&) = delete;

   private:
    HostFiles* outer_;
  };

 private:
  std::map<std::filesystem::path, std::string_view> given_;
  const FileReader& others_;
  std::map<std::filesystem::path, std::optional<std::string>> asked_;
  std::mutex asking_;
};

}  // namespace sinew
