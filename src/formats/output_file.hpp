#pragma once

#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

namespace sinew {

/// A file that appears whole or not at all. It is written under a hidden name beside its own, which
/// `commit` renames and the destructor otherwise removes; a file that was there is safe until then.
/// A link is followed, and a file that is replaced keeps its mode.
class OutputFile {
 public:
  /// Throws `Error` at once if nothing can be written there.
  explicit OutputFile(std::filesystem::path path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  const std::filesystem::path& path() const { return path_; }
  const std::filesystem::path& temporary() const { return temporary_; }

  void write(std::string_view bytes);
  void commit();

 private:
  [[noreturn]] void fail(std::error_code cause) const;

  std::filesystem::path path_;
  /// Where the path leads, once links are followed, and what was there.
  std::filesystem::path target_;
  std::filesystem::file_status replaced_;
  std::filesystem::path temporary_;
};

/// Makes folders for outputs, and when it ends removes those of them that are still empty.
class NewFolders {
 public:
  NewFolders() = default;
  ~NewFolders();
  NewFolders(const NewFolders&) = delete;
  NewFolders& operator=(const NewFolders&) = delete;

  /// Makes those above it too. If that fails, so will a file in it, with the cause.
  void make(const std::filesystem::path& folder);

 private:
  std::vector<std::filesystem::path> made_;
};

bool is_among(std::span<const std::filesystem::path> files, const std::filesystem::path& file);

/// Throws `Error` if `output` is one of `inputs`.
void protect(std::span<const std::filesystem::path> inputs, const std::filesystem::path& output);

}  // namespace sinew
