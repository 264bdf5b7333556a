#include "formats/zip_archive.hpp"

#include <algorithm>
#include <mutex>
#include <set>
#include <utility>

#include <fmt/format.h>

#ifdef SINEW_ZIP
#include <zip.h>
#endif

#include "formats/files.hpp"
#include "runtime/limits.hpp"
#include "runtime/utf8.hpp"

namespace sinew::zip {

#ifdef SINEW_ZIP

/// One archive, on the disk or in memory. libzip's handles are for one thread at a time, so it
/// lends as many as are wanted.
class Reader {
 public:
  Reader(std::filesystem::path file, std::string bytes)
      : file_(std::move(file)), bytes_(std::move(bytes)) {}

  using Handle = std::unique_ptr<zip_t, void (*)(zip_t*)>;

  Handle borrow() {
    if (const std::lock_guard lock(mutex_); !idle_.empty()) {
      Handle handle = std::move(idle_.back());
      idle_.pop_back();
      return handle;
    }
    zip_source_t* const source =
        file_.empty() ? zip_source_buffer_create(bytes_.data(), bytes_.size(), 0, nullptr)
                      : zip_source_file_create(utf8(file_).c_str(), 0, -1, nullptr);
    Handle handle(zip_open_from_source(source, ZIP_RDONLY, nullptr), zip_discard);
    if (handle) return handle;
    zip_source_free(source);
    throw Error("is a damaged zip archive, or was cut short");
  }

  void give_back(Handle handle) {
    const std::lock_guard lock(mutex_);
    idle_.push_back(std::move(handle));
  }

 private:
  std::filesystem::path file_;
  std::string bytes_;
  std::mutex mutex_;
  std::vector<Handle> idle_;
};

namespace {

std::string unpack(zip_t* archive, zip_uint64_t index) {
  zip_stat_t entry{};
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> stream(zip_fopen_index(archive, index, 0),
                                                                 zip_fclose);
  if (!stream || zip_stat_index(archive, index, 0, &entry) != 0)
    throw Error(fmt::format("cannot be unpacked: {}", zip_strerror(archive)));
  // Reading past the end is what checks the sum.
  std::string bytes(entry.size + 1, '\0');
  if (zip_fread(stream.get(), bytes.data(), entry.size) != static_cast<zip_int64_t>(entry.size) ||
      zip_fread(stream.get(), &bytes.back(), 1) != 0)
    throw Error("is damaged in its archive");
  bytes.pop_back();
  return bytes;
}

class Lister {
 public:
  explicit Lister(Archive& archive) : archive_(archive) {}

  /// `folder` is where its files go. It is empty, or ends with a slash.
  void add(const std::shared_ptr<Reader>& reader, const std::string& folder, int depth) {
    constexpr int max_depth = 4;
    Reader::Handle handle = reader->borrow();
    for (const auto& [name, index] : read_names(handle.get())) {
      const std::string path = free_path(folder + name);
      const std::filesystem::path last = to_path(name).filename();
      if (extension_of(last) != ".zip" || utf8(last).starts_with('.')) {
        archive_.files[path] = {reader, index};
        continue;
      }
      if (depth == max_depth)
        throw Error(fmt::format("is over the limit of {} archives in one another", max_depth));
      if (const std::shared_ptr<Reader> inner = open_inner(handle.get(), index, path))
        add(inner, path + '/', depth + 1);
    }
    reader->give_back(std::move(handle));
  }

 private:
  std::vector<std::pair<std::string, zip_uint64_t>> read_names(zip_t* archive) {
    constexpr zip_int64_t max_entries = 20'000;
    const zip_int64_t count = zip_get_num_entries(archive, 0);
    entries_ += count;
    if (entries_ > max_entries)
      throw Error(fmt::format("is over the limit of {} files in an archive", max_entries));
    std::vector<std::pair<std::string, zip_uint64_t>> names;
    for (zip_uint64_t i = 0; i < static_cast<zip_uint64_t>(count); ++i) {
      zip_stat_t entry{};
      if (zip_stat_index(archive, i, 0, &entry) != 0) throw Error("is a damaged zip archive");
      bytes_ += std::min<zip_uint64_t>(entry.size, max_file_size + 1);
      if (bytes_ > max_file_size)
        throw Error(fmt::format("unpacks to over the limit of {} MB", max_file_size >> 20));
      const std::string name = clean(entry.name, zip_get_name(archive, i, ZIP_FL_ENC_RAW));
      if (!name.empty() && !name.ends_with('/') && !name.starts_with("../"))
        names.emplace_back(name, i);
    }
    return names;
  }

  /// `name` is what libzip makes of the `raw` bytes, which it takes for CP437 if they are no UTF-8.
  std::string clean(std::string name, std::string_view raw) {
    const bool foreign = name != raw;
    if (foreign && !std::exchange(warned_of_names_, true))
      archive_.warnings.emplace_back("some of its files' names are not UTF-8, and may look wrong");
    // Windows has written both slashes. In Shift-JIS and GBK, a backslash may also be the second
    // half of a character.
    for (size_t i = 0; i < name.size(); ++i) {
      const bool second_half = foreign && i > 0 && static_cast<unsigned char>(name[i - 1]) > 127;
      if (name[i] == '\\') name[i] = second_half ? '_' : '/';
    }
    return generic_utf8(to_path(name).lexically_normal().relative_path());
  }

  std::string free_path(const std::string& wanted) {
    std::string path = wanted;
    const std::string extension = utf8(to_path(wanted).extension());
    while (!taken_.insert(path).second) {
      path = fmt::format("{}_{}{}", wanted.substr(0, wanted.size() - extension.size()),
                         ++repeats_[wanted] + 1, extension);
    }
    if (path != wanted)
      archive_.warnings.push_back(
          fmt::format(R"(it has "{}" more than once, so one is read as "{}")", wanted, path));
    return path;
  }

  std::shared_ptr<Reader> open_inner(zip_t* outer, zip_uint64_t index,
                                     const std::string& path) try {
    auto inner = std::make_shared<Reader>("", unpack(outer, index));
    inner->give_back(inner->borrow());
    return inner;
  } catch (const Error& error) {
    archive_.warnings.push_back(fmt::format("{} {}; skipped", path, error.what()));
    return nullptr;
  }

  Archive& archive_;
  std::set<std::string> taken_;
  std::map<std::string, int> repeats_;
  /// The limits hold for all the archives together.
  zip_int64_t entries_ = 0;
  zip_uint64_t bytes_ = 0;
  bool warned_of_names_ = false;
};

}  // namespace

Archive::Archive(const std::filesystem::path& file) {
  Lister(*this).add(std::make_shared<Reader>(file, ""), "", 1);
}

std::string Archive::Entry::read() const {
  Reader::Handle handle = reader->borrow();
  std::string bytes = unpack(handle.get(), index);
  reader->give_back(std::move(handle));
  return bytes;
}

#else

Archive::Archive(const std::filesystem::path& /*file*/) {
  throw Error("is a zip archive, which this build cannot read: unpack it first");
}

std::string Archive::Entry::read() const { return {}; }

#endif

}  // namespace sinew::zip
