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

/// What a table is, as far as that decides which of its keys are only seen.
enum class Kind { other, groups, group, nodes, node, model, solid_shape, looks };

Kind kind_of(Kind holder, const Field& table, const Field& entry) {
  const std::string_view key = entry.key();
  if (holder == Kind::groups) return Kind::group;
  if (holder == Kind::nodes) return Kind::node;
  if (holder == Kind::group && key == "nodes") return Kind::nodes;
  if (holder == Kind::group && key == "groups") return Kind::groups;
  if (holder != Kind::node) return Kind::other;
  if (key == "light" || key == "text" || key == "panel") return Kind::looks;
  if (key == "model") return Kind::model;
  if (key != "shape") return Kind::other;
  const std::vector<Field> shapes = entry.items();
  const bool solid = table["solid"] ||
                     std::any_of(shapes.begin(), shapes.end(),
                                 [](const Field& one) { return static_cast<bool>(one["solid"]); });
  return solid ? Kind::solid_shape : Kind::looks;
}

bool is_only_seen(Kind table, const Field& entry) {
  const std::string_view key = entry.key();
  if (key == "color" && is_hex_color(entry)) return true;
  if (table != Kind::looks && table != Kind::model && table != Kind::solid_shape) return false;
  if (key == "material") return true;
  if (table != Kind::looks)
    return (key == "color" || key == "opacity" || key == "shadow") && holds_no_expression(entry);
  if (key == "content" && entry.is_text()) return entry.text().find('{') == std::string::npos;
  return key == "type" || key == "align" || holds_no_expression(entry);
}

/// Appends a value's text, less the constants that are only seen.
void spell(const Field& field, Kind kind, std::string& text) {
  if (field.is_table()) {
    text += '{';
    for (const Field& entry : field.entries()) {
      if (is_only_seen(kind, entry)) continue;
      text += toml_string(std::string(entry.key()));
      spell(entry, kind_of(kind, field, entry), text);
    }
    text += '}';
  } else if (field.is_list()) {
    text += '[';
    for (const Field& item : field.items()) spell(item, kind, text);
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
    spell(root["world"][key], Kind::other, text);
  }
  for (const Field& entry : root["world"].entries()) {
    if (!holds_no_expression(entry)) spell(entry, Kind::other, text);
  }
  for (const Field& entry : root["materials"].entries()) {
    if (!holds_no_expression(entry)) spell(entry, Kind::looks, text);
  }
  for (const Field& entry : root.entries()) {
    if (entry.key() == "world" || entry.key() == "materials") continue;
    text += entry.key();
    spell(entry, kind_of(Kind::group, root, entry), text);
  }
  return digest_of(text, seed);
}

}  // namespace sinew::detail
