// What an FBX file has beside its meshes and takes: kept for export, or at least named.

#include <set>

#include "formats/fbx/read.hpp"

namespace sinew::fbx {
namespace {

/// A property's record has its name, two types and its flags, and then its values.
detail::Properties user_properties(const Object& model) {
  constexpr size_t first = 4;
  detail::Properties properties;
  if (model.properties.own == nullptr) return properties;
  for (const Record& record : model.properties.own->children) {
    if (record.text(3).find('U') == std::string_view::npos || record.values.size() <= first)
      continue;
    const std::string_view type = record.text(1);
    detail::Property value = record.number(first);
    if (std::holds_alternative<std::string_view>(record.values[first])) {
      value = std::string(record.text(first));
    } else if (type == "bool" || type == "Bool") {
      value = record.integer(first) != 0;
    } else if (type == "int" || type == "Integer" || type == "enum" || type == "Enum" ||
               type == "Short") {
      value = record.integer(first);
    } else if (type.starts_with("Vector") || type.starts_with("Color")) {
      std::vector<double> numbers;
      for (size_t v = first; v < record.values.size(); ++v) numbers.push_back(record.number(v));
      value = numbers;
    }
    properties.emplace_back(record.text(0), std::move(value));
  }
  return properties;
}

void list_unread(const Object& object, std::set<std::string>& unread) {
  if (object.kind == "Model" && (object.subkind == "Camera" || object.subkind == "Light"))
    unread.insert(object.subkind == "Camera" ? "cameras" : "lights");
  if (object.kind == "Constraint") unread.insert("constraints");
  if (object.kind == "Geometry" &&
      (object.subkind.starts_with("Nurbs") || object.subkind == "Line"))
    unread.insert("NURBS and lines");
  if (object.kind != "Geometry") return;
  size_t colors = 0;
  size_t uv_sets = 0;
  for (const Record& element : object.record->children) {
    if (element.name == "LayerElementTangent") unread.insert("tangents");
    if (element.name == "LayerElementUV" && ++uv_sets > max_uv_sets)
      unread.insert("UV sets after the eighth");
    if (element.name == "LayerElementColor" && ++colors > 1)
      unread.insert("colour sets after the first");
  }
}

}  // namespace

void read_surplus(const std::vector<Object>& objects, const Scene& scene,
                  detail::SourceFile& source) {
  source.nodes.resize(scene.nodes.back().joint + 1);
  for (const Node& node : scene.nodes)
    source.nodes[node.joint].properties = user_properties(*node.object);
  std::set<std::string> unread;
  for (const Object& object : objects) list_unread(object, unread);
  source.unread.insert(source.unread.end(), unread.begin(), unread.end());
}

}  // namespace sinew::fbx
