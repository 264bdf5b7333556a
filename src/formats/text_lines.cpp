#include "formats/text_lines.hpp"

#include <algorithm>
#include <cmath>

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include "formats/files.hpp"
#include "runtime/limits.hpp"
#include "runtime/utf8.hpp"

namespace sinew {

TextLines::TextLines(const std::filesystem::path& file) : name_(utf8(file)) {
  try {
    text_ = read_text(file);
  } catch (const Error& error) {
    throw LocatedError(name_ + ": " + error.what());
  }
}

bool TextLines::next() {
  // DOS ended files with 26.
  const auto blank = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r') || c == 26; };
  words_.clear();
  while (words_.empty() && at_ < text_.size()) {
    const size_t end = std::min(text_.find('\n', at_), text_.size());
    const char* const stop = text_.data() + end;
    for (const char* word = text_.data() + at_;
         (word = std::find_if_not(word, stop, blank)) != stop;) {
      const char* const after = std::find_if(word, stop, blank);
      words_.emplace_back(word, static_cast<size_t>(after - word));
      word = after;
    }
    if (!words_.empty() && words_[0].starts_with('#')) words_.clear();
    at_ = end + 1;
    ++passed_;
  }
  if (!words_.empty()) line_ = passed_;
  return !words_.empty();
}

void TextLines::expect(std::string_view what) {
  if (!next()) fail(fmt::format("the file ends where {} should be", what));
}

void TextLines::check_frames_left(size_t joints) const try {
  size_t frames = 0;
  for (size_t at = at_; (at = text_.find_first_not_of(" \t\r\n", at)) != std::string::npos;
       at = text_.find('\n', at))
    check_key_limit(++frames, joints);
} catch (const Error& error) {
  fail(error.what());
}

void TextLines::expect_words(size_t count, std::string_view what) const {
  if (words_.size() != count)
    fail(fmt::format("expected {} values ({}), but the line has {}", count, what, words_.size()));
}

std::string_view TextLines::rest(size_t word) const {
  if (word >= words_.size()) return {};
  return {words_[word].data(),
          static_cast<size_t>(words_.back().data() - words_[word].data()) + words_.back().size()};
}

double TextLines::number(size_t word) const {
  if (word >= words_.size()) fail("the line ends where a number should be");
  return number_in(words_[word]);
}

double TextLines::number_in(std::string_view word) const {
  std::string_view text = word;
  if (text.starts_with('+')) text.remove_prefix(1);
  double value = 0;
  const auto [end, fault] = fast_float::from_chars(text.data(), text.data() + text.size(), value);
  if (fault != std::errc{} || end != text.data() + text.size() || !(std::abs(value) < 1e18))
    fail(fmt::format("expected a number, not \"{:.40}\"{}", word,
                     std::count(word.begin(), word.end(), ',') == 1 && word.back() != ','
                         ? "; write a point in place of the decimal comma"
                         : ""));
  return value;
}

int64_t TextLines::integer(size_t word, int64_t low, int64_t high, std::string_view what) const {
  const double value = number(word);
  if (value != std::floor(value) || value < static_cast<double>(low) ||
      value > static_cast<double>(high))
    fail(fmt::format("{} must be a whole number from {} to {}, not {}", what, low, high, value));
  return static_cast<int64_t>(value);
}

void TextLines::fail(const std::string& cause) const {
  throw LocatedError(fmt::format("{}:{}: {}", name_, std::max<size_t>(line_, 1), cause));
}

}  // namespace sinew
