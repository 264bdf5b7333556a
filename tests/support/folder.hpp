#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace sinew::test {

/// A temporary folder, with a space and an accent in its name as users' folders have.
class Folder {
 public:
  Folder();
  ~Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  /// Makes the folders on the way. Gives the whole path.
  std::string write(const std::string& name, std::string_view bytes) const;
  std::string read(const std::string& name) const;
  /// Hidden ones too, in order.
  std::vector<std::string> names() const;

 private:
  std::filesystem::path path_;
};

/// `text` with its first `from` changed. Throws if it has none, so that no test passes unchanged.
std::string replaced(std::string text, std::string_view from, std::string_view to);

}  // namespace sinew::test

#define EXPECT_CONTAINS(text, part) \
  EXPECT_PRED_FORMAT2(::testing::IsSubstring, std::string(part), std::string(text))
