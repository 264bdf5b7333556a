#include "scene/file/identity.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "runtime/archive.hpp"

namespace sinew::detail {
namespace {

bool is_hex_color(const Field& field) { return field.is_text() && field.text().starts_with('#'); }

/// Any other text may be an expression, which can add to the world's state what it reads.
bool holds_no_expression(const Field& field) {
  if (!field.is_table() && !field.is_list()) return !field.is_text() || is_hex_color(field);
  const std::vector<Field> parts = field.is_table() ? field.entries() : field.items();
  return std::all_of(parts.begin(), parts.end(), holds_no_expression);
}

/// Appends a value's text. In a table of `looks`, the constants are left out.
void spell(const Field& field, bool looks, std::string& text) {
  if (field.is_table()) {
    text += '{';
    for (const Field& entry : field.entries()) {
      if (looks ? holds_no_expression(entry) : entry.key() == "color" && is_hex_color(entry))
        continue;
      text += toml_string(std::string(entry.key()));
      spell(entry, looks, text);
    }
    text += '}';
  } else if (field.is_list()) {
    text += '[';
    for (const Field& item : field.items()) spell(item, false, text);
    text += ']';
  } else if (field.is_number()) {
    text += fmt::format("{},", field.number(-HUGE_VAL, HUGE_VAL));
  } else if (field.is_text()) {
    text += toml_string(field.text());
  } else if (field.is_flag()) {
    text += field.flag(false) ? '+' : '-';
  }
}

}  // namespace

uint64_t simulation_digest(const Field& root, uint64_t seed) {
  std::string text;
  for (const char* key : {"gravity", "ground", "camera"}) {
    text += key;
    spell(root["world"][key], false, text);
  }
  for (const Field& entry : root["world"].entries()) {
    if (!holds_no_expression(entry)) spell(entry, false, text);
  }
  for (const Field& entry : root["materials"].entries()) {
    if (!holds_no_expression(entry)) spell(entry, true, text);
  }
  for (const Field& entry : root.entries()) {
    if (entry.key() == "world" || entry.key() == "materials") continue;
    text += entry.key();
    spell(entry, false, text);
  }
  return digest_of(text, seed);
}

}  // namespace sinew::detail
