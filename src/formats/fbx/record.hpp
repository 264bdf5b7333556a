#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

/// The syntax of FBX: a tree of named records with values, the same for binary and ASCII files.
/// Records point into the file's bytes, and arrays are decoded only when asked for.
namespace sinew::fbx {

struct Array {
  /// 'f', 'd', 'i', 'l' or 'b' as in a binary file; 't' for numbers in text.
  char type = 't';
  uint64_t count = 0;
  bool deflated = false;
  std::string_view bytes;
};

using Value = std::variant<int64_t, double, std::string_view, Array>;

struct Record {
  std::string_view name;
  std::vector<Value> values;
  std::vector<Record> children;
  /// A line in an ASCII file, a byte in a binary one.
  size_t place = 0;
  bool ascii = false;

  /// The first child of that name or, if there is none, an empty record.
  const Record& operator[](std::string_view child) const;
  bool exists() const { return !name.empty(); }

  /// These give the fallback for a value that is absent or of another kind.
  int64_t integer(size_t index = 0, int64_t fallback = 0) const;
  double number(size_t index = 0, double fallback = 0) const;
  std::string_view text(size_t index = 0) const;

  /// How many numbers its array says that it has.
  size_t length() const;
  /// The record's array, converted; empty if it has none. Numbers are finite and fit a float.
  std::vector<double> numbers() const;
  std::vector<int64_t> integers() const;
  /// For an array of floats that is used for its bits, which ASCII files write as integers.
  std::vector<uint32_t> float_bits() const;

  /// Throws `Error` with this record's place and name.
  [[noreturn]] void fail(const std::string& cause) const;
};

struct Document {
  /// 7400 for FBX 7.4.
  int version = 0;
  Record root;
};

inline constexpr std::string_view binary_magic = "Kaydara FBX Binary";
inline constexpr int deepest_nesting = 64;

Document parse_binary(std::string_view bytes);
Document parse_ascii(std::string_view text);

/// A number as ASCII files write it. False if `word` is not one.
bool parse_number(std::string_view word, Value& out);

}  // namespace sinew::fbx
