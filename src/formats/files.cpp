#include "formats/files.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <utility>

#include <fmt/format.h>
#include <utf8.h>
#ifdef SINEW_UTF8PROC
#include <utf8proc.h>
#endif

#include "formats/host_files.hpp"
#include "formats/zip.hpp"
#include "runtime/limits.hpp"
#include "runtime/text.hpp"
#include "runtime/utf8.hpp"
#include "sinew/result.hpp"

namespace sinew {

namespace fs = std::filesystem;

namespace {

thread_local std::vector<fs::path>* read_log = nullptr;

void check_file_size(uintmax_t size) {
  if (size > max_file_size)
    throw Error(fmt::format("is over the limit of {} MB", max_file_size >> 20));
}

std::string read_from(HostFiles& host, const fs::path& file) {
  const std::optional<std::string_view> bytes = host.find(file);
  if (!bytes) throw Error("no such file");
  check_file_size(bytes->size());
  return std::string(*bytes);
}

std::string to_utf8(std::string bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) return bytes.substr(3);
  const bool little = bytes.starts_with("\xFF\xFE");
  if (!little && !bytes.starts_with("\xFE\xFF")) return bytes;
  std::u16string units(bytes.size() / 2 - 1, 0);
  for (size_t i = 2; !little && i + 1 < bytes.size(); i += 2) std::swap(bytes[i], bytes[i + 1]);
  std::memcpy(units.data(), bytes.data() + 2, 2 * units.size());
  try {
    return ::utf8::utf16to8(units);
  } catch (const ::utf8::exception&) {
    throw Error("is damaged UTF-16: save it as UTF-8");
  }
}

/// Returns one form for all the spellings of a name: in either letter case, and with accents
/// composed or, as macOS has them, not.
std::string folded(const std::string& name) {
#ifdef SINEW_UTF8PROC
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> form(
      utf8proc_NFKC_Casefold(reinterpret_cast<const utf8proc_uint8_t*>(name.c_str())), std::free);
  if (form) return reinterpret_cast<const char*>(form.get());
#endif
  return lower_case(name);
}

}  // namespace

ReadLog::ReadLog(std::vector<fs::path>* files) : outer_(std::exchange(read_log, files)) {}
ReadLog::~ReadLog() { read_log = outer_; }

std::string extension_of(const fs::path& file) { return lower_case(utf8(file.extension())); }

bool is_file(const fs::path& path) {
  if (HostFiles* const host = HostFiles::in_use()) return host->find(path).has_value();
  const std::optional<zip::Place> place = zip::locate(path);
  std::error_code fault;
  return place ? zip::is_file(*place) : fs::is_regular_file(path, fault);
}

bool is_folder(const fs::path& path) {
  if (HostFiles::in_use() != nullptr) return false;
  const std::optional<zip::Place> place = zip::locate(path);
  std::error_code fault;
  return place ? zip::is_folder(*place) : fs::is_directory(path, fault);
}

bool is_same_file(const fs::path& a, const fs::path& b) {
  std::error_code fault;
  return a.lexically_normal() == b.lexically_normal() ||
         (HostFiles::in_use() == nullptr && fs::equivalent(a, b, fault));
}

void check_folder(const fs::path& folder, std::vector<std::string>& warnings) try {
  const std::optional<zip::Place> place = zip::locate(folder);
  if (!place) return;
  for (const std::string& warning : zip::check(place->archive))
    warnings.push_back(one_line(utf8(place->archive) + ": " + warning));
} catch (const Error& error) {
  throw Error(utf8(folder) + ": " + error.what());
}

std::string peek_at(const fs::path& file, size_t size) {
  if (HostFiles* const host = HostFiles::in_use())
    return std::string(host->find(file).value_or("").substr(0, size));
  std::error_code fault;
  // A pipe can be read only once.
  if (!fs::is_regular_file(file, fault)) return {};
  std::string start(size, '\0');
  start.resize(static_cast<size_t>(std::ifstream(file, std::ios::binary)
                                       .read(start.data(), static_cast<std::streamsize>(size))
                                       .gcount()));
  return start;
}

std::string read_file(const fs::path& file) {
  if (HostFiles* const host = HostFiles::in_use()) return read_from(*host, file);
  const std::optional<zip::Place> packed = zip::locate(file);
  if (read_log != nullptr) read_log->push_back(packed ? packed->archive : file);
  if (packed && !packed->inside.empty()) return zip::read(*packed);
  std::error_code fault;
  const fs::file_status status = fs::status(file, fault);
  if (status.type() == fs::file_type::not_found) throw Error("no such file");
  if (fault) throw Error("cannot be read: " + fault.message());
  if (fs::is_directory(status)) throw Error("is a folder, not a file");
  if (!fs::is_regular_file(status)) throw Error("is not an ordinary file");
  const uintmax_t size = fs::file_size(file, fault);
  check_file_size(size);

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
  if (HostFiles::in_use() != nullptr)
    return is_file(folder / to_path(relative)) ? std::optional(folder / to_path(relative))
                                               : std::nullopt;
  for (const fs::path& part : to_path(relative)) {
    if (is_file(folder / part) || is_folder(folder / part)) {
      folder /= part;
      continue;
    }
    const std::string wanted = folded(utf8(part));
    const std::vector<fs::path> entries = list_folder(folder);
    const auto found = std::find_if(entries.begin(), entries.end(), [&](const fs::path& entry) {
      return folded(utf8(entry.filename())) == wanted;
    });
    if (found == entries.end()) return std::nullopt;
    folder = *found;
  }
  return is_file(folder) ? std::optional(folder) : std::nullopt;
}

bool is_within(const fs::path& file, const fs::path& folder) {
  const auto stays_in = [](const fs::path& way) { return !way.empty() && *way.begin() != ".."; };
  if (HostFiles::in_use() != nullptr)
    return stays_in(file.lexically_normal().lexically_relative((folder / ".").lexically_normal()));
  // An archive has no links, and leads nowhere outside itself.
  const std::optional<zip::Place> place = zip::locate(file);
  const std::optional<zip::Place> top = zip::locate(folder);
  if (place && top) return place->archive == top->archive;
  std::error_code fault;
  return stays_in(fs::relative(file, folder.empty() ? "." : folder, fault));
}

std::vector<fs::path> list_folder(const fs::path& folder) {
  std::vector<fs::path> entries;
  if (HostFiles::in_use() != nullptr) return entries;
  if (const std::optional<zip::Place> place = zip::locate(folder)) {
    for (const std::string& name : zip::list(*place)) entries.push_back(folder / to_path(name));
  }
  std::error_code fault;
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, fault), end;
       !fault && entry != end; entry.increment(fault)) {
    entries.push_back(folder / entry->path().filename());
  }
  std::sort(entries.begin(), entries.end());
  entries.erase(std::unique(entries.begin(), entries.end()), entries.end());
  return entries;
}

}  // namespace sinew
