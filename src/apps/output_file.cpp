#include "apps/output_file.hpp"

#include <cerrno>
#include <fstream>

#include <fmt/format.h>

#include "apps/platform.hpp"
#include "runtime/utf8.hpp"
#include "sinew/result.hpp"

namespace sinew::app {

namespace fs = std::filesystem;

OutputFile::OutputFile(fs::path path) : path_(std::move(path)) {
  static unsigned made = 0;
  temporary_ =
      path_.parent_path() / to_path(fmt::format(".sinew-{}-{}.part", process_id(), made++));
  std::error_code ignored;
  if (fs::is_directory(path_, ignored)) fail(std::make_error_code(std::errc::is_a_directory));
  write({});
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
  fs::rename(temporary_, path_, fault);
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
    if (fs::create_directory(path /= part, ignored)) made_.push_back(path);
  }
}

void protect(std::span<const fs::path> inputs, const fs::path& output) {
  for (const fs::path& input : inputs) {
    std::error_code missing;
    if (fs::equivalent(input, output, missing))
      throw Error(utf8(output) + ": is one of the inputs, which are never replaced");
  }
}

}  // namespace sinew::app
