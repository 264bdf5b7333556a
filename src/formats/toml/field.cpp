#include "formats/toml/field.hpp"

#include <algorithm>
#include <charconv>
#include <sstream>

#include <fmt/format.h>
#include <toml++/toml.h>

#include "runtime/sort.hpp"
#include "runtime/suggest.hpp"
#include "sinew/result.hpp"

namespace sinew::detail {
namespace {

const toml::node& node_of(const void* node) { return *static_cast<const toml::node*>(node); }

constexpr std::string_view override_flag = "--set ";

constexpr std::string_view backslash_advice =
    "; in double quotes a backslash starts an escape, so write a Windows path in single quotes, or "
    "with /";

std::string place_of(const toml::source_region& source) {
  const std::string path = source.path ? *source.path : "--set";
  return path.starts_with("--set") ? path : fmt::format("{}:{}", path, source.begin.line);
}

std::string describe(const toml::node& node) {
  if (const auto* text = node.as_string()) return fmt::format("the text \"{:.40}\"", text->get());
  if (const auto* list = node.as_array()) return fmt::format("a list of {}", list->size());
  if (node.is_number()) return fmt::format("{}", node.value_or(0.0));
  if (node.is_boolean()) return node.value_or(false) ? "true" : "false";
  return node.is_table() ? "a table" : "a date or time";
}

/// Changes one value of a document.
class Override {
 public:
  explicit Override(const std::string& text) : place_(std::string(override_flag) + text) {
    const size_t equals = text.find('=');
    if (equals == std::string::npos) fail("expected PATH=VALUE");
    const std::string path = text.substr(0, equals);
    for (size_t start = path.find_first_not_of(".[] "); start != std::string::npos;) {
      const size_t end = path.find_first_of(".[]", start);
      std::string& step = steps_.emplace_back(path.substr(start, end - start));
      step.erase(step.find_last_not_of(' ') + 1);
      start = path.find_first_not_of(".[] ", end);
    }
    if (steps_.empty()) fail("expected PATH=VALUE");
    value_ = text.substr(equals + 1);
  }

  void apply(toml::table& root) {
    // A named value needs no path.
    if (steps_.size() == 1 && root["values"][steps_[0]]) steps_.insert(steps_.begin(), "values");
    toml::node* node = &root;
    for (size_t depth = 0; depth < steps_.size(); ++depth) {
      node = node->is_array() ? &enter(*node->as_array(), depth) : &enter(*node, depth);
    }
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const { throw Error(place_ + ": " + cause); }

  /// Gives `put` the new value at the end of the path, and an empty table before that. Both come
  /// from the parser, so that they know their source.
  template <class Put>
  void make(size_t depth, Put put) const {
    toml::table made;
    try {
      made = toml::parse("v = " + (depth + 1 == steps_.size() ? value_ : "{}"), place_);
    } catch (const toml::parse_error& error) {
      if (value_.starts_with('[') || value_.starts_with('{'))
        fail(std::string(error.description()));
      // What is not TOML is text that the shell took the quotes from.
      made = toml::parse("v = ''", place_);
      made.get("v")->as_string()->get() = value_;
    }
    made.get("v")->visit([&](auto& value) { put(std::move(value)); });
  }

  toml::node& enter(toml::array& list, size_t depth) const {
    const std::string& step = steps_[depth];
    size_t index = std::string_view("xyz").find(step);
    if (step.size() != 1 || index == std::string::npos) {
      const char* const end = step.data() + step.size();
      if (std::from_chars(step.data(), end, index).ptr != end) index = list.size();
    }
    if (index >= list.size())
      fail(fmt::format("no item \"{}\" in a list of {}, which count from 0", step, list.size()));
    if (depth + 1 == steps_.size()) {
      make(depth, [&](auto&& value) {
        list.replace(list.cbegin() + static_cast<ptrdiff_t>(index),
                     std::forward<decltype(value)>(value), toml::preserve_source_value_flags);
      });
    }
    return list[index];
  }

  toml::node& enter(toml::node& node, size_t depth) const {
    const std::string& step = steps_[depth];
    toml::table* const table = node.as_table();
    if (table == nullptr)
      fail(
          fmt::format(R"("{}" is {}, which has no "{}")", steps_[depth - 1], describe(node), step));
    // Where the keys are the file's own names, a new one is far more often a slip than meant.
    const bool of_names = depth == 1 ? steps_[0] == "nodes" || steps_[0] == "materials" ||
                                           steps_[0] == "groups" || steps_[0] == "values"
                                     : depth == 3 && steps_[0] == "groups";
    if (of_names && !table->contains(step)) {
      Names names;
      for (const auto& entry : *table) names.push_back(entry.first.str());
      fail(fmt::format("no \"{}\" in {}{}", step, steps_[depth - 1], suggest(step, names)));
    }
    if (depth + 1 == steps_.size() || !table->contains(step)) {
      make(depth, [&](auto&& value) {
        table->insert_or_assign(step, std::forward<decltype(value)>(value));
      });
    }
    return *table->get(step);
  }

  std::string place_;
  std::vector<std::string> steps_;
  std::string value_;
};

void migrate(toml::node& node, const RenamedKey& key, bool is_under = false) {
  if (toml::array* const list = node.as_array()) {
    for (toml::node& item : *list) migrate(item, key, is_under);
  }
  toml::table* const table = node.as_table();
  if (table == nullptr) return;
  for (auto&& [name, value] : *table) migrate(value, key, is_under || name.str() == key.under);
  if (!is_under || !table->contains(key.beside)) return;
  const auto found = table->find(key.earlier);
  if (found == table->end()) return;
  found->second.visit([&](auto& value) {
    table->insert_or_assign(toml::key(key.now, found->first.source()), std::move(value));
  });
  table->erase(key.earlier);
}

}  // namespace

Document::Document(std::string_view text, const std::string& name,
                   std::span<const std::string> overrides, std::span<const RenamedKey> renamed) {
  try {
    auto table = std::make_shared<toml::table>(toml::parse(text, name));
    const auto migrate_keys = [&](std::string_view source) {
      for (const RenamedKey& key : renamed) {
        if (source.find(key.earlier) != std::string_view::npos) migrate(*table, key);
      }
    };
    migrate_keys(text);
    for (const std::string& change : overrides) {
      Override(change).apply(*table);
      migrate_keys(change);
    }
    table_ = std::static_pointer_cast<toml::node>(table);
  } catch (const toml::parse_error& error) {
    const std::string_view cause = error.description();
    const bool escape = cause.find("escape sequence") != std::string_view::npos ||
                        cause.find("unicode") != std::string_view::npos;
    throw Error(fmt::format("{}:{}: {}{}", name, error.source().begin.line, cause,
                            escape ? backslash_advice : ""));
  }
}

bool Field::is_table() const { return present_ && node_of(node_).is_table(); }
bool Field::is_list() const { return present_ && node_of(node_).is_array(); }
bool Field::is_text() const { return present_ && node_of(node_).is_string(); }
bool Field::is_number() const { return present_ && node_of(node_).is_number(); }
bool Field::is_flag() const { return present_ && node_of(node_).is_boolean(); }

Field Field::operator[](std::string_view key) const {
  if (present_ && !is_table()) expected("a table");
  const toml::node* const child = present_ ? node_of(node_).as_table()->get(key) : nullptr;
  return {child != nullptr ? child : node_, key, child != nullptr};
}

Field Field::required(std::string_view key) const {
  const Field child = (*this)[key];
  if (!child) fail(fmt::format("{} needs \"{}\"", key_, key));
  return child;
}

const Field& Field::only(const Names& keys) const {
  for (const Field& entry : entries()) {
    if (std::find(keys.begin(), keys.end(), entry.key_) == keys.end()) {
      entry.fail(
          fmt::format("unknown key \"{}\" in {}{}", entry.key_, key_, suggest(entry.key_, keys)));
    }
  }
  return *this;
}

std::vector<Field> Field::entries() const {
  if (!present_) return {};
  if (!is_table()) expected("a table");
  // By the key's place, which stays when --set replaces the value.
  std::vector<std::pair<toml::source_position, Field>> placed;
  for (const auto& [key, value] : *node_of(node_).as_table()) {
    const toml::source_position start = key.source().begin;
    placed.emplace_back(start ? start : toml::source_position{UINT32_MAX, 0},
                        Field(&value, key.str(), true));
  }
  stable_sort(placed, [](const auto& a, const auto& b) { return a.first < b.first; });
  std::vector<Field> fields;
  fields.reserve(placed.size());
  for (const auto& entry : placed) fields.push_back(entry.second);
  return fields;
}

std::vector<Field> Field::items() const {
  if (!is_list()) return present_ ? std::vector{*this} : std::vector<Field>{};
  std::vector<Field> fields;
  for (const toml::node& item : *node_of(node_).as_array()) fields.push_back({&item, key_, true});
  return fields;
}

std::string Field::text() const {
  if (!is_text()) expected("text in quotes");
  return node_of(node_).as_string()->get();
}

std::string Field::path() const {
  std::string path = text();
  if (path.find_first_of("\b\t\n\f\r") != std::string::npos)
    fail(fmt::format("the path in {} has a control character{}", key_, backslash_advice));
  std::replace(path.begin(), path.end(), '\\', '/');
  return path;
}

double Field::number(double low, double high) const {
  if (!is_number()) expected("a plain number");
  const toml::node& node = node_of(node_);
  const double value = node.is_integer() ? static_cast<double>(node.as_integer()->get())
                                         : node.as_floating_point()->get();
  if (!(value >= low && value <= high)) expected(fmt::format("from {:g} to {:g}", low, high));
  return value;
}

bool Field::flag(bool fallback) const {
  if (present_ && !is_flag()) expected("true or false");
  return present_ ? node_of(node_).as_boolean()->get() : fallback;
}

size_t Field::choice(const Names& names) const {
  const std::string name = text();
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end())
    fail(fmt::format("unknown {} \"{}\"{}", key_, name, suggest(name, names)));
  return static_cast<size_t>(found - names.begin());
}

std::string toml_string(const std::string& text) {
  std::ostringstream quoted;
  quoted << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
  return quoted.str();
}

std::string Field::place() const { return place_of(node_of(node_).source()); }

void Field::fail(const std::string& cause) const { throw Error(place() + ": " + cause); }

void Field::expected(std::string_view what) const {
  fail(fmt::format("{} must be {}, not {}", key_, what,
                   present_ ? describe(node_of(node_)) : "left out"));
}

}  // namespace sinew::detail
