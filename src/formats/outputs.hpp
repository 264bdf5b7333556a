#pragma once

#include <deque>
#include <map>
#include <string>

#include "formats/output_file.hpp"
#include "sinew/formats/save.hpp"

namespace sinew {

/// Adds a last line that holds a checksum of the rest, by which Sinew knows the file for its own,
/// unedited work. The line is a comment in a map, and unused bytes in a glTF buffer.
std::string sealed(std::string bytes);

/// Files that appear together, or not at all. They may replace a file that the user named and what
/// Sinew made itself, and nothing else. An input is never replaced. All of these throw `Error`.
class Outputs {
 public:
  /// A `folder` is one that Sinew fills. It is made if need be, and a hidden file in it lists what
  /// Sinew has put there, for the formats that cannot be `sealed`.
  explicit Outputs(std::span<const std::filesystem::path> inputs,
                   std::filesystem::path folder = {});

  /// Adds a file that the user named in order to have it written.
  void add_named(const std::filesystem::path& path, std::string_view bytes);
  /// Adds a file that may replace only Sinew's own work.
  void add(const std::filesystem::path& path, std::string_view bytes);
  /// Adds what `export_library` makes, and returns its warnings. Outside a `folder`, the user has
  /// named `path`. A file that belongs beside it gets a name that is free.
  std::vector<std::string> add_export(const Library& library, const std::filesystem::path& path,
                                      ExportOptions options);

  /// What becomes of the files that Sinew put in the folder before, and has not added again.
  enum class Earlier { keep, remove };
  /// Returns the files that were added.
  std::vector<std::filesystem::path> commit(Earlier earlier = Earlier::keep);

 private:
  std::string name_in_folder(const std::filesystem::path& path) const;
  /// Whether nothing is there, or else only Sinew's own work or these very bytes.
  bool is_free(const std::filesystem::path& path, std::string_view bytes = {}) const;

  std::span<const std::filesystem::path> inputs_;
  std::filesystem::path folder_;
  /// The checksum of each file of the folder's, by its name: as it was listed, and as it is added.
  std::map<std::string, std::string> listed_;
  std::map<std::string, std::string> added_;
  NewFolders folders_;
  std::deque<OutputFile> files_;
};

}  // namespace sinew
