#include "formats/zip.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <memory>

#include <fmt/format.h>

#ifdef SINEW_ZIP
#include <zip.h>
#endif

#include "runtime/limits.hpp"
#include "runtime/text.hpp"
#include "runtime/utf8.hpp"

namespace sinew::zip {

std::optional<Place> locate(const std::filesystem::path& path) {
  std::filesystem::path archive;
  for (auto part = path.begin(); part != path.end(); ++part) {
    archive /= *part;
    std::error_code fault;
    std::array<char, 2> start{};
    if (lower_case(utf8(part->extension())) != ".zip" ||
        !std::filesystem::is_regular_file(archive, fault) ||
        !std::ifstream(archive, std::ios::binary).read(start.data(), start.size()) ||
        start != std::array{'P', 'K'})
      continue;
    std::filesystem::path inside;
    while (++part != path.end()) inside /= *part;
    std::string name = generic_utf8(inside.lexically_normal());
    if (name.ends_with('/')) name.pop_back();
    return Place{archive, name == "." ? "" : name};
  }
  return std::nullopt;
}

#ifdef SINEW_ZIP

namespace {

using Archive = std::unique_ptr<zip_t, void (*)(zip_t*)>;

Archive open_archive(const std::filesystem::path& file) {
  Archive archive(zip_open(utf8(file).c_str(), ZIP_RDONLY, nullptr), zip_discard);
  if (!archive) throw Error("is a damaged zip archive, or was cut short");
  return archive;
}

/// One for each entry. Windows has written both slashes.
std::vector<std::string> entry_names(zip_t* archive) {
  constexpr zip_int64_t max_entries = 20'000;
  const zip_int64_t count = zip_get_num_entries(archive, 0);
  if (count > max_entries)
    throw Error(fmt::format("is over the limit of {} files in an archive", max_entries));
  std::vector<std::string> names;
  zip_uint64_t total = 0;
  for (zip_int64_t i = 0; i < count; ++i) {
    zip_stat_t entry{};
    if (zip_stat_index(archive, i, 0, &entry) != 0) throw Error("is a damaged zip archive");
    total += std::min<zip_uint64_t>(entry.size, max_file_size + 1);
    if (total > max_file_size)
      throw Error(fmt::format("unpacks to over the limit of {} MB", max_file_size >> 20));
    std::string& name = names.emplace_back(entry.name);
    std::replace(name.begin(), name.end(), '\\', '/');
    name = generic_utf8(to_path(name).lexically_normal().relative_path());
  }
  return names;
}

}  // namespace

std::vector<std::string> list(const std::filesystem::path& archive) {
  std::vector<std::string> names = entry_names(open_archive(archive).get());
  std::erase_if(names, [](const std::string& name) {
    return name.empty() || name.ends_with('/') || name.starts_with("..");
  });
  return names;
}

std::string read(const Place& file) {
  const Archive archive = open_archive(file.archive);
  const std::vector<std::string> names = entry_names(archive.get());
  const auto index =
      static_cast<zip_uint64_t>(std::find(names.begin(), names.end(), file.inside) - names.begin());
  zip_stat_t entry{};
  if (zip_stat_index(archive.get(), index, 0, &entry) != 0) throw Error("no such file");
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> stream(
      zip_fopen_index(archive.get(), index, 0), zip_fclose);
  if (!stream) throw Error(fmt::format("cannot be unpacked: {}", zip_strerror(archive.get())));
  // Reading past the end is what checks the sum.
  std::string bytes(entry.size + 1, '\0');
  if (zip_fread(stream.get(), bytes.data(), entry.size) != static_cast<zip_int64_t>(entry.size) ||
      zip_fread(stream.get(), &bytes.back(), 1) != 0)
    throw Error("is damaged in its archive");
  bytes.pop_back();
  return bytes;
}

#else

std::vector<std::string> list(const std::filesystem::path& /*archive*/) {
  throw Error("is a zip archive, which this build cannot read: unpack it first");
}

std::string read(const Place& file) { return list(file.archive).at(0); }

#endif

}  // namespace sinew::zip
