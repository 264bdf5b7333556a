#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// The TOML of a scene or a recipe, for readers that must say where and why something is wrong.
namespace sinew::detail {

using Names = std::vector<std::string_view>;

/// A value of the file, or the absence of one. Whatever asks it for another type throws `Error`.
class Field {
 public:
  Field() = default;

  /// False if the file does not have it.
  explicit operator bool() const { return present_; }
  std::string_view key() const { return key_; }

  /// The same for every reading of one place in the file.
  const void* identity() const { return node_; }

  bool is_table() const;
  bool is_list() const;
  bool is_text() const;
  bool is_number() const;
  bool is_flag() const;

  /// An absent table counts as an empty one.
  Field operator[](std::string_view key) const;
  Field required(std::string_view key) const;
  /// Refuses any other key, and names the nearest of these.
  const Field& only(const Names& keys) const;
  /// A table's values, in the file's order.
  std::vector<Field> entries() const;
  /// A list's values. Anything else is a list of itself, and an absent field an empty one.
  std::vector<Field> items() const;

  std::string text() const;
  /// Text that names a file, with slashes for its backslashes.
  std::string path() const;
  /// A plain number, whole or not, from `low` to `high`.
  double number(double low = -1e15, double high = 1e15) const;
  bool flag(bool fallback) const;
  /// Which of `names` the text is.
  size_t choice(const Names& names) const;

  /// "file:line". For an absent field it is that of its table.
  std::string place() const;
  /// Throws "file:line: cause".
  [[noreturn]] void fail(const std::string& cause) const;
  /// Throws "file:line: KEY must be WHAT, not …".
  [[noreturn]] void expected(std::string_view what) const;

 private:
  friend class Document;
  Field(const void* node, std::string_view key, bool present)
      : node_(node), key_(key), present_(present) {}

  /// A toml::node, whose header is too heavy to spread; for an absent field, that of its table.
  const void* node_ = nullptr;
  std::string_view key_;
  bool present_ = false;
};

/// The text as a TOML string, in quotes.
std::string toml_string(const std::string& text);

/// A key that a stored file may have under an earlier name.
struct RenamedKey {
  /// It is in a table that is somewhere under the key `under`, and that has the key `beside`.
  std::string_view under, beside;
  std::string_view earlier, now;
};

class Document {
 public:
  /// Each override is "path=value". `name` is what messages call the file.
  Document(std::string_view text, const std::string& name, std::span<const std::string> overrides,
           std::span<const RenamedKey> renamed = {});

  Field root() const { return {table_.get(), "the file", true}; }

 private:
  std::shared_ptr<void> table_;
};

}  // namespace sinew::detail
