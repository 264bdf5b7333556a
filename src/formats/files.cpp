#include "formats/files.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>

#include <fmt/core.h>

#include "formats/limits.hpp"
#include "runtime/text.hpp"
#include "sinew/result.hpp"

namespace sinew {

namespace fs = std::filesystem;

namespace {

std::string to_utf8(std::string bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) return bytes.substr(3);
  const bool little = bytes.starts_with("\xFF\xFE");
  if (!little && !bytes.starts_with("\xFE\xFF")) return bytes;
  std::u16string units;
  for (size_t i = 2; i + 1 < bytes.size(); i += 2) {
    const auto byte = [&](size_t at) { return static_cast<uint8_t>(bytes[at]); };
    units +=
        static_cast<char16_t>(little ? byte(i + 1) << 8 | byte(i) : byte(i) << 8 | byte(i + 1));
  }
  try {
    // A path is the standard library's one converter that is not deprecated.
    const std::u8string text = fs::path(units).u8string();
    return {text.begin(), text.end()};
  } catch (const std::system_error&) {
    throw Error("is damaged UTF-16: save it as UTF-8");
  }
}

}  // namespace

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

std::string read_text(const fs::path& file) { return to_text(read_file(file)); }

std::string to_text(std::string bytes) {
  std::string text = to_utf8(std::move(bytes));
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\r' && text[i + 1] != '\n') text[i] = '\n';
  }
  return text;
}

std::optional<fs::path> find_beside(const fs::path& file, std::string relative) {
  std::replace(relative.begin(), relative.end(), '\\', '/');
  fs::path folder = file.parent_path();
  std::error_code fault;
  for (const fs::path& part : fs::path(relative)) {
    if (fs::exists(folder / part, fault)) {
      folder /= part;
      continue;
    }
    const std::vector<fs::path> entries = list_folder(folder);
    const auto found = std::find_if(entries.begin(), entries.end(), [&](const fs::path& entry) {
      return lower_case(entry.filename().string()) == lower_case(part.string());
    });
    if (found == entries.end()) return std::nullopt;
    folder = *found;
  }
  return fs::is_regular_file(folder, fault) ? std::optional(folder) : std::nullopt;
}

bool is_within(const fs::path& file, const fs::path& folder) {
  std::error_code fault;
  const fs::path way = fs::relative(file, folder.empty() ? "." : folder, fault);
  return !way.empty() && *way.begin() != "..";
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
