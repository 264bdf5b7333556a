#include "formats/files.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>

#include <fmt/core.h>

#include "sinew/result.hpp"

namespace sinew {

namespace fs = std::filesystem;

std::string read_file(const fs::path& file) {
  std::error_code fault;
  const fs::file_status status = fs::status(file, fault);
  if (status.type() == fs::file_type::not_found) throw Error("no such file");
  if (fault) throw Error("cannot be read: " + fault.message());
  if (fs::is_directory(status)) throw Error("is a folder, not a file");
  if (!fs::is_regular_file(status)) throw Error("is not an ordinary file");
  const uintmax_t size = fs::file_size(file, fault);
  if (size > largest_file)
    throw Error(fmt::format("is over the limit of {} MB", largest_file >> 20));

  std::ifstream stream(file, std::ios::binary);
  std::string bytes(size, '\0');
  if (!stream || !stream.read(bytes.data(), static_cast<std::streamsize>(size))) {
    throw Error("cannot be read: " + std::generic_category().message(errno));
  }
  return bytes;
}

std::vector<fs::path> list_folder(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code fault;
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, fault), end;
       !fault && entry != end; entry.increment(fault)) {
    entries.push_back(folder / entry->path().filename());
  }
  std::sort(entries.begin(), entries.end());
  return entries;
}

}  // namespace sinew
