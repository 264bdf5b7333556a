#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

/// The libraries' one way to the disk, or to the `HostFiles` that stand in for it. A zip archive
/// counts as a folder throughout.
namespace sinew {

/// While it lives, each file that this thread reads is added to a list, if that is not null.
/// Readers follow references to textures, buffers and more, and none of those may be replaced by an
/// output.
class ReadLog {
 public:
  explicit ReadLog(std::vector<std::filesystem::path>* files);
  ~ReadLog();
  ReadLog(const ReadLog&) = delete;
  ReadLog& operator=(const ReadLog&) = delete;

 private:
  std::vector<std::filesystem::path>* outer_;
};

/// In small letters, with its dot.
std::string extension_of(const std::filesystem::path& file);

bool is_file(const std::filesystem::path& path);
bool is_folder(const std::filesystem::path& path);
bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b);
/// Throws `Error`, with its name, for an archive that cannot be listed, and warns of lesser faults.
void check_folder(const std::filesystem::path& folder, std::vector<std::string>& warnings);

/// Returns up to `size` bytes from the start of an ordinary file, and none of anything else.
std::string peek_at(const std::filesystem::path& file, size_t size);

/// All of a file's bytes. Throws `Error` with the cause alone: the caller knows what to call it.
std::string read_file(const std::filesystem::path& file);

/// The same for text, as UTF-8 with no byte order mark. UTF-16 is converted, and so is a
/// carriage return that ends a line by itself.
std::string read_text(const std::filesystem::path& file);

/// What `read_text` makes of a file's bytes.
std::string to_text(std::string bytes);

/// A file that another names, from that one's folder, with either slash, in any letter case and in
/// any Unicode normal form.
std::optional<std::filesystem::path> find_beside(const std::filesystem::path& file,
                                                 std::string relative);

/// Whether a file is somewhere under a folder, once links are followed. A folder with no name is
/// the present one.
bool is_within(const std::filesystem::path& file, const std::filesystem::path& folder);

/// What is in a folder, by name. Empty if it cannot be listed.
std::vector<std::filesystem::path> list_folder(const std::filesystem::path& folder);

}  // namespace sinew
