#include "formats/zip.hpp"

#include <array>
#include <fstream>
#include <mutex>
#include <tuple>

#include "formats/files.hpp"
#include "formats/zip_archive.hpp"
#include "runtime/utf8.hpp"
#include "sinew/result.hpp"

namespace sinew::zip {
namespace {

/// The archives that are kept open. One that is changed meanwhile is listed anew.
struct Shelf {
  using Key = std::tuple<std::filesystem::path, uintmax_t, std::filesystem::file_time_type>;
  std::mutex mutex;
  std::map<Key, std::shared_ptr<const Archive>> archives;
};

std::shared_ptr<Shelf> shared_shelf() {
  static std::mutex mutex;
  static std::weak_ptr<Shelf> in_use;
  const std::lock_guard lock(mutex);
  std::shared_ptr<Shelf> shelf = in_use.lock();
  if (!shelf) in_use = shelf = std::make_shared<Shelf>();
  return shelf;
}

std::shared_ptr<const Archive> open_archive(const std::filesystem::path& file) {
  const std::shared_ptr<Shelf> shelf = shared_shelf();
  std::error_code fault;
  const Shelf::Key key{std::filesystem::absolute(file, fault),
                       std::filesystem::file_size(file, fault),
                       std::filesystem::last_write_time(file, fault)};
  const std::lock_guard lock(shelf->mutex);
  std::shared_ptr<const Archive>& archive = shelf->archives[key];
  if (!archive) archive = std::make_shared<Archive>(std::get<0>(key));
  return archive;
}

std::shared_ptr<const Archive> open_if_sound(const std::filesystem::path& file) try {
  return open_archive(file);
} catch (const Error&) {
  return nullptr;
}

}  // namespace

std::optional<Place> locate(const std::filesystem::path& path) {
  std::filesystem::path archive;
  for (auto part = path.begin(); part != path.end(); ++part) {
    archive /= *part;
    std::error_code fault;
    std::array<char, 2> start{};
    if (extension_of(*part) != ".zip" || !std::filesystem::is_regular_file(archive, fault) ||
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

std::shared_ptr<void> keep_archives_open() { return shared_shelf(); }

std::vector<std::string> check(const std::filesystem::path& archive) {
  return open_archive(archive)->warnings;
}

bool is_file(const Place& place) {
  const std::shared_ptr<const Archive> archive = open_if_sound(place.archive);
  return archive && archive->files.contains(place.inside);
}

bool is_folder(const Place& place) {
  if (place.inside.empty()) return true;
  const std::shared_ptr<const Archive> archive = open_if_sound(place.archive);
  if (!archive) return false;
  const auto first = archive->files.lower_bound(place.inside + '/');
  return first != archive->files.end() && first->first.starts_with(place.inside + '/');
}

std::vector<std::string> list(const Place& folder) {
  const std::shared_ptr<const Archive> archive = open_if_sound(folder.archive);
  if (!archive) return {};
  const std::string start = folder.inside.empty() ? "" : folder.inside + '/';
  std::vector<std::string> names;
  for (auto file = archive->files.lower_bound(start);
       file != archive->files.end() && file->first.starts_with(start); ++file) {
    const std::string rest = file->first.substr(start.size());
    const std::string name = rest.substr(0, rest.find('/'));
    if (names.empty() || names.back() != name) names.push_back(name);
  }
  return names;
}

std::string read(const Place& file) {
  const std::shared_ptr<const Archive> archive = open_archive(file.archive);
  const auto entry = archive->files.find(file.inside);
  if (entry == archive->files.end()) throw Error("no such file");
  return entry->second.read();
}

}  // namespace sinew::zip
