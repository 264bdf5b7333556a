// The ASCII syntax: `Name: value, value { children }`, with arrays as `*count { a: 1,2,3 }`.

#include <algorithm>
#include <limits>

#include <charconv>

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include "formats/fbx/record.hpp"
#include "sinew/result.hpp"

namespace sinew::fbx {
namespace {

class AsciiParser {
 public:
  explicit AsciiParser(std::string_view text) : text_(text) {}

  Document parse() {
    Document document;
    while (skip_blanks()) read_record(document.root, 0);
    // The oldest files do not state one, and have their models at the top.
    const int64_t usual = document.root["Model"].exists() ? 5000 : 7400;
    const int64_t version = document.root["FBXHeaderExtension"]["FBXVersion"].integer(0, usual);
    document.version = static_cast<int>(version);
    return document;
  }

 private:
  [[noreturn]] void fail(std::string_view cause) const {
    throw Error(fmt::format("line {}: {}", line_, cause));
  }

  /// Moves on to `end`, and gives what it passed.
  std::string_view pass(size_t end) {
    const std::string_view passed = text_.substr(at_, end - at_);
    line_ += static_cast<size_t>(std::count(passed.begin(), passed.end(), '\n'));
    at_ += passed.size();
    return passed;
  }

  /// Skips comments too. False at the end of the text.
  bool skip_blanks() {
    while (true) {
      pass(text_.find_first_not_of(" \t\r\n", at_));
      if (at_ == text_.size() || text_[at_] != ';') return at_ < text_.size();
      pass(text_.find_first_of("\r\n", at_));
    }
  }

  bool accept(char mark) {
    if (!skip_blanks() || text_[at_] != mark) return false;
    ++at_;
    return true;
  }

  /// What comes before the next `mark`, which is passed too.
  std::string_view until(char mark) {
    const size_t end = text_.find(mark, at_);
    if (end == std::string_view::npos)
      fail(fmt::format("the file is cut short: no {} follows", mark));
    const std::string_view passed = pass(end);
    ++at_;
    return passed;
  }

  size_t word_end() const {
    return std::min(text_.find_first_of(" \t\r\n,:;{}\"", at_), text_.size());
  }

  bool at_value() {
    if (!skip_blanks()) return false;
    const size_t end = word_end();
    return text_[at_] == '"' || (end > at_ && text_.substr(end, 1) != ":");
  }

  Value read_value() {
    if (accept('"')) return until('"');
    const bool is_array = accept('*');
    const std::string_view word = pass(word_end());
    Value value = word;
    parse_number(word, value);
    if (!is_array) return value;

    const auto* count = std::get_if<int64_t>(&value);
    if (count == nullptr || !accept('{')) fail("an array must start like *3 {");
    std::string_view body = until('}');
    body.remove_prefix(body.find(':') + 1);
    return Array{.count = static_cast<uint64_t>(*count), .bytes = body};
  }

  void read_record(Record& parent, int depth) {
    if (depth > deepest_nesting)
      fail(fmt::format("records are nested past the limit of {} levels", deepest_nesting));
    Record record{.place = line_, .ascii = true};
    record.name = pass(word_end());
    if (!accept(':')) {
      fail(at_ == text_.size() ? "the file is cut short" : "expected a name and a colon");
    }
    // Embedded content starts with a comma.
    accept(',');
    while (at_value()) {
      record.values.push_back(read_value());
      if (!accept(',')) break;
    }
    if (accept('{')) {
      while (!accept('}')) {
        if (at_ == text_.size()) {
          fail(fmt::format("the file is cut short: {} of line {} is not closed", record.name,
                           record.place));
        }
        read_record(record, depth + 1);
      }
    }
    parent.children.push_back(std::move(record));
  }

  std::string_view text_;
  size_t at_ = 0;
  size_t line_ = 1;
};

template <class T>
bool parse_whole(std::string_view word, Value& out) {
  T number{};
  const auto [end, fault] = [&] {
    if constexpr (std::is_integral_v<T>) {
      return std::from_chars(word.data(), word.data() + word.size(), number);
    } else {
      return fast_float::from_chars(word.data(), word.data() + word.size(), number);
    }
  }();
  if (fault != std::errc{} || end != word.data() + word.size()) return false;
  out = number;
  return true;
}

}  // namespace

bool parse_number(std::string_view word, Value& out) {
  if (word.starts_with('+')) word.remove_prefix(1);
  if (parse_whole<int64_t>(word, out) || parse_whole<double>(word, out)) return true;
  // Old Windows libraries print NaN as -1.#IND.
  if (word.find(".#") == std::string_view::npos) return false;
  out = std::numeric_limits<double>::quiet_NaN();
  return true;
}

Document parse_ascii(std::string_view text) { return AsciiParser(text).parse(); }

}  // namespace sinew::fbx
