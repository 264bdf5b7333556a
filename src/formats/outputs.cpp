#include "formats/outputs.hpp"

#include <sstream>

#include <fmt/format.h>

#include "formats/files.hpp"
#include "runtime/archive.hpp"
#include "runtime/utf8.hpp"

namespace sinew {
namespace {

namespace fs = std::filesystem;

constexpr const char* list_name = ".sinew-files";

std::string checksum_of(std::string_view bytes) {
  return fmt::format("{:016x}", detail::digest_of(bytes, 0));
}

std::string seal_for(std::string_view bytes) {
  return fmt::format("\n# Written by Sinew {}\n", checksum_of(bytes));
}

/// Returns the bytes without their seal, if they have one and it is right.
std::optional<std::string_view> unsealed(std::string_view bytes) {
  const std::string_view body =
      bytes.substr(0, bytes.size() - std::min(bytes.size(), seal_for({}).size()));
  return bytes.ends_with(seal_for(body)) ? std::optional(body) : std::nullopt;
}

std::optional<std::string> read_if_possible(const fs::path& file) try {
  return read_file(file);
} catch (const Error&) {
  return std::nullopt;
}

}  // namespace

std::string sealed(std::string bytes) { return std::move(bytes += seal_for(bytes)); }

Outputs::Outputs(std::span<const fs::path> inputs, fs::path folder)
    : inputs_(inputs), folder_(std::move(folder)) {
  if (folder_.empty()) return;
  const std::string list = read_if_possible(folder_ / list_name).value_or("");
  std::istringstream lines{std::string(unsealed(list).value_or(""))};
  for (std::string checksum, name; lines >> checksum && std::getline(lines.ignore(), name);) {
    if (is_within(folder_ / to_path(name), folder_)) listed_[name] = checksum;
  }
}

std::string Outputs::name_in_folder(const fs::path& path) const {
  return generic_utf8(path.lexically_relative(folder_));
}

bool Outputs::is_free(const fs::path& path, std::string_view bytes) const {
  std::error_code fault;
  if (!fs::exists(path, fault)) return true;
  const std::optional<std::string> there = read_if_possible(path);
  if (!there || is_among(inputs_, path)) return false;
  const auto listed = listed_.find(name_in_folder(path));
  return (!bytes.empty() && *there == bytes) || unsealed(*there) ||
         (listed != listed_.end() && listed->second == checksum_of(*there));
}

void Outputs::add_named(const fs::path& path, std::string_view bytes) {
  protect(inputs_, path);
  files_.emplace_back(path).write(bytes);
}

void Outputs::add(const fs::path& path, std::string_view bytes) {
  if (!folder_.empty()) folders_.make(path.parent_path());
  add_named(path, bytes);
  if (!is_free(path, bytes))
    throw Error(utf8(path) +
                ": is already there, and is not as Sinew wrote it, so it was left as it is");
  added_[name_in_folder(path)] = checksum_of(bytes);
}

std::vector<std::string> Outputs::add_export(const Library& library, const fs::path& path,
                                             ExportOptions options) {
  protect(inputs_, path);
  if (extension_of(path) == ".gltf" && options.buffer_name.empty()) {
    options.buffer_name = utf8(path.stem()) + ".bin";
    for (int n = 2; !is_free(path.parent_path() / to_path(options.buffer_name)); ++n)
      options.buffer_name = fmt::format("{}.{}.bin", utf8(path.stem()), n);
  }
  const Exported exported = export_library(library, path, options).value();
  for (const auto& [file, bytes] : exported.files)
    file == path&& folder_.empty() ? add_named(file, bytes) : add(file, bytes);
  return exported.warnings;
}

std::vector<fs::path> Outputs::commit(Earlier earlier) {
  std::vector<fs::path> paths;
  paths.reserve(files_.size());
  for (const OutputFile& file : files_) paths.push_back(file.path());
  std::vector<fs::path> stale;
  for (const auto& [name, checksum] : listed_) {
    const fs::path path = folder_ / to_path(name);
    if (earlier == Earlier::keep) added_.emplace(name, checksum);
    if (!added_.contains(name) && is_free(path)) stale.push_back(path);
  }
  if (!folder_.empty()) {
    std::string list;
    for (const auto& [name, checksum] : added_) list += fmt::format("{} {}\n", checksum, name);
    add(folder_ / list_name, sealed(list));
  }
  for (OutputFile& file : files_) file.commit();
  std::error_code ignored;
  for (const fs::path& path : stale) fs::remove(path, ignored);
  return paths;
}

Result<std::vector<std::string>> save_library(const Library& library, const fs::path& file,
                                              const ExportOptions& options) try {
  Outputs outputs(library.files_read);
  std::vector<std::string> warnings = outputs.add_export(library, file, options);
  outputs.commit();
  return warnings;
} catch (const Error& error) {
  return error;
}

}  // namespace sinew
