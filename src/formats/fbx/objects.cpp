#include "formats/fbx/objects.hpp"

#include <map>
#include <unordered_map>

#include <fmt/format.h>

#include "sinew/result.hpp"

namespace sinew::fbx {
namespace {

/// A `P` record has a name, two type names and flags before its values.
constexpr size_t first_value = 4;

/// Binary files write "Hips\0\1Model"; ASCII files write "Model::Hips", with quotes escaped.
std::string object_name(const Record& record) {
  const std::string_view text = record.text(1);
  if (!record.ascii) return std::string(text.substr(0, text.find(std::string_view("\0\1", 2))));
  const size_t colons = text.find("::");
  std::string name(colons == std::string_view::npos ? text : text.substr(colons + 2));
  constexpr std::string_view quote = "&quot;";
  for (size_t at = name.find(quote); at != std::string::npos; at = name.find(quote, at)) {
    name.replace(at, quote.size(), "\"");
  }
  return name;
}

/// A word would give the fallback, and a decimal comma would shift the numbers that follow it.
void check_numbers(const Record& property) {
  const std::string_view type = property.text(1);
  const size_t expected =
      type.starts_with("Lcl ") || type == "Vector3D" || type == "Color" || type == "ColorRGB" ? 3
      : type == "double" || type == "Number"                                                  ? 1
                                                                                              : 0;
  // A user's own property has its limits after its value.
  if (expected == 0 || property.text(3).find('U') != std::string_view::npos) return;
  if (property.values.size() > first_value + expected) {
    property.fail(
        fmt::format("\"{}\" has {} numbers in place of {}: is one written with a decimal comma?",
                    property.text(), property.values.size() - first_value, expected));
  }
  for (size_t v = first_value; v < property.values.size(); ++v) {
    if (!property.text(v).empty())
      property.fail(fmt::format("\"{:.20}\" is not a number", property.text(v)));
  }
}

}  // namespace

const Record* Properties::find(std::string_view name) const {
  for (const Record* list : {own, defaults}) {
    if (list == nullptr) continue;
    // Of two with one name, the later counts.
    for (size_t p = list->children.size(); p-- > 0;) {
      if (list->children[p].text() == name) return &list->children[p];
    }
  }
  return nullptr;
}

double Properties::number(std::string_view name, double fallback, size_t component) const {
  const Record* property = find(name);
  if (property == nullptr) return fallback;
  if (property->ascii) check_numbers(*property);
  return property->number(first_value + component, fallback);
}

int64_t Properties::integer(std::string_view name, int64_t fallback) const {
  const Record* property = find(name);
  return property != nullptr ? property->integer(first_value, fallback) : fallback;
}

Vec3 Properties::vector(std::string_view name, Vec3 fallback) const {
  return {number(name, fallback.x, 0), number(name, fallback.y, 1), number(name, fallback.z, 2)};
}

std::vector<const Object*> Object::all(std::string_view part_kind,
                                       std::string_view part_subkind) const {
  std::vector<const Object*> found;
  for (const auto& [object, property] : parts) {
    if (object->kind == part_kind && (part_subkind.empty() || object->subkind == part_subkind)) {
      found.push_back(object);
    }
  }
  return found;
}

const Object* Object::first(std::string_view part_kind, std::string_view property) const {
  for (const Link& link : parts) {
    if (link.object->kind == part_kind && (property.empty() || link.property == property)) {
      return link.object;
    }
  }
  return nullptr;
}

void Object::fail(const std::string& cause) const {
  record->fail(name.empty() ? cause : fmt::format("\"{}\" {}", name, cause));
}

std::vector<Object> read_objects(const Document& document) {
  for (const std::string_view section : {"Objects", "Connections"}) {
    if (!document.root[section].exists()) {
      throw Error(fmt::format("the file is cut short or damaged: it has no {} section", section));
    }
  }
  std::map<std::string_view, const Record*> defaults;
  for (const Record& type : document.root["Definitions"].children) {
    defaults[type.text()] = &type["PropertyTemplate"]["Properties70"];
  }

  const std::vector<Record>& records = document.root["Objects"].children;
  std::vector<Object> objects(records.size());
  std::unordered_map<int64_t, Object*> by_id;
  for (size_t i = 0; i < records.size(); ++i) {
    const Record& record = records[i];
    objects[i] = {.record = &record,
                  .name = object_name(record),
                  .kind = record.name,
                  .subkind = record.text(2),
                  .properties = {&record["Properties70"], defaults[record.name]}};
    // 0 is the scene's root, which is no object.
    if (record.integer() != 0) by_id.emplace(record.integer(), &objects[i]);
  }

  for (const Record& connection : document.root["Connections"].children) {
    const std::string_view type = connection.text();
    const auto part = by_id.find(connection.integer(1));
    const auto owner = by_id.find(connection.integer(2));
    if ((type != "OO" && type != "OP") || part == by_id.end() || owner == by_id.end()) continue;
    owner->second->parts.push_back({part->second, connection.text(3)});
    part->second->owners.push_back({owner->second, connection.text(3)});
  }
  return objects;
}

}  // namespace sinew::fbx
