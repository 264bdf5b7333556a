#include "formats/output_file.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <random>

#include <fmt/format.h>

#include "runtime/utf8.hpp"
#include "sinew/result.hpp"

namespace sinew {

namespace fs = std::filesystem;

OutputFile::OutputFile(fs::path path) : path_(std::move(path)), target_(path_) {
  std::error_code fault;
  replaced_ = fs::status(path_, fault);
  if (fault == std::errc::too_many_symbolic_link_levels) fail(fault);
  if (fs::is_directory(replaced_)) fail(std::make_error_code(std::errc::is_a_directory));
  if (fs::exists(replaced_) && !fs::is_regular_file(replaced_))
    throw Error(utf8(path_) + ": cannot be written: it is not an ordinary file");
  // A link may lead to a file that is not there yet.
  while (fs::is_symlink(target_, fault))
    target_ = target_.parent_path() / fs::read_symlink(target_);

  std::random_device random;
  temporary_ =
      target_.parent_path() / to_path(fmt::format(".sinew-{:08x}{:08x}.part", random(), random()));
  write({});
  // What replaces a private file is private from its first byte.
  if (fs::exists(replaced_))
    fs::permissions(temporary_, replaced_.permissions() | fs::perms::owner_write, fault);
}

OutputFile::~OutputFile() {
  std::error_code ignored;
  fs::remove(temporary_, ignored);
}

void OutputFile::write(std::string_view bytes) {
  std::ofstream stream(temporary_, std::ios::binary);
  stream << bytes;
  stream.close();
  if (!stream) fail({errno, std::generic_category()});
}

void OutputFile::commit() {
  std::error_code fault;
  // A disk that has no modes has none to lose.
  if (fs::exists(replaced_)) fs::permissions(temporary_, replaced_.permissions(), fault);
  fs::rename(temporary_, target_, fault);
  if (fault) fail(fault);
}

void OutputFile::fail(std::error_code cause) const {
  throw Error(fmt::format("{}: cannot be written: {}", utf8(path_), cause.message()));
}

NewFolders::~NewFolders() {
  std::error_code not_empty;
  for (; !made_.empty(); made_.pop_back()) fs::remove(made_.back(), not_empty);
}

void NewFolders::make(const fs::path& folder) {
  fs::path path;
  std::error_code ignored;
  for (const fs::path& part : folder) {
    path /= part;
    if (fs::create_directory(path, ignored)) made_.push_back(path);
  }
}

bool is_among(std::span<const fs::path> files, const fs::path& file) {
  std::error_code missing;
  return fs::exists(file, missing) &&
         std::any_of(files.begin(), files.end(),
                     [&](const fs::path& other) { return fs::equivalent(other, file, missing); });
}

void protect(std::span<const fs::path> inputs, const fs::path& output) {
  if (is_among(inputs, output))
    throw Error(utf8(output) + ": is one of the inputs, which are never replaced");
}

}  // namespace sinew
