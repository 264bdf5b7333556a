#include "formats/host_files.hpp"
#include "math/float_mode.hpp"
#include "runtime/utf8.hpp"

#include <utility>

namespace sinew {
namespace {

thread_local HostFiles* host_files = nullptr;

template <class Loaded>
Result<Loaded> from_memory(Result<Loaded> (&load)(const std::filesystem::path&,
                                                  const std::vector<std::filesystem::path>&,
                                                  const LoadOptions&),
                           const MemoryFile& character, const std::vector<MemoryFile>& clips,
                           const FileReader& others, const LoadOptions& options) try {
  std::vector<MemoryFile> all = clips;
  all.push_back(character);
  HostFiles files(all, others);
  const HostFiles::Use use(&files);
  std::vector<std::filesystem::path> names(clips.size());
  for (size_t c = 0; c < clips.size(); ++c) names[c] = to_path(clips[c].name);
  return load(to_path(character.name), names, options);
} catch (const Error& error) {
  return error;
}

}  // namespace

HostFiles::HostFiles(std::span<const MemoryFile> files, const FileReader& others)
    : others_(others) {
  for (const auto& [name, bytes] : files) {
    if (name.empty()) throw Error("a file in memory needs a name, for messages and for its clips");
    const auto entry = given_.emplace(to_path(name).lexically_normal(), bytes).first;
    if (entry->second != bytes)
      throw Error(name + ": two different files in memory have this name");
  }
}

std::optional<std::string_view> HostFiles::find(const std::filesystem::path& path) {
  const std::filesystem::path normal = path.lexically_normal();
  if (const auto file = given_.find(normal); file != given_.end()) return file->second;
  const std::lock_guard lock(asking_);
  if (!asked_.contains(normal))
    asked_[normal] = others_ ? others_(generic_utf8(normal)) : std::nullopt;
  return asked_[normal];
}

HostFiles* HostFiles::in_use() { return host_files; }

HostFiles::Use::Use(HostFiles* files) : outer_(std::exchange(host_files, files)) {}
HostFiles::Use::~Use() { host_files = outer_; }

Result<Asset> read_asset_from_memory(const MemoryFile& file, const FileReader& others,
                                     const ReadOptions& options) try {
  const detail::StandardFloats floats;
  HostFiles files({&file, 1}, others);
  const HostFiles::Use use(&files);
  return read_asset(to_path(file.name), options);
} catch (const Error& error) {
  return error;
}

Result<Character> load_character_from_memory(const MemoryFile& character,
                                             const std::vector<MemoryFile>& clips,
                                             const FileReader& others, const LoadOptions& options) {
  const detail::StandardFloats floats;
  return from_memory<Character>(load_character, character, clips, others, options);
}

Result<Library> load_library_from_memory(const MemoryFile& character,
                                         const std::vector<MemoryFile>& clips,
                                         const FileReader& others, const LoadOptions& options) {
  const detail::StandardFloats floats;
  return from_memory<Library>(load_library, character, clips, others, options);
}

}  // namespace sinew
