#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace sinew {

/// All of a file's bytes. Throws `Error` with the cause alone: the caller knows what to call it.
std::string read_file(const std::filesystem::path& file);

/// The same for text, as UTF-8 with no byte order mark. UTF-16 is converted, and so is a
/// carriage return that ends a line by itself.
std::string read_text(const std::filesystem::path& file);

/// What `read_text` makes of a file's bytes.
std::string to_text(std::string bytes);

/// A file that another names, from that one's folder, with either slash and in any letter case.
std::optional<std::filesystem::path> find_beside(const std::filesystem::path& file,
                                                 std::string relative);

/// Whether a file is somewhere under a folder, once links are followed. A folder with no name is
/// the present one.
bool is_within(const std::filesystem::path& file, const std::filesystem::path& folder);

/// What is in a folder, by name. Empty if it cannot be listed.
std::vector<std::filesystem::path> list_folder(const std::filesystem::path& folder);

}  // namespace sinew
