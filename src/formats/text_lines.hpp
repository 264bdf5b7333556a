#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "sinew/result.hpp"

namespace sinew {

/// An error that already names its file, for formats that are spread over several.
struct LocatedError : Error {
  using Error::Error;
};

/// Goes through a text file a line at a time, word by word. Blank lines and those that start with #
/// are skipped. Every fault is a `LocatedError` with the file and the line.
class TextLines {
 public:
  explicit TextLines(const std::filesystem::path& file);
  TextLines(const TextLines&) = delete;
  TextLines& operator=(const TextLines&) = delete;

  /// False at the end of the file.
  bool next();
  /// The same, where the end of the file is a fault: `what` is missing.
  void expect(std::string_view what);
  /// Fails unless the line has so many words. `what` says what they should be.
  void expect_words(size_t count, std::string_view what) const;
  /// Fails if the lines that are left, a frame each, are too many for a clip of so many joints.
  void check_frames_left(size_t joints) const;

  const std::vector<std::string_view>& words() const { return words_; }
  /// From one word to the end of the line, with the spaces between.
  std::string_view rest(size_t word) const;
  /// Finite, and in the range of a float.
  double number(size_t word) const;
  /// The same for any piece of the line.
  double number_in(std::string_view word) const;
  int64_t integer(size_t word, int64_t low, int64_t high, std::string_view what) const;

  size_t line() const { return line_; }
  [[noreturn]] void fail(const std::string& cause) const;

 private:
  std::string name_;
  std::string text_;
  size_t at_ = 0;
  size_t passed_ = 0;
  size_t line_ = 0;
  std::vector<std::string_view> words_;
};

}  // namespace sinew
